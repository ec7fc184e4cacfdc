import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type Chore, DECKS, type Garbage, RIDERS } from './steady-game.js';
import { formatTable } from './table.js';

const PROBE_SCRIPT = fileURLToPath(new URL('./garbage-probe.ts', import.meta.url));

export interface Loop {
  /** The calls before each `step`. */
  chores: readonly Chore[];
  /** Loaded first. One `{ x, y, z }` that holds other than numbers makes V8 box the numbers of all such literals. */
  imports?: readonly string[];
}

const EVENTLESS_CHORES: readonly Chore[] = ['moveDecks', 'steer', 'readCharacters', 'readBodies'];

const LOOPS: Readonly<Record<string, Loop>> = {
  none: { chores: [] },
  move_to: { chores: ['moveDecks'] },
  set_move: { chores: ['steer'] },
  "move_to, characters' getters with out": { chores: ['moveDecks', 'readCharacters'] },
  "move_to, bodies' getters with out": { chores: ['moveDecks', 'readBodies'] },
  'all of these': { chores: EVENTLESS_CHORES },
  'all of these, with surefoot/level loaded': { chores: EVENTLESS_CHORES, imports: ['surefoot/level'] },
  jump: { chores: ['jump'] },
  'all, and jump': { chores: [...EVENTLESS_CHORES, 'jump'] },
};

/** A new process each, because what is boxed depends on all that the engine has seen before. */
export async function measureGarbage(loop: Loop, nodeFlags: readonly string[] = []): Promise<Garbage> {
  const nodeArguments = [...nodeFlags, '--import', 'tsx', PROBE_SCRIPT, JSON.stringify(loop)];
  const { stdout } = await promisify(execFile)(process.execPath, nodeArguments);
  return JSON.parse(stdout);
}

export async function printGarbage(): Promise<void> {
  console.log(`garbage: JavaScript heap allocated in steady stepping, with ${RIDERS} characters on ${DECKS} decks\n`);
  const rows: string[][] = [];
  for (const [label, loop] of Object.entries(LOOPS)) {
    const { bytes, events } = await measureGarbage(loop);
    rows.push([label, bytes.toFixed(1), events.toFixed(2)]);
  }
  console.log(formatTable(['calls before each step', 'bytes a tick', 'events a tick'], rows));
}
