import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { ROOT } from './bundle.js';

/** Where `.ci/engines` puts what it does not install on the system. */
const TOOLS: string = join(ROOT, 'build/engines');

/** The path in an environment variable, or else the first of `names` among the tools or on the PATH. */
export function locate(variable: string, ...names: string[]): string {
  const chosen = process.env[variable];
  const folders = [TOOLS, ...(process.env.PATH ?? '').split(delimiter)];
  const paths = chosen ? [resolve(chosen)] : folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const found = paths.find((path) => existsSync(path));
  if (found) return found;
  throw new Error(`Cannot find ${chosen || names[0]}. Install it with .ci/engines, or set ${variable} to its path.`);
}
