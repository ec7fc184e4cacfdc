import { wrongType } from '../host/encoding/values.js';
import type { ClientAdvance, GameEvent, MatchEvent } from '../net/types.js';
import { findDataDifference } from '../replay/data-difference.js';
import { Fault } from './fault.js';
import type { Machine } from './machine.js';
import { partingOf } from './moment.js';
import type { CheckOptions, View } from './types.js';

type Events = MatchEvent<GameEvent>[];

const ADVICE =
  'Hooks run again after a rollback, and one of `events` may be `cancelled`. Take lasting effects from `confirmed`.';

/** Gives the caller's view of one machine what a client's `advance` would. */
export class Viewer {
  private readonly machine: Machine;
  private readonly view: View<GameEvent>;
  private latest: unknown;

  constructor(machine: Machine, createView: NonNullable<CheckOptions<GameEvent>['create_view']>) {
    this.machine = machine;
    this.view = machine.read('effects', 'create_view', () => createView(machine.original));
    if (typeof this.view !== 'function') throw wrongType('What create_view returns', 'a function', this.view);
  }

  /** A copy of what the view last returned. */
  get shown(): unknown {
    try {
      return structuredClone(this.latest);
    } catch {
      throw wrongType('What the view returns', 'plain data, with no function or view of data in it', this.latest);
    }
  }

  /** A tick that was not predicted. */
  tell(events: Events): void {
    this.advance({ ticks: 1, events: events.map((event) => ({ ...event, status: 'confirmed' })), confirmed: events });
  }

  predict(events: Events, ticks: number): void {
    this.advance({ ticks, events: events.map((event) => ({ ...event, status: 'predicted' })) });
  }

  cancel(events: Events): void {
    this.advance({ cancelled: events, rolled_back: 1 });
  }

  confirm(events: Events): void {
    this.advance({ confirmed: events });
  }

  /** `expected` is what a client that never predicts shows at this tick. */
  compare(expected: unknown): void {
    const found = findDataDifference('game', this.shown, expected);
    if (!found) return;
    const what = 'a client that predicted wrongly shows something else than one that never predicts';
    throw new Fault('effects', this.machine.game.world.tick, what, {
      parting: partingOf('view', found),
      advice: ADVICE,
    });
  }

  private advance(news: Partial<ClientAdvance<GameEvent>>): void {
    const advance = {
      ticks: 0,
      alpha: 1,
      events: [],
      confirmed: [],
      cancelled: [],
      rolled_back: 0,
      resynced: false,
      ...news,
    };
    this.latest = this.machine.read('effects', 'the view', () => this.view(advance));
  }
}
