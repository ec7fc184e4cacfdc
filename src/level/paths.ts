import { describe } from '../host/encoding/values.js';
import type { Blame } from './blame.js';

// Paths are only text here: they may be a disk's or a web server's, and there is no working folder to resolve them by.

const SEPARATOR = /[\\/]/;
/** A step that is a name here, but that a URL, a web server or Windows may take for `.`, `..` or several steps. */
const DISGUISED_STEP = /^(?!\.\.?$)(?:\.|%2e)[. ]*(?:%2e[. ]*)*(?:$|[?#;])|%2f|%5c/i;

/** With its last separator, or empty. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** Whether it starts with a separator, a drive or a URL's scheme. */
export function isAbsolute(path: string): boolean {
  return /^(?:[a-z][a-z\d+.-]*:)?[\\/]/i.test(path);
}

/** With no `.`, and with `..` only at the start. */
function stepsOf(path: string): string[] {
  const steps: string[] = [];
  for (const step of path.split(SEPARATOR)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps;
}

function countShared(first: readonly string[], second: readonly string[]): number {
  const parting = first.findIndex((step, at) => step !== second[at]);
  return parting < 0 ? first.length : parting;
}

function isUnder(root: readonly string[], target: readonly string[]): boolean {
  const shared = countShared(root, target);
  // A root that only climbs further than the target does holds it, whatever the working folder is called.
  return target[shared] !== '..' && root.slice(shared).every((step) => step === '..');
}

/**
 * The path that `read_file` is given, for a `path` in the file called `name`. It names no host and no drive, and lies
 * under `root`.
 */
export function resolvePath({ name, root }: { name: string; root: string }, path: string, blame: Blame): string {
  const steps = path.split(SEPARATOR);
  const refusal = (reason: string): Error => blame('invalid_value', `${describe(path)} ${reason}.`);
  // A URL loses its leading spaces, so a blank step would leave a root behind.
  if (steps[0] === '' || steps.some((step) => /^\s+$/.test(step)) || /[:\p{Cc}]/u.test(path))
    throw refusal("must be a path from this file's folder, with no root, drive or URL");
  if (steps.some((step) => DISGUISED_STEP.test(step)))
    throw refusal("has a step that could be taken for '..' or for a slash; write those plainly");

  const folder = folderOf(name);
  const [from, to] = [stepsOf(folder), stepsOf(folder + path)];
  if (!isUnder(stepsOf(root), to)) {
    const cure = 'move the file there, or give a root that holds it (--root for the command)';
    throw refusal(`leads out of '${root || '.'}', the only folder that may be read; ${cure}`);
  }
  // The shortest way, so that what is read is what was checked, whatever a detour would have passed through.
  const shared = countShared(from, to);
  return folder + [...from.slice(shared).fill('..'), ...to.slice(shared)].join('/');
}
