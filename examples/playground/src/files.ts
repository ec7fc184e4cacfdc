import { recover_replay, SurefootError } from 'surefoot';
import type { Mode } from './modes/mode.js';
import { watchReplay } from './modes/replay.js';

/** Surefoot's own files are known by their first bytes, whatever they are called. */
const MATCH_MAGIC = 'SFMR';
const OWN_MAGICS = ['SFRP', 'SFWD', 'SFSS'];
const REPLAY_ENDING = /\.(replay|match)$/i;
/** Bytes. A tab would run out of memory before a reader had the chance to refuse a file much larger. */
const MAX_FILE_BYTES = 512 * 2 ** 20;
/** Of several files dropped together, the one to open is the first with the earliest of these endings. */
const ENDINGS = [/\.jsonc?$/i, /\.gl(tf|b)$/i, /\.obj$/i];

export interface Opened {
  mode: Mode;
  message: string;
}

const OPENED_KINDS = 'The playground opens replays, JSON levels, and OBJ, glTF or GLB models.';

async function readBytes(file: File): Promise<Uint8Array> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is over ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`);
  });
  return new Uint8Array(buffer);
}

async function openReplay(name: string, bytes: Uint8Array): Promise<Opened> {
  try {
    return { mode: await watchReplay(bytes), message: `Playing ${name}. Each tick is checked against its hash.` };
  } catch (error) {
    if (!(error instanceof SurefootError)) throw error;
    const recovery = await recover_replay(bytes).catch(() => undefined);
    if (!recovery?.ticks) throw new Error(`${name}: ${error.message}`);
    const message = `${name}: ${error.message} Playing the ${recovery.ticks} ticks that could be recovered.`;
    return { mode: await watchReplay(recovery.replay), message };
  }
}

async function openMatch(name: string, bytes: Uint8Array): Promise<Opened> {
  const { watchMatch } = await import('./modes/match.js');
  const mode = await watchMatch(bytes).catch((error: Error) => {
    const reach = "Of match replays, the playground has only the example server's game; any world's replay plays";
    throw new Error(`${name}: ${error.message} ${reach}.`);
  });
  return { mode, message: `Playing ${name}. Each tick is checked against its hash.` };
}

async function openLevel(main: File, bytes: Uint8Array, files: readonly File[]): Promise<Opened> {
  // The readers are large, so they are only fetched when needed.
  const [{ playLevel }, { baseName, namedFiles }] = await Promise.all([
    import('./modes/level.js'),
    import('./named-files.js'),
  ]);
  const find = (path: string): File | undefined => files.find(({ name }) => name === baseName(path));
  const asked: string[] = [];
  const readNamed = (path: string): Promise<Uint8Array> | undefined => {
    const file = find(path);
    if (!file) asked.push(path);
    return file && readBytes(file);
  };
  try {
    const mode = await playLevel(main.name, bytes, readNamed);
    return { mode, message: [`Walking in ${main.name}.`, ...(mode.notes ?? [])].join(' ') };
  } catch (error) {
    if (asked.length === 0) throw error;
    const namers = files.filter((file) => file === main || /\.gltf$/i.test(file.name));
    const named = (await Promise.all(namers.map(readBytes))).flatMap(namedFiles);
    const missing = new Set([...asked, ...named].filter((path) => !find(path)).map(baseName));
    const list = new Intl.ListFormat('en-GB').format(missing);
    throw new Error(`${main.name} needs other files. Drop ${list} together with ${main.name}.`);
  }
}

/** Opens a replay, or a level or mesh with the files that it names. */
export async function openFiles(files: readonly File[]): Promise<Opened> {
  const [model] = ENDINGS.flatMap((ending) => files.filter(({ name }) => ending.test(name)));
  const main = model ?? files[0];
  const bytes = await readBytes(main);
  const magic = String.fromCharCode(...bytes.subarray(0, MATCH_MAGIC.length));
  if (magic === MATCH_MAGIC) return openMatch(main.name, bytes);
  if (OWN_MAGICS.includes(magic) || REPLAY_ENDING.test(main.name)) return openReplay(main.name, bytes);
  return openLevel(main, bytes, files).catch((error: unknown) => {
    // The readers take whatever they do not know for a model, and their advice would then mislead.
    if (model || /^(glTF|\s*\{)/.test(magic)) throw error;
    throw new Error(`${main.name} is of no kind that can be opened. ${OPENED_KINDS}`);
  });
}
