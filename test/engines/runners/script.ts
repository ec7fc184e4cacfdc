import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** What an engine is given: the bundle, an empty folder, and a signal that ends it if it hangs. */
export interface Job {
  code: string;
  folder: string;
  signal: AbortSignal;
  /** For a page: a folder of scripts that the bundle may import. */
  site?: string;
  /** For a page: the headers that it is served with. */
  headers?: Record<string, string>;
}

const MAIN = `import { writeFileSync } from 'node:fs';
import { report } from './bundle.mjs';
writeFileSync(process.argv[2], await report());
`;

/** Runs the bundle as a file, and returns its report. */
export async function runScript([program, ...flags]: string[], { code, folder, signal }: Job): Promise<string> {
  const [main, output] = [join(folder, 'main.mjs'), join(folder, 'report.json')];
  await writeFile(join(folder, 'bundle.mjs'), code);
  await writeFile(main, MAIN);
  await promisify(execFile)(program, [...flags, main, output], { signal, killSignal: 'SIGKILL' });
  return readFile(output, 'utf8');
}
