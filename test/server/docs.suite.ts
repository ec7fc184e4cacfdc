import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

// Its block is marked `javascript`, which keeps it out of the examples that `npm test` runs.
test('the example in docs/server.md prints what the page says, and leaves its replays', async () => {
  const page = readFileSync(join(ROOT, 'docs/server.md'), 'utf8');
  const examples = [...page.matchAll(/```javascript\n(.*?)```\s*```text\n(.*?)```/gs)];
  expect(examples).toHaveLength(1);
  const [[, code, output]] = examples;
  // Inside the project, 'surefoot' is the built package, as it is for a reader.
  mkdirSync(join(ROOT, 'build'), { recursive: true });
  const cwd = mkdtempSync(join(ROOT, 'build/example-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'example.js'), code);
  const { stdout } = await promisify(execFile)(process.execPath, ['example.js'], { cwd, timeout: 120_000 });
  expect(stdout).toBe(output);
  expect(readdirSync(join(cwd, 'replays')).map(extname).sort()).toEqual(['.match', '.replay']);
});
