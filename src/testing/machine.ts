import { NO_BYTES } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { checkBytes } from '../host/encoding/values.js';
import { isPromise } from '../net/callbacks.js';
import { GAME_MEMBERS } from '../net/options.js';
import type { CreateGame } from '../net/replay/types.js';
import type { Game, GameEvent, Player } from '../net/types.js';
import { Ambient, createWithin, type Leaning } from './ambient.js';
import { Fault, quote } from './fault.js';
import { compareMoments, type Moment } from './moment.js';
import type { Check } from './types.js';

export type AnyGame = Game<GameEvent>;
type Hook = (...given: unknown[]) => unknown;

/** The usual cause, if the game has read nothing that differs between machines. */
const CAUSES: Partial<Record<Check, string>> = {
  input_order: 'Only the host calls check_input, as each input arrives, so it must change nothing.',
  replay:
    'Look for state that copies of the game share, such as a variable of a module, or for a change made outside a tick.',
  rollback:
    'Look for state that is outside the world and is not in save(), or that restore() puts back in another order.',
  late_join: 'Look for state that is outside the world and is not in save(), such as a list in the order of joining.',
};

const HOOK_ADVICE: Readonly<Record<string, string>> = {
  spawn: "If it takes only certain data, give check_game the option 'join_data'.",
  on_command: "If it takes only certain bytes, give check_game the option 'commands'.",
};

function cureFor(source: string): string {
  if (source === 'Math.random') return 'Use world.random().';
  if (!source.startsWith('Math.')) return 'Use world.tick.';
  return "Use Surefoot's sin, cos and atan2, or plain arithmetic.";
}

/** One copy of a game, with a clock of its own, that notes what each tick leaves. */
export class Machine {
  /** Follows "on": `the host`. */
  readonly name: string;
  /** As `create_game` gave it, and with its hooks watched, for a host or a client. */
  original!: AnyGame;
  game!: AnyGame;
  /** The latest run of each tick. */
  readonly moments: Map<number, Moment> = new Map();
  /** Called when a state has been put back. */
  onRestore: (() => void) | undefined;
  /** The first thing that a hook threw. */
  private thrown: { hook: string; cause: unknown } | undefined;
  /** For each tick in which the game read its surroundings, the first such call. */
  private readonly uses = new Map<number, { source: string; hook: string }>();
  private readonly ambient: Ambient;
  private hook = 'create_game';
  /** The one that is being run, or else the last. */
  private tick = 0;
  private isInTick = false;
  private events: string[] = [];

  private constructor(name: string, leaning: Leaning, seed: number) {
    this.name = name;
    this.ambient = new Ambient(leaning, seed, (source) => {
      if (!this.uses.has(this.tick)) this.uses.set(this.tick, { source, hook: this.hook });
    });
  }

  static async create(
    createGame: CreateGame<GameEvent>,
    name: string,
    leaning: Leaning,
    seed: number,
  ): Promise<Machine> {
    const machine = new Machine(name, leaning, seed);
    const original = await createWithin(machine.ambient, createGame);
    machine.original = original;
    machine.game = machine.watch(original);
    machine.tick = original.world.tick;
    return machine;
  }

  get hasThrown(): boolean {
    return this.thrown !== undefined;
  }

  /** The state now. */
  capture(players: readonly Player[] = []): Moment {
    const { world } = this.original;
    const game = checkBytes(this.game.save?.(), "What the game's save returns");
    const characters = new Map(players.map(({ id, character }) => [id, character]));
    return { tick: world.tick, world: world.save(), game: new Uint8Array(game), characters, events: [] };
  }

  /** Throws if this machine has left a tick otherwise than `other` did. */
  compare(check: Check, moment: Moment, other: Machine, what = `${this.name} differs from ${other.name}`): void {
    const { tick } = moment;
    const expected = other.moments.get(tick);
    const parting = expected && compareMoments(moment, expected);
    if (parting) throw new Fault(check, tick, what, { parting, advice: this.advise(check, tick, other) });
  }

