import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PLAYGROUND = join(ROOT, 'examples/playground');

export interface Site {
  url: string;
  /** For a test's own files. */
  folder: string;
  close(): Promise<void>;
}

/** Builds the static files, and serves them below the root, as a host of project pages would. */
export async function serveBuiltSite(): Promise<Site> {
  const folder = mkdtempSync(join(tmpdir(), 'surefoot-playground-'));
  const shared = { root: PLAYGROUND, logLevel: 'error', build: { outDir: join(folder, 'site') } } as const;
  await build(shared);
  const server = await preview({ ...shared, base: '/project/', preview: { port: 0 } });
  return {
    url: `${server.resolvedUrls?.local[0]}?quality=low`,
    folder,
    async close() {
      await server.close();
      rmSync(folder, { recursive: true });
    },
  };
}
