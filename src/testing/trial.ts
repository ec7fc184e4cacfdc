import { SurefootError } from '../error.js';
import { admitMatch } from '../net/replay/admission.js';
import { Run } from '../net/replay/run.js';
import type { GameEvent, MatchEvent } from '../net/types.js';
import type { MatchFile } from '../replay/match/file.js';
import { type Leaning, withAmbients } from './ambient.js';
import { Fault } from './fault.js';
import { type Guest, LocalGuest, RemoteGuest } from './guest.js';
import type { Machine } from './machine.js';
import type { Machines } from './machines.js';
import { playMatch } from './match.js';
import { compareMoments, type Moment } from './moment.js';
import type { Check, CheckOptions, Script, ScriptJoin } from './types.js';
import { Viewer } from './view.js';

export interface Outcome {
  events: MatchEvent<GameEvent>[];
  rolledBack: number;
}

/** Ticks from a spectator's start to its first state, over a perfect link. */
const GREETING_TICKS = 2;
/** Copies of a game that exist at once, with the default number of players. Jolt's heap has room for no more. */
const MOST_COPIES = 6;

/** Plays one script, and throws a `Fault` for the first check that the game fails. The plainer causes come first. */
export class Trial {
  private readonly machines: Machines;
  private readonly script: Script;
  private readonly options: CheckOptions<GameEvent>;
  /** While a failure is shrunk, only its own check is of interest. */
  private readonly only: Check | undefined;
  private host!: Machine;
  private file!: MatchFile;
  /** For each tick, what the view of a client that never predicts has returned. */
  private readonly shown: unknown[] = [];

  constructor(machines: Machines, script: Script, options: CheckOptions<GameEvent>, only?: Check) {
    this.only = only;
    this.machines = machines;
    this.script = script;
    this.options = options;
  }

  async run(): Promise<Outcome> {
    if (this.wants('input_order', 'error')) await this.checkInputOrder();
    const host = await this.machines.add('the host', 'usual');
    const guests = await this.makeGuests(host);
    const { replay, events } = withAmbients(() => playMatch(host, guests, this.script));
    this.machines.dispose();
    this.host = host;
    this.file = admitMatch(replay, {}, true).file;
    if (this.wants('replay', 'invariant', 'effects')) await this.checkReplay();
    if (this.wants('rollback', 'effects')) await this.checkRollback();
    const remotes = guests.filter((guest) => guest instanceof RemoteGuest);
    const [fault] = remotes.flatMap((guest) => guest.fault ?? []).sort((a, b) => a.failure.tick - b.failure.tick);
    if (fault) throw fault;
    return { events, rolledBack: remotes.reduce((sum, { rolledBack }) => sum + rolledBack, 0) };
  }

  private wants(...checks: Check[]): boolean {
    return !this.only || checks.includes(this.only);
  }

  /** Besides the script's own, a spectator comes half way from the last player to the end, and one right after it. */
  private async makeGuests(host: Machine): Promise<Guest[]> {
    const { joins = [], ticks } = this.script;
    const last = Math.max(0, ...joins.map(({ join = 0 }) => join));
    const late = new Set([Math.floor((last + ticks) / 2)]);
    if (joins.filter(({ mode }) => mode !== 'local').length + 3 <= MOST_COPIES) late.add(last + GREETING_TICKS);
    const watching = [...(this.wants('late_join') ? late : [])].map(
      (join): ScriptJoin => ({ mode: 'spectator', join }),
    );
    const guests: Guest[] = [];
    let player = 0;
    for (const [index, plan] of [...joins, ...watching].entries()) {
      const name = plan.mode === 'spectator' ? 'a spectator who joined late' : `the client of player ${++player}`;
      if (plan.mode === 'local') guests.push(new LocalGuest(plan));
      else {
        const machine = await this.machines.add(name, index % 2 ? 'low' : 'high');
        guests.push(new RemoteGuest(plan, machine, host, [this.machines.seed, index]));
      }
    }
    return guests;
  }

  /** With every player local, each input counts from the same tick whichever comes first. */
  private async checkInputOrder(): Promise<void> {
    const players = this.script.joins?.filter(({ mode }) => mode !== 'spectator') ?? [];
    if (players.length < 2) return;
    const play = async (name: string, isReversed: boolean): Promise<Machine> => {
      const machine = await this.machines.add(name, 'usual');
      const guests = players.map((plan) => new LocalGuest(plan));
      withAmbients(() => playMatch(machine, guests, this.script, isReversed));
      this.machines.dispose();
      return machine;
    };
    const [forward, backward] = [
      await play('the host', false),
      await play('a host that gets the inputs in reverse order', true),
    ];
    const partsFromForward = (moment: Moment): unknown =>
      compareMoments(moment, forward.moments.get(moment.tick) as Moment);
    const parted = [...backward.moments.values()].find(partsFromForward);
    if (!parted) return;
    // If the same order gives another run too, the order is not the cause.
    const again = await play('a second host', false);
    for (const moment of again.moments.values()) if (partsFromForward(moment)) return;
    backward.compare('input_order', parted, forward);
  }

  /** Runs the next tick of the match again. */
  private step(check: Check, machine: Machine, run: Run<GameEvent>): MatchEvent<GameEvent>[] {
    const events = run.step();
    machine.compare(check, machine.moments.get(run.simulation.tick) as Moment, this.host);
    machine.moments.clear();
    return events;
  }

  /** Plays the match replay in a new copy of the game. */
  private async replay(
    check: Check,
    name: string,
    leaning: Leaning,
    play: (machine: Machine, run: Run<GameEvent>, viewer: Viewer | undefined) => void,
  ): Promise<void> {
    const { create_view } = this.options;
    const machine = await this.machines.add(name, leaning);
    try {
      withAmbients(() => machine.compare('replay', machine.capture(), this.host, 'two new copies of the game differ'));
      const run = await Run.open(this.file, () => machine.game);
      withAmbients(() => play(machine, run, create_view && new Viewer(machine, create_view)));
    } catch (error) {
      // A misuse of an option is no fault of the game's.
      throw error instanceof SurefootError && error.code === 'wrong_type' && !machine.hasThrown
        ? error
        : machine.blame(check, error, this.host);
    }
  }

  private checkReplay(): Promise<void> {
    const { invariant } = this.options;
    return this.replay('replay', 'the match replay', 'low', (machine, run, viewer) => {
      while (run.position < this.file.length) {
        const events = this.step('replay', machine, run);
        const { seats, tick } = run.simulation;
        const holds =
          invariant && machine.read('invariant', 'the invariant', () => invariant(machine.original, seats, events));
        if (holds === false) throw new Fault('invariant', tick, 'the invariant does not hold');
        viewer?.tell(events);
        this.shown.push(viewer?.shown);
      }
    });
  }

  /**
   * Real clients roll back only where they happen to guess wrong. This one takes back every tick and all its events, so
   * whatever a tick leaves outside the state shows at once. Then it takes back the whole match.
   */
  private checkRollback(): Promise<void> {
    return this.replay('rollback', 'a client that rolls back', 'high', (machine, run, viewer) => {
      const start = run.checkpoint();
      for (let position = 0; position < this.file.length; position++) {
        const before = run.checkpoint();
        const guessed = this.step('rollback', machine, run);
        viewer?.predict(guessed, 0);
        run.restore(before);
        viewer?.cancel(guessed);
        const events = this.step('rollback', machine, run);
        viewer?.predict(events, 1);
        viewer?.confirm(events);
        viewer?.compare(this.shown[position]);
      }
      run.restore(start);
      while (run.position < this.file.length) this.step('rollback', machine, run);
    });
  }
}