  /** Runs the caller's code that may only read the game. */
  read<Result>(check: Check, name: string, call: () => Result): Result {
    const before = this.capture();
    const { tick } = before;
    let result: Result;
    try {
      result = call();
    } catch (cause) {
      throw new Fault(check, tick, `${name} threw ${quote(cause)}`, { cause });
    }
    if (isPromise(result)) throw new SurefootError('wrong_type', `${name} returned a promise, but a tick cannot wait.`);
    this.expectUnchanged(
      check,
      name,
      before,
      'Only the hooks of a tick may change it, since only they run alike on every machine.',
    );
    return result;
  }

  /** For an error that has come out of a host, a client or a replay that runs this copy. */
  blame(check: Check, error: unknown, other?: Machine): Fault {
    if (error instanceof Fault) return error;
    const { hook, cause } = this.thrown ?? { cause: Object(error).cause ?? error };
    const what = `${hook ? `the game's ${hook}` : 'the match'} threw on ${this.name}: ${quote(cause)}`;
    const advice = other ? this.advise(check, this.tick, other) : HOOK_ADVICE[hook ?? ''];
    return new Fault(check, this.tick, what, { cause, advice });
  }

  private expectUnchanged(check: Check, name: string, before: Moment, advice?: string): void {
    const parting = compareMoments(this.capture(), before);
    if (parting) throw new Fault(check, before.tick, `${name} changed the game on ${this.name}`, { parting, advice });
  }

  private advise(check: Check, tick: number, other: Machine): string | undefined {
    const uses = [...this.uses, ...other.uses].filter(([at]) => at <= tick).sort(([a], [b]) => b - a);
    if (uses.length === 0 || check === 'input_order') return CAUSES[check];
    const [[at, { source, hook }]] = uses;
    const found = `The game's ${hook} called ${source}, which differs between machines. ${cureFor(source)}`;
    // What it read earlier may have been harmless.
    return at === tick ? found : `${CAUSES[check]}\n${found}`;
  }

  private call(name: string, hook: Hook | undefined, given: unknown[]): unknown {
    const { original, ambient } = this;
    if (!this.isInTick && TICK_HOOKS.includes(name)) [this.isInTick, this.tick] = [true, original.world.tick + 1];
    if (!hook) return undefined;
    this.hook = name;
    ambient.seconds = this.tick / original.world.tick_rate;
    const watched = given.map((item) => (typeof item === 'function' ? this.noting(item as Hook) : item));
    try {
      const result = ambient.run(() => hook.apply(original, watched));
      if (!isPromise(result)) return result;
      result.then(undefined, () => {});
      throw new SurefootError('wrong_type', 'It returned a promise, but a tick cannot wait.');
    } catch (cause) {
      this.thrown ??= { hook: name, cause };
      throw cause;
    }
  }

  private noting(emit: Hook): Hook {
    return (event) => {
      emit(event);
      this.events.push(JSON.stringify(event));
    };
  }

  private watch(original: AnyGame): AnyGame {
    const members = original as unknown as Record<string, Hook | undefined>;
    const call = (name: string, ...given: unknown[]): unknown => this.call(name, members[name], given);
    const wrapped = GAME_MEMBERS.map((name) => [
      name,
      typeof members[name] === 'function' ? (...given: unknown[]) => call(name, ...given) : members[name],
    ]);
    return {
      ...(Object.fromEntries(wrapped) as AnyGame),
      dispose: undefined,
      check_input:
        original.check_input &&
        ((input) => {
          const before = this.capture();
          const verdict = call('check_input', input) as boolean;
          this.expectUnchanged('input_order', 'check_input', before, CAUSES.input_order);
          return verdict;
        }),
      before_step: (...given) => call('before_step', ...given),
      after_step: (events, players, emit) => {
        call('after_step', events, players, emit);
        this.moments.set(this.tick, { ...this.capture(players), events: this.events });
        [this.isInTick, this.events] = [false, []];
      },
      save: () => (original.save ? (call('save') as Uint8Array) : NO_BYTES),
      restore: (bytes) => {
        this.tick = original.world.tick;
        call('restore', bytes);
        this.onRestore?.();
      },
    };
  }
}

/** Those that a tick may start with. */
const TICK_HOOKS: readonly string[] = ['spawn', 'despawn', 'on_command', 'steer', 'before_step'];
