import { areBytesEqual, NO_BYTES } from '../../bytes/bytes.js';
import { ByteWriter } from '../../bytes/writer.js';
import { SurefootError } from '../../error.js';
import { describe, printable, wrongType } from '../../host/encoding/values.js';
import type { Cursor, MatchFile } from '../../replay/match/file.js';
import type { Change } from '../../replay/match/ticks.js';
import type { ReplayMismatch } from '../../replay/types.js';
import { callSafely, reportTo } from '../callbacks.js';
import { ChangeKind, NO_PLAYER, writeChange } from '../changes.js';
import { causedBy } from '../closing.js';
import { isSilenced } from '../input.js';
import { Simulation } from '../simulation.js';
import type { State } from '../state.js';
import type { GameEvent, MatchEvent } from '../types.js';
import { termsOf } from './recorder.js';
import type { CreateGame } from './types.js';

/** Letters of a game's error, which may quote a stranger's bytes. */
const MOST_QUOTED = 300;
const TERM_NAMES = {
  version: 'version',
  tickRate: 'tick_rate',
  inputBytes: 'input_bytes',
  buttons: 'buttons',
} as const;

/** A point in a run that it can go back to. Its state is one that the game's own code has led to. */
export interface Checkpoint {
  readonly position: number;
  readonly state: State;
  readonly cursor: Cursor;
}

const formatHash = (hash: number): string => hash.toString(16).padStart(8, '0');

function checkTerms<Own extends GameEvent>(simulation: Simulation<Own>, { terms }: MatchFile): void {
  const own = termsOf(simulation);
  for (const key of Object.keys(TERM_NAMES) as (keyof typeof TERM_NAMES)[]) {
    if (JSON.stringify(terms[key]) === JSON.stringify(own[key])) continue;
    const [theirs, ours] = [terms[key], own[key]].map((term) =>
      Array.isArray(term) ? `[${term.map(describe).join(', ')}]` : describe(term),
    );
    throw new SurefootError(
      'game_differs',
      `The match replay has the ${TERM_NAMES[key]} ${theirs}, and the game ${ours}.`,
    );
  }
}

/** An honest host records no tick in which its game throws, so the file is at fault, or the game is not the same. */
function gameFailed(tick: number, cause: unknown): SurefootError {
  const text = cause instanceof Error ? `'${printable(String(cause.message).slice(0, MOST_QUOTED))}'` : describe(cause);
  return causedBy(cause, 'game_failed', `The game threw ${text} at tick ${tick} of the match replay.`);
}

/** A match replay, played by a game of the caller's. */
export class Run<Own extends GameEvent> {
  readonly simulation: Simulation<Own>;
  position = 0;
  /** After `position` ticks. */
  private state: State;
  /** What the file says that its hash is. */
  private expected: number;
  private cursor: Cursor;
  /** The states that checkpoints hold, whose bytes must not be written over. */
  private readonly kept = new WeakSet<State>();
  private readonly changes = new ByteWriter();

  private constructor(simulation: Simulation<Own>, file: MatchFile) {
    checkTerms(simulation, file);
    this.simulation = simulation;
    this.state = simulation.save();
    this.expected = file.terms.startHash;
    this.cursor = file.cursor();
    // A verdict of false would blame the player. A world that was put back to its start is as good as new.
    if (this.mismatch && simulation.isReused && simulation.tick !== file.terms.startTick) {
      const found = `create_game gave a world that has been played already, up to tick ${simulation.tick}`;
      throw new SurefootError('invalid_value', `${found}. It must make a new game on each call.`);
    }
    if (!this.mismatch && simulation.tick !== file.terms.startTick) {
      const found = `The match replay starts at tick ${file.terms.startTick}, and the game at ${simulation.tick}.`;
      throw new SurefootError('game_differs', found);
    }
  }

  static async open<Own extends GameEvent>(file: MatchFile, createGame: CreateGame<Own>): Promise<Run<Own>> {
    const simulation = new Simulation(await createGame(), reportTo(undefined));
    try {
      return new Run(simulation, file);
    } catch (error) {
      dispose(simulation);
      throw error;
    }
  }

  /** How the last state differs from the record, if it does. */
  get mismatch(): ReplayMismatch | undefined {
    const { tick, hash } = this.state;
    return hash === this.expected ? undefined : { tick, expected: formatHash(this.expected), actual: formatHash(hash) };
  }

  /** Whether the game is still as the record has it, which it is not once the caller has changed it. */
  get isTrue(): boolean {
    const { simulation } = this;
    const state = simulation.save();
    simulation.recycle(state);
    return state.hash === this.expected;
  }

  /** There must be a tick left. If it throws, only `restore` can follow. */
  step(): MatchEvent<Own>[] {
    const { simulation, changes } = this;
    changes.length = 0;
    this.expected = this.cursor.next(this.addChange);
    this.position++;
    if (!this.kept.has(this.state)) simulation.recycle(this.state);
    try {
      const events = simulation.step(changes.bytes);
      this.state = simulation.save();
      return events;
    } catch (cause) {
      throw gameFailed(simulation.tick, cause);
    }
  }

  checkpoint(): Checkpoint {
    this.kept.add(this.state);
    return { position: this.position, state: this.state, cursor: this.cursor.copy() };
  }

  restore({ position, state, cursor }: Checkpoint): void {
    this.simulation.restore(state);
    [this.position, this.state, this.expected, this.cursor] = [position, state, state.hash, cursor.copy()];
  }

  private readonly addChange = (change: Change): void => {
    const { changes } = this;
    if (change.kind === 'join') writeChange(changes, change.player, ChangeKind.Join, change.data);
    else if (change.kind === 'leave') writeChange(changes, change.player, ChangeKind.Leave, NO_BYTES);
    else if (change.kind === 'command') writeChange(changes, NO_PLAYER, ChangeKind.Command, change.data);
    else {
      const record = this.simulation.format.fromControls(change.controls);
      this.checkInput(record, change.player);
      writeChange(changes, change.player, ChangeKind.Input, record);
    }
  };

  /** A host makes two inputs itself, and asks about neither: that of a new player, and that of a silent one. */
  private checkInput(record: Uint8Array, player: number): void {
    const { simulation } = this;
    const tick = simulation.tick + 1;
    if (isSilenced(record) || areBytesEqual(record, simulation.format.rest)) return;
    try {
      if (simulation.accepts(record)) return;
    } catch (cause) {
      throw gameFailed(tick, cause);
    }
    throw new SurefootError(
      'not_an_input',
      `The game's check_input refuses the input of player ${player} at tick ${tick}.`,
    );
  }
}

export function checkCreateGame(value: unknown): void {
  if (typeof value !== 'function') throw wrongType('create_game', 'a function that makes a new game object', value);
}

/** What it throws is no part of a verdict. */
export function dispose<Own extends GameEvent>({ game, report }: Simulation<Own>): void {
  callSafely(() => game.dispose?.(), report);
}
