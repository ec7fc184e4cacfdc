import { areBytesEqual } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { MAX_TICK } from '../generated/layout.js';
import { checkCallbacks, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkInteger, checkSynchronous, wrongType } from '../host/encoding/values.js';
import { findDataDifference } from '../replay/data-difference.js';
import { describeDifference, findDifference } from '../storage/difference.js';
import type { Difference } from '../storage/types.js';
import type { WorldEvent } from '../types.js';
import type { SyncTestOptions, SyncVerdict } from './replay-types.js';
import { World } from './world.js';

/** Ticks: 117 ms at the default rate, a common limit for prediction. */
const DEFAULT_ROLLBACK_TICKS = 7;
/** A snapshot is kept for each, and each is run again on every tick. */
const MAX_ROLLBACK_TICKS = 1000;
const CALLBACKS = ['before_tick', 'after_tick', 'save', 'restore'];

/** All that a tick has left behind. */
interface Moment<State> {
  snapshot: Uint8Array;
  events: WorldEvent[];
  game: State | undefined;
}

/** The game may go on changing what it has handed over, or what it is handed. */
function copyOf<State>(state: State): State {
  try {
    return structuredClone(state);
  } catch {
    throw wrongType('What save returns', 'plain data, with no function or promise in it', state);
  }
}

function compare<State>(first: Moment<State>, second: Moment<State>): Difference | undefined {
  if (!areBytesEqual(first.snapshot, second.snapshot)) return findDifference(first.snapshot, second.snapshot);
  return (
    findDataDifference('events', first.events, second.events) ?? findDataDifference('game', first.game, second.game)
  );
}

function checkGame(options: unknown): [ticks: number, depth: number] {
  const given = checkOptions(options, 'sync_test', ['ticks', 'rollback_ticks', ...CALLBACKS], ['ticks']);
  checkCallbacks(given, CALLBACKS);
  for (const name of CALLBACKS) checkSynchronous(given[name], name);
  if (!given.save !== !given.restore)
    throw new SurefootError('missing_option', "sync_test needs both 'save' and 'restore', or neither.");
  const depth = orDefault(given.rollback_ticks, DEFAULT_ROLLBACK_TICKS);
  return [
    checkInteger(given.ticks, 'ticks', 1, MAX_TICK),
    checkInteger(depth, 'rollback_ticks', 1, MAX_ROLLBACK_TICKS),
  ];
}

/**
 * Runs a game, and after every step rolls it back and runs it again, as a predicting client would. It stops at the
 * first thing that comes out differently, and leaves the world as it is there.
 */
export function sync_test<State>(world: World, options: SyncTestOptions<State>): SyncVerdict {
  if (!(world instanceof World)) throw wrongType('world', 'a World', world);
  const [total, depth] = checkGame(options);
  const capture = (events: WorldEvent[]): Moment<State> => ({
    snapshot: world.save(),
    events,
    game: copyOf(options.save?.()),
  });
  const runTick = (): Moment<State> => {
    options.before_tick?.(world.tick);
    const events = world.step();
    const kept = copyOf(events);
    options.after_tick?.(events);
    return capture(kept);
  };

  const moments = [capture([])];
  for (let ticks = 0; ticks < total; ticks++) {
    if (moments.push(runTick()) > depth + 1) moments.shift();
    const [oldest] = moments;
    world.restore(oldest.snapshot);
    options.restore?.(copyOf(oldest.game as State));
    for (const moment of moments) {
      // The oldest is compared too: that catches a `restore` which leaves something out, before it spreads.
      const difference = compare(moment, moment === oldest ? capture(oldest.events) : runTick());
      if (!difference) continue;
      const { tick } = world;
      const rerun = describeDifference({ ...difference, first: difference.second, second: difference.first });
      return {
        ok: false,
        ticks,
        mismatch: { tick, ...difference, message: `At tick ${tick} after a rollback, ${rerun}.` },
      };
    }
  }
  return { ok: true, ticks: total };
}
