import type { Character, World, WorldEvent } from 'surefoot';
import type { Client, GameEvent, InputOptions } from 'surefoot/net';
import type { Seat } from './mode.js';

/** A network client, as a pane shows it. */
export class ClientSeat<Own extends GameEvent = never> implements Seat {
  readonly client: Client<Own>;
  alpha = 0;
  events: readonly WorldEvent[] = [];
  facts = (): Record<string, string> => this.networkFacts();
  trouble = (): string | undefined => this.client.interruption?.message;
  private deepestRollback = 0;
  private shownRollback = 0;
  private sinceShown = 0;

  constructor(client: Client<Own>) {
    this.client = client;
  }

  get world(): World {
    return this.client.world;
  }

  get character(): Character | undefined {
    return this.client.character;
  }

  /** Adds to `events`, which its mode empties once a frame. */
  advance(seconds: number, readInput: (tick: number) => InputOptions): void {
    const { alpha, events, rolled_back } = this.client.advance(seconds, (tick) =>
      this.client.set_input(readInput(tick)),
    );
    this.alpha = alpha;
    // The alerts pass over the kinds that they do not know.
    this.events = [...this.events, ...(events as WorldEvent[])];
    this.deepestRollback = Math.max(this.deepestRollback, rolled_back);
    this.sinceShown += seconds;
    // Once a second, since a figure that changes on every frame cannot be read.
    if (this.sinceShown < 1) return;
    [this.shownRollback, this.deepestRollback, this.sinceShown] = [this.deepestRollback, 0, 0];
  }

  networkFacts(): Record<string, string> {
    const { round_trip_seconds, confirmed_tick, confirmed_hash } = this.client;
    return {
      'round trip': `${Math.round(1000 * round_trip_seconds)} ms`,
      'rolled back': `${this.shownRollback} ticks`,
      'confirmed tick': String(confirmed_tick),
      'confirmed hash': confirmed_hash,
    };
  }
}
