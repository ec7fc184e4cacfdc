import { init } from '../api/init.js';
import { checkCallbacks, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkInteger, checkSynchronous } from '../host/encoding/values.js';
import { checkCreateGame } from '../net/replay/run.js';
import type { CreateGame } from '../net/replay/types.js';
import type { Game, GameEvent } from '../net/types.js';
import { JOIN_CHOICES } from './arbitraries.js';
import { GameCheckError } from './error.js';
import { Fault } from './fault.js';
import { Machines } from './machines.js';
import { checkScript, drawScripts } from './script.js';
import { shrink } from './shrink.js';
import { type Outcome, Trial } from './trial.js';
import type { Check, CheckOptions, CheckReport, Script } from './types.js';

const DEFAULT_RUNS = 10;
const MAX_RUNS = 10_000;
const CALLBACKS = ['invariant', 'create_view'];
const OPTIONS = ['runs', 'seed', 'max_players', 'commands', 'script', ...JOIN_CHOICES, ...CALLBACKS];

/** Checks take turns, since each diverts the clock while it makes a game. */
let lastCheck: Promise<unknown> = Promise.resolve();

async function attempt(
  machines: Machines,
  script: Script,
  options: CheckOptions<GameEvent>,
  only?: Check,
): Promise<Outcome | Fault> {
  try {
    return await new Trial(machines, script, options, only).run();
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  } finally {
    machines.dispose();
  }
}

async function shrunk(
  machines: Machines,
  script: Script,
  options: CheckOptions<GameEvent>,
  first: Fault,
  startTick: number,
): Promise<GameCheckError> {
  const { check, tick } = first.failure;
  let fault = first;
  const shortest = await shrink(script, tick - startTick, options.join_data === undefined, async (simpler) => {
    const found = await attempt(machines, simpler, options, check);
    if (!(found instanceof Fault) || found.failure.check !== check) return undefined;
    fault = found;
    return found.failure.tick - startTick;
  });
  // With every check, as whoever plays it again will have it. A game that is truly random may pass this time.
  const last = await attempt(machines, shortest, options);
  return new GameCheckError(last instanceof Fault ? last : fault, machines.seed, shortest);
}

async function check(createGame: CreateGame<GameEvent>, options: CheckOptions<GameEvent>): Promise<CheckReport> {
  const runs = checkInteger(orDefault(options.runs, DEFAULT_RUNS), 'runs', 1, MAX_RUNS);
  const seed = checkInteger(orDefault(options.seed, 0), 'seed', -(2 ** 31), 2 ** 32 - 1);
  await init();
  const machines = new Machines(createGame, seed);
  let scripts: Script[];
  let startTick: number;
  try {
    const { original } = await machines.add('the first copy', 'usual');
    startTick = original.world.tick;
    const { script } = options;
    scripts = script === undefined ? drawScripts(original, options, runs, seed) : [checkScript(script, original)];
  } finally {
    machines.dispose();
  }

  const report = { runs: 0, ticks: 0, rolled_back: 0 };
  const events = new Map<string, number>();
  for (const script of scripts) {
    const outcome = await attempt(machines, script, options);
    if (outcome instanceof Fault)
      throw options.script
        ? new GameCheckError(outcome, seed, script)
        : await shrunk(machines, script, options, outcome, startTick);
    report.runs++;
    report.ticks += script.ticks;
    report.rolled_back += outcome.rolledBack;
    for (const { type } of outcome.events) events.set(type, (events.get(type) ?? 0) + 1);
  }
  return { ...report, events: Object.fromEntries(events) };
}

/**
 * Plays a game in random matches over faulty links, and holds every client, a rollback of every tick and the match
 * replay to the host. It rejects with a `GameCheckError` that has the simplest failing match that it can find.
 */
export async function check_game<
  Made extends Game<Own, Button>,
  Own extends GameEvent = never,
  Button extends string = string,
>(
  create_game: () => (Made & Game<Own, Button>) | Promise<Made & Game<Own, Button>>,
  options: CheckOptions<NoInfer<Own>, NoInfer<Button>, NoInfer<Made>> = {},
): Promise<CheckReport> {
  checkCreateGame(create_game);
  const given = checkOptions(options, 'check_game', OPTIONS);
  checkCallbacks(given, CALLBACKS);
  for (const name of CALLBACKS) checkSynchronous(given[name], name);
  const result = lastCheck.then(() => check(create_game as CreateGame<GameEvent>, given as CheckOptions<GameEvent>));
  lastCheck = result.catch(() => {});
  return result;
}
