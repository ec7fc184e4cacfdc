import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const manual = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'cores/README.md', ...manual].map((page) => ({
  page,
  text: readFileSync(join(ROOT, page), 'utf8'),
}));

const examples = pages.flatMap(({ page, text }) =>
  [...text.matchAll(/```[jt]s\n(.*?)```(?:\s*```text\n(.*?)```)?/gs)].map(([, code, output], index) => ({
    name: `${page}, example ${index + 1}`,
    code,
    output,
  })),
);

test('the README has an example', () => {
  expect(examples[0].name).toBe('README.md, example 1');
});

// From the project's root, 'surefoot' is the built package, as it is for a reader.
test.each(examples)('$name prints what the page says', ({ code, output }) => {
  const options = { cwd: ROOT, input: code, encoding: 'utf8', env: { ...process.env, FORCE_COLOR: '0' } } as const;
  expect(execFileSync(process.execPath, ['--input-type=module'], options)).toBe(output);
});

test('every link to a heading finds it', () => {
  const slug = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const headings = pages.flatMap(({ page, text }) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) => `${page}#${slug(heading)}`),
  );
  const links = pages.flatMap(({ page, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)(#[^)]+)/g)].map(
      ([, file, anchor]) => (file ? join(dirname(page), file) : page) + anchor,
    ),
  );
  expect(links).toContain('docs/reference.md#errors');
  expect(links.filter((link) => !headings.includes(link))).toEqual([]);
});

test('every link leads to a file', () => {
  const targets = pages.flatMap(({ page, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(targets).toContain('docs/internals/architecture.md');
  expect(targets.filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
});
