import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';

const CODE = /^```.*?^```|`[^`\n]*`/gms;
/** The target of an inline link or image, of a link definition, or of an HTML attribute. */
const TARGET = /(?<=\]\(|^\[[^\]]+\]: +|\b(?:src|href)=")[^\s)"]+/gm;
const HAS_SCHEME = /^[a-z]+:/;

/** The relative links in a folder's Markdown that lead to nothing inside it, as `page: target`. */
export async function brokenLinks(folder: string): Promise<string[]> {
  const pages = (await readdir(folder, { recursive: true })).filter(
    (path) => path.endsWith('.md') && !path.startsWith('node_modules'),
  );
  const broken: string[] = [];
  for (const page of pages.sort()) {
    const prose = (await readFile(join(folder, page), 'utf8')).replace(CODE, '');
    for (const [target] of prose.matchAll(TARGET)) {
      if (HAS_SCHEME.test(target)) continue;
      const path = join(folder, dirname(page), decodeURI(target.split('#')[0]));
      if (relative(folder, path).startsWith('..') || !existsSync(path)) broken.push(`${page}: ${target}`);
    }
  }
  return broken;
}
