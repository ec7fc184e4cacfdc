// Runs the built command, as `surefoot ...words` in a folder.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { vi } from 'vitest';

export const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export function spawnCommand(folder: string, words: string[]): Outcome {
  return spawnSync(process.execPath, [COMMAND, ...words], { cwd: folder, encoding: 'utf8' });
}

let calls = 0;

/** The same in this process, since starting Node and loading the package take longer than most commands. */
export async function callCommand(folder: string, words: string[]): Promise<Outcome> {
  const printed = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text, ...rest: unknown[]) => {
      printed[name] += text;
      rest.find((argument) => typeof argument === 'function')?.();
      return true;
    }),
  );
  const [argv, cwd, listeners] = [process.argv, process.cwd(), process.stdout.listeners('error')];
  try {
    process.argv = [process.execPath, COMMAND, ...words];
    process.chdir(folder);
    // Under a new address the entry runs again, and what it imports stays loaded.
    await import(`${COMMAND}?call=${calls++}`);
    return { status: Number(process.exitCode ?? 0), ...printed };
  } finally {
    process.argv = argv;
    process.chdir(cwd);
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
    for (const listener of process.stdout.listeners('error'))
      if (!listeners.includes(listener)) process.stdout.off('error', listener as () => void);
  }
}
