import { recover_replay, SurefootError } from 'surefoot';
import type { Mode } from './modes/mode.js';
import { watchReplay } from './modes/replay.js';

/** "SFRP". A replay is known by these first bytes, whatever it is called. */
const REPLAY_MAGIC = 'SFRP';
/** Bytes. A tab would run out of memory before a reader had the chance to refuse a file much larger. */
const MAX_FILE_BYTES = 512 * 2 ** 20;
/** Of several files dropped together, the one to open is the first with the earliest of these endings. */
const ENDINGS = [/\.jsonc?$/i, /\.gl(tf|b)$/i, /\.obj$/i, /$/];

export interface Opened {
  mode: Mode;
  message: string;
}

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

/** Opens a replay, or a level or mesh with the files that it names. */
export async function openFiles(files: readonly File[]): Promise<Opened> {
  const [main] = ENDINGS.flatMap((ending) => files.filter(({ name }) => ending.test(name)));
  const bytes = await readBytes(main);
  if (String.fromCharCode(...bytes.subarray(0, REPLAY_MAGIC.length)) === REPLAY_MAGIC)
    return openReplay(main.name, bytes);

  // The readers are large, so they are only fetched when needed.
  const { playLevel } = await import('./modes/level.js');
  const missing: string[] = [];
  const readNamed = (path: string): Promise<Uint8Array> | undefined => {
    // Dropped files have no folders.
    const file = files.find(({ name }) => name === path.split('/').at(-1));
    if (!file) missing.push(path);
    return file && readBytes(file);
  };
  const mode = await playLevel(main.name, bytes, readNamed).catch((error: Error) => {
    throw missing.length > 0 ? new Error(`${error.message} Drop ${missing[0]} together with ${main.name}.`) : error;
  });
  return { mode, message: `Walking in ${main.name}.` };
}
