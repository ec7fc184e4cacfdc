import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Report } from '../report.js';
import { chromium, firefox } from './browsers.js';
import { runPage } from './page.js';
import { locate } from './programs.js';
import { type Job, runScript } from './script.js';

export interface Engine {
  name: string;
  /** What it must say of itself, so that one engine cannot stand in for another. */
  identity: RegExp;
  run(job: Job): Promise<string>;
}

function emulatedNode(): string[] {
  const root = locate('SUREFOOT_ARM64_ROOT', 'arm64');
  return [locate('SUREFOOT_QEMU', 'qemu-aarch64'), '-L', root, join(root, 'usr/bin/node')];
}

/** The slowest comes first, so that the others run beside it. */
export const ENGINES: readonly Engine[] = [
  { name: 'arm64 Node', identity: /^Node \S+ arm64$/, run: (job) => runScript(emulatedNode(), job) },
  { name: 'Node', identity: /^Node \S+ \w+$/, run: (job) => runScript([process.execPath], job) },
  { name: 'Bun', identity: /^Bun \S+ \w+$/, run: (job) => runScript([locate('SUREFOOT_BUN', 'bun')], job) },
  { name: 'Chromium', identity: /Chrome\/\S+/, run: (job) => runPage(chromium, job) },
  { name: 'Firefox', identity: /Firefox\/\S+/, run: (job) => runPage(firefox, job) },
];

export async function runOn(engine: Engine, code: string, signal: AbortSignal): Promise<Report> {
  const folder = await mkdtemp(join(tmpdir(), 'surefoot-'));
  try {
    return JSON.parse(await engine.run({ code, folder, signal }));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
