// Plays a case again in other ways, none of which may change a hash or an event.
import { create_world, verify_replay, type World, type WorldEvent } from 'surefoot';
import { stageOf } from '../support/carnival.js';
import { Random } from '../support/random.js';
import type { Case, Command, Failure } from './case.js';
import { additions, isInput, obey } from './commands.js';

/** Ticks between the snapshots that are rolled back to. */
export const SNAPSHOT_PERIOD = 16;
/** Ticks played from each. What a snapshot leaves out shows in the first, and a stale cache soon after. */
const ROLLBACK_TICKS = 3;

/** The first playing. The lists are indexed by tick. */
export interface History {
  commands: Command[][];
  hashes: string[];
  events: WorldEvent[][];
  snapshots: Uint8Array[];
}

function findDifference(world: World, history: History, commands: Command[]): string | undefined {
  const stage = stageOf(world);
  for (const command of commands) obey(stage, command);
  const events = world.step();
  if (world.hash() !== history.hashes[world.tick]) return 'the hash differs';
  return JSON.stringify(events) === JSON.stringify(history.events[world.tick]) ? undefined : 'the events differ';
}

/** Jumps back and forth between the snapshots, in a world that has all the geometry. */
export function rollBack(world: World, history: History, seed: number): Failure | undefined {
  for (const snapshot of new Random(seed).shuffled(history.snapshots)) {
    world.restore(snapshot);
    const end = Math.min(world.tick + ROLLBACK_TICKS, history.hashes.length - 1);
    while (world.tick < end) {
      // Pruning would take geometry that the other snapshots name.
      const commands = history.commands[world.tick + 1].filter(([, noun]) => noun !== 'world');
      const detail = findDifference(world, history, commands);
      if (detail) return { rule: 'rollback', tick: world.tick, detail };
    }
  }
  return undefined;
}

/** Each object's own commands stay in order, and none moves past a call that is not input. */
function shuffleInputs(commands: Command[], random: Random): Command[] {
  const ranks = new Map<number, number>();
  for (const [, , id] of commands) ranks.set(id, random.next());
  let fence = 0;
  const places = commands.map((command) => {
    if (isInput(command)) return { command, place: fence + (ranks.get(command[2]) as number) };
    fence += 2;
    return { command, place: fence - 1 };
  });
  return places.sort((a, b) => a.place - b.place).map(({ command }) => command);
}

/** Adds the objects, and gives them their input, in another order. */
export async function reorder(given: Case, history: History): Promise<Failure | undefined> {
  const [world, random] = [await create_world(given.world), new Random(given.seed)];
  // A child is refused until its parent is there.
  for (let waiting = random.shuffled(additions(given)), count = Infinity; waiting.length < count; ) {
    count = waiting.length;
    waiting = waiting.filter((command) => !obey(stageOf(world), command));
  }
  while (world.tick < given.ticks) {
    const detail = findDifference(world, history, shuffleInputs(history.commands[world.tick + 1], random));
    if (detail) return { rule: 'reordering', tick: world.tick, detail };
  }
  return undefined;
}

export async function replay(recording: Uint8Array, history: History): Promise<Failure | undefined> {
  const { ok, ticks, hash } = await verify_replay(recording);
  return ok && hash === history.hashes.at(-1) ? undefined : { rule: 'replay', tick: ticks };
}
