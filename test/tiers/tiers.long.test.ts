// Nothing is skipped in silence: whatever declares a test is run by a command that .ci/run reaches.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/root.js';

const read = (file: string): string => readFileSync(join(ROOT, file), 'utf8');
const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, part]) => part);

const { scripts } = JSON.parse(read('package.json'));
const sources = readdirSync(join(ROOT, 'test'), { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.[cm]?[jt]s$/.test(name))
  .map((name) => join('test', name));
const testFiles = sources.filter((file) =>
  /^import \{[^}]*\b(test|it|describe)\b[^}]*\} from 'vitest'/m.test(read(file)),
);

/** The npm scripts that a shell script calls, itself or through others. */
function callsOf(file: string): string[] {
  const text = read(file);
  return [...captures(text, /^npm (?:run )?(test\S*)$/gm), ...captures(text, /^bash (\S+)$/gm).flatMap(callsOf)];
}

/** What Vitest says that a script would run, and the suites that those files import. */
function filesOf(script: string): string[] {
  const [, options] = /vitest run(.*)$/.exec(scripts[script]) ?? expect.fail(`${script} does not call Vitest`);
  const words = ['node_modules/vitest/vitest.mjs', 'list', ...captures(options, /(\S+)/g), '--filesOnly', '--json'];
  const listed: { file: string }[] = JSON.parse(execFileSync(process.execPath, words, { cwd: ROOT, encoding: 'utf8' }));
  return listed.flatMap(({ file }) => [
    file,
    ...captures(readFileSync(file, 'utf8'), /^import '(\..*)\.js';$/gm).map((path) =>
      join(dirname(file), `${path}.ts`),
    ),
  ]);
}

test('every file that declares a test is run by .ci/run', () => {
  const reached = new Set(callsOf('.ci/run').flatMap(filesOf));
  expect(testFiles).toContain(join('test/browser/controls.suite.ts'));
  expect(testFiles.filter((file) => !reached.has(join(ROOT, file)))).toEqual([]);
});

test('no file that shares its process mocks a module', () => {
  const mocking = sources.filter((file) => /\bvi\.(mock|doMock|resetModules)\(/.test(read(file)));
  expect(mocking).toContain(join('test/cli/output-file.isolated.test.ts'));
  expect(mocking.filter((file) => !/\.(isolated\.test|long\.test|suite)\.ts$/.test(file))).toEqual([]);
});
