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
  [...text.matchAll(/```[jt]s\n(.*?)```(?:\s*```text\n(.*?)```)?/gs)].map(([, code, output = ''], index) => ({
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

/** The files that declare what users pass and get. Each line of a member is indented once. */
const PUBLIC_SOURCE = /^(error|(\w+-)?types|api\/(\w+-types|init|world|body|character)|(?!host)[\w/]+\/types)\.ts$/;
const ENTRY_SOURCE = /^(\w+\/)*index\.ts$/;

function publicNames(): string[] {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' });
  const find = (which: RegExp, pattern: RegExp) =>
    files
      .filter((file) => which.test(file))
      .map((file) => readFileSync(join(ROOT, 'src', file), 'utf8').replace(/@internal.*\n.*/g, ''))
      .flatMap((text) => [...text.matchAll(pattern)].map(([, name]) => name));
  return [
    ...find(ENTRY_SOURCE, /(?<=^export \{[^}]*)\b(?!type\b)([a-z][a-z0-9_]*)\b/gm),
    ...find(PUBLIC_SOURCE, /^ {2}(?:readonly |get )?(?!constructor)([a-z][a-z_]*)\??[:(]/gm),
    // The members of unions: error codes, events, shapes, motions and choices.
    ...find(PUBLIC_SOURCE, /(?:\| |type: )'([a-z_]+)'/g),
    ...find(/^cli\//, /'(--[a-z-]+)/g),
  ];
}

test('the reference names every public function, member, option, choice, event, error code and flag', () => {
  const reference = readFileSync(join(ROOT, 'docs/reference.md'), 'utf8');
  const listed = new Set([...reference.matchAll(/`[^`\n]+`/g)].flatMap(([code]) => code.match(/[\w-]+/g) ?? []));
  const names = publicNames();
  const samples = ['load_level', 'set_move', 'load_core', 'ping_pong', 'landed', 'missing_core', '--players'];
  expect(names).toEqual(expect.arrayContaining(samples));
  expect(names.filter((name) => !listed.has(name))).toEqual([]);
});
