import { areBytesEqual } from '../bytes/bytes.js';
import type { Frame } from './changes.js';
import { type Entry, Ledger } from './ledger.js';
import { malformed } from './packet.js';
import type { Simulation } from './simulation.js';
import type { ReceivedState, State } from './state.js';
import type { GameEvent } from './types.js';

interface Step<Own extends GameEvent> {
  changes: Uint8Array;
  state: State;
  entries: Entry<Own>[];
}

/** Is told how the world moves in time. */
interface TimeWatcher {
  /** It is about to leave the tick `to` for the tick `from`. */
  onUndo(from: number, to: number): void;
  onTick(tick: number): void;
}

/** A client's run of the game: a confirmed state, and the predicted steps after it. */
export class Timeline<Own extends GameEvent> {
  readonly ledger: Ledger<Own>;
  confirmed: State;
  /** Whether `confirmed` has another hash than the host's. No more is confirmed until a state is loaded. */
  isDesynced = false;
  /** Ticks undone so far. */
  undone = 0;

  private readonly simulation: Simulation<Own>;
  private readonly frames: Map<number, Frame>;
  private readonly watcher: TimeWatcher;
  private predicted: Step<Own>[] = [];

  /** It takes each of `frames` out as it confirms it. */
  constructor(simulation: Simulation<Own>, frames: Map<number, Frame>, watcher: TimeWatcher) {
    this.simulation = simulation;
    this.frames = frames;
    this.watcher = watcher;
    this.ledger = new Ledger(simulation.tickRate);
    this.confirmed = simulation.save();
  }

  load(state: ReceivedState): void {
    this.watcher.onUndo(state.tick, this.simulation.tick);
    this.simulation.restore(state);
    if (this.simulation.game.world.tick !== state.tick)
      throw malformed('a state in it is of another tick than it says');
    this.dropPredictions();
    this.confirmed = this.simulation.save();
    this.isDesynced = false;
    this.watcher.onTick(state.tick);
  }

  /** Runs the host's frames up to the tick `goal`. A step that was predicted right is not run again. */
  confirm(goal: number, isTold = true): void {
    while (!this.isDesynced && this.confirmed.tick < goal) {
      const frame = this.frames.get(this.confirmed.tick + 1);
      if (!frame) return;
      if (this.predicted.length > 0 && !areBytesEqual(this.predicted[0].changes, frame.changes)) this.rollBack();
      const { state, entries } = this.predicted.shift() ?? this.run(frame.changes, isTold);
      this.frames.delete(state.tick);
      this.simulation.recycle(this.confirmed);
      this.confirmed = state;
      this.isDesynced = state.hash !== frame.hash;
      for (const entry of entries) {
        if (this.isDesynced) this.ledger.retract(entry);
        else this.ledger.confirm(entry);
      }
    }
  }

  predict(goal: number, guess: (tick: number) => Uint8Array): void {
    for (let tick = this.simulation.tick + 1; tick <= goal; tick++)
      this.predicted.push(this.run(this.frames.get(tick)?.changes ?? guess(tick)));
  }

  rollBack(): void {
    if (this.predicted.length === 0) return;
    this.watcher.onUndo(this.confirmed.tick, this.simulation.tick);
    this.simulation.restore(this.confirmed);
    this.dropPredictions();
  }

  /** Takes their events back, and leaves the world as it is. */
  dropPredictions(): void {
    for (const { state, entries } of this.predicted) {
      this.simulation.recycle(state);
      for (const entry of entries) this.ledger.undo(entry);
    }
    this.undone += this.predicted.length;
    this.predicted = [];
  }

  private run(changes: Uint8Array, isTold = true): Step<Own> {
    const events = this.simulation.step(changes);
    // The game's `save` may throw, and then the tick has not happened.
    const state = this.simulation.save();
    this.watcher.onTick(state.tick);
    return { changes, state, entries: isTold ? events.map((event) => this.ledger.enter(event)) : [] };
  }
}
