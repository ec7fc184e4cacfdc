// docs/make-a-game.md, as its reader follows it.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const PAGE = readFileSync(join(ROOT, 'docs/make-a-game.md'), 'utf8');

/** By name. */
export const GUIDE_FILES: Record<string, string> = Object.fromEntries(
  [...PAGE.matchAll(/Save\s+this\s+as\s+`([\w.]+)`:\s+```\w+\n(.*?)```/gs)].map(([, name, code]) => [name, code]),
);
/** The commands that start the project, and those that give the score. */
export const [GUIDE_SETUP, GUIDE_RUN] = [...PAGE.matchAll(/```sh\n(.*?)\n```/gs)].map(([, lines]) => lines.split('\n'));
/** The bot's own count, which is not a small one, and then the same from the verifier. */
export const GUIDE_OUTPUT = /^The bot has ([5-9]|\d\d) coins\.\nThe score is \1\.\n$/;

export function saveGuideFiles(folder: string): void {
  for (const [name, code] of Object.entries(GUIDE_FILES)) writeFileSync(join(folder, name), code);
}

/** A folder with the guide's files. Inside the project, 'surefoot' is the built package, as it is for a reader. */
export function makeGuideFolder(): string {
  mkdirSync(join(ROOT, 'build'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, 'build/guide-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  saveGuideFiles(folder);
  return folder;
}

/** Runs commands of plain words, and gives all that they print. */
export async function runCommands(cwd: string, commands: readonly string[]): Promise<string> {
  let printed = '';
  for (const [program, ...words] of commands.map((command) => command.split(' ')))
    printed += (await promisify(execFile)(program === 'node' ? process.execPath : program, words, { cwd })).stdout;
  return printed;
}
