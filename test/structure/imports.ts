// The graph of relative imports in a folder, types included, and what can be wrong with one.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Each file's text, by its path from the folder. */
export type Sources = Record<string, string>;

export function readSources(folder: string): Sources {
  const root = fileURLToPath(new URL(`../../${folder}/`, import.meta.url));
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  return Object.fromEntries(files.map((file) => [file.replaceAll('\\', '/'), readFileSync(root + file, 'utf8')]));
}

function importsOf(sources: Sources, file: string): string[] {
  const paths = [...sources[file].matchAll(/(?:from|import)\s*\(?'(\.[^']*?)(?:\.js)?'/g)];
  return paths.map(([, path]) => `${posix.join(posix.dirname(file), path)}.ts`).filter((path) => path in sources);
}

/** Imports from a later layer, and files that are in none. A layer is the start of a path, and the first to match counts. */
export function wrongWayImports(sources: Sources, layers: string[]): string[] {
  const layerOf = (file: string) => layers.findIndex((layer) => file.startsWith(layer));
  return Object.keys(sources).flatMap((file) => {
    if (layerOf(file) < 0) return [`${file} is in no layer`];
    const later = importsOf(sources, file).filter((imported) => layerOf(imported) > layerOf(file));
    return later.map((imported) => `${file} imports ${imported}`);
  });
}

/** At least one cycle of each tangle. */
export function cycles(sources: Sources): string[] {
  const found: string[] = [];
  const done = new Set<string>();
  const visit = (file: string, trail: string[]): void => {
    if (trail.includes(file)) found.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    if (trail.includes(file) || done.has(file)) return;
    for (const imported of importsOf(sources, file)) visit(imported, [...trail, file]);
    done.add(file);
  };
  for (const file of Object.keys(sources)) visit(file, []);
  return found;
}
