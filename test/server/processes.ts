import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** Milliseconds. It only ends a hang with a clearer message than the test's own limit. */
const PATIENCE = 120_000;

export async function until(what: string, isDone: () => unknown): Promise<void> {
  for (const start = Date.now(); !isDone(); await sleep(10))
    if (Date.now() - start > PATIENCE) throw new Error(`Gave up waiting until ${what}.`);
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'surefoot-server-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A process that ends with the test, at the latest. */
export class Program {
  output = '';
  readonly exit: Promise<number | null>;
  private readonly child: ChildProcess;
  private isOver = false;

  constructor(command: string, commandArguments: string[]) {
    this.child = spawn(command, commandArguments, {
      cwd: ROOT,
      env: { ...process.env, SUREFOOT_REDIS_URL: undefined },
    });
    for (const stream of [this.child.stdout, this.child.stderr]) stream?.on('data', (text) => (this.output += text));
    this.child.on(
      'error',
      (error) => (this.output += `${command} could not be run (${error.message}); .ci/server installs it.`),
    );
    this.exit = new Promise((resolve) => this.child.on('close', resolve));
    void this.exit.then(() => (this.isOver = true));
    onTestFinished(async () => void (await this.stop('SIGKILL')));
  }

  async says(pattern: RegExp): Promise<string[]> {
    await until(`a program says ${pattern}`, () => this.isOver || pattern.test(this.output));
    const found = pattern.exec(this.output);
    if (!found) throw new Error(`A program ended without saying ${pattern}:\n${this.output}`);
    return found;
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    if (this.child.pid !== undefined) this.child.kill(signal);
    return this.exit;
  }
}

/** What `npm run server` runs. */
export function runServer(...options: string[]): Program {
  return new Program(process.execPath, ['--import', 'tsx', 'examples/server/main.ts', ...options]);
}

export async function startServer(replays: string, ...options: string[]): Promise<{ server: Program; url: string }> {
  const server = runServer('--port', '0', '--replays', replays, ...options);
  const [url] = await server.says(/ws:\/\/127\.0\.0\.1:\d+/);
  return { server, url };
}

export async function startRedis(): Promise<string> {
  const port = await freePort();
  const options = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--dir', temporaryFolder()];
  await new Program('redis-server', options).says(/Ready to accept connections/);
  return `redis://127.0.0.1:${port}`;
}
