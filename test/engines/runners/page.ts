import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Job } from './script.js';

// The page posts its result back, so a browser needs no driver.
const PAGE = `<!doctype html>
<script type="module">
  const post = (path, body) => fetch(path, { method: 'POST', body });
  import('/bundle.js')
    .then(({ report }) => report())
    .then((report) => post('/report', report), (error) => post('/failure', error + '\\n' + error.stack));
</script>`;

/** Gives the command that opens `page`, with a new profile in `folder`. */
export type Launcher = (page: URL, folder: string) => Promise<string[]>;

/** A browser is many processes, all in the group of the one that was started. */
function endGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

async function visit([program, ...flags]: string[], { folder, signal }: Job, posted: Promise<string>): Promise<string> {
  // Firefox ignores the preference that keeps its remote settings local unless that variable is set.
  const env = { ...process.env, HOME: folder, TMPDIR: folder, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' };
  const browser = spawn(program, flags, { env, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  browser.stderr.on('data', (chunk) => (log += chunk));
  const quit = once(browser, 'exit', { signal }).then(([status]) => {
    throw new Error(`${program} ended with status ${status} before it reported.\n${log}`);
  });
  try {
    return await Promise.race([posted, quit]);
  } finally {
    if (browser.pid) endGroup(browser.pid);
    await quit.catch(() => {});
  }
}

async function serveScript(site: string | undefined, url: string, response: ServerResponse): Promise<void> {
  const isScript = site !== undefined && /^(\/[\w-]+)+\.js$/.test(url);
  const script = isScript ? await readFile(join(site, url)).catch(() => undefined) : undefined;
  if (script) response.setHeader('content-type', 'text/javascript').end(script);
  else response.writeHead(404).end();
}

/** Serves the bundle on loopback, opens it in a browser, and returns its report. */
export async function runPage(launcher: Launcher, job: Job): Promise<string> {
  const server = createServer();
  const posted = new Promise<string>((resolve, reject) => {
    server.on('request', (request, response) => {
      if (request.url === '/') response.writeHead(200, { 'content-type': 'text/html', ...job.headers }).end(PAGE);
      else if (request.url === '/bundle.js') response.setHeader('content-type', 'text/javascript').end(job.code);
      else if (request.url === '/report') text(request).then(resolve, reject);
      else if (request.url === '/failure') text(request).then((cause) => reject(new Error(cause)), reject);
      else serveScript(job.site, request.url ?? '', response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const page = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    return await visit(await launcher(page, job.folder), job, posted);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
