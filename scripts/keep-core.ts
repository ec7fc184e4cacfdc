import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { coreModule } from './pack.js';

// Keeps a released core, so that what it recorded can still be verified once the rules version has risen:
//   npx tsx scripts/keep-core.ts RELEASE/dist/core.wasm [FOLDER]

const [corePath, folder = fileURLToPath(new URL('../src/replay', import.meta.url))] = process.argv.slice(2);
if (!corePath) throw new Error('Name the core.wasm of the last release that had the rules to be kept.');

/** Where every snapshot has its rules version. */
const RULES_OFFSET = 6;
const TICK_RATE = 60;

async function rulesOf(core: Uint8Array<ArrayBuffer>): Promise<number> {
  const { exports } = (await WebAssembly.instantiate(core)).instance;
  const { start, save, snapshotAddress } = exports as Record<string, (...numbers: number[]) => number>;
  start(TICK_RATE, 0);
  save();
  return new DataView((exports.memory as WebAssembly.Memory).buffer).getUint16(snapshotAddress() + RULES_OFFSET, true);
}

const NOTICE = '// Written by scripts/keep-core.ts.';
const core = await readFile(corePath);
const rules = await rulesOf(core);
const past = join(folder, 'past');
await mkdir(past, { recursive: true });
const source = `${NOTICE}\n${coreModule(core)}`;
await writeFile(join(past, `rules-${rules}.ts`), source);

const kept = (await readdir(past)).flatMap((name) => /^rules-(\d+)\.ts$/.exec(name)?.[1] ?? []).map(Number);
const index = [
  `${NOTICE}\n`,
  '/** The last released core of each earlier rules version. One is only loaded for a replay that needs it. */',
  'export const PAST_CORES: Readonly<Record<number, () => Promise<{ PACKED_CORE: string }>>> = {',
  ...kept.sort((a, b) => a - b).map((version) => `  ${version}: () => import('./past/rules-${version}.js'),`),
  '};\n',
];
await writeFile(join(folder, 'past-cores.ts'), index.join('\n'));
console.log(`Kept the core of rules version ${rules}. RULES_VERSION must now be higher.`);
