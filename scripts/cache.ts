// Skips a step of the build while neither what it reads nor what it wrote has changed. Only content counts, never a date.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Step {
  name: string;
  /** Files and folders, from the root. */
  inputs: string[];
  outputs: string[];
  /** Whatever else the outputs depend on. */
  options?: string[];
  run(): Promise<void>;
}

function filesOf(root: string, path: string): string[] {
  const found = statSync(join(root, path), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesOf(root, join(path, name)));
}

function digest(root: string, paths: string[]): string {
  const hash = createHash('sha256');
  for (const file of paths.flatMap((path) => filesOf(root, path))) {
    const contents = readFileSync(join(root, file));
    hash.update(`${file}\0${contents.length}\0`).update(contents);
  }
  return hash.digest('hex');
}

export async function runIfStale(root: string, { name, inputs, outputs, options = [], run }: Step): Promise<void> {
  const stampFile = join(root, 'build/stamps', name);
  const before = digest(root, inputs);
  const stamp = (): string => JSON.stringify([options, before, digest(root, outputs)]);
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp()) return;
  await run();
  // An input that was saved meanwhile may have been read in either state.
  if (digest(root, inputs) !== before) return;
  mkdirSync(dirname(stampFile), { recursive: true });
  writeFileSync(stampFile, stamp());
}
