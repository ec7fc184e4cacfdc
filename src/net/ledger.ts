import type { ClientAdvance, GameEvent, MatchEvent } from './types.js';

/** Seconds. A rollback that moves an event by no more than this has not made a new one: one landing, one sound. */
const SAME_EVENT_SECONDS = 0.1;
/** A world's event is the same whatever these come to. */
const MEASURES = new Set(['speed', 'depth', 'ticks', 'health', 'bodies', 'point', 'normal']);
const MEASURED = new Set(['landed', 'hit', 'overlap', 'crush_warning', 'damage', 'crush']);

export interface Entry<Own extends GameEvent> {
  readonly key: string;
  /** As it was first told, and as it last happened. */
  readonly told: MatchEvent<Own>;
  event: MatchEvent<Own>;
  /** `undone` is predicted, rolled back, and not seen again so far. */
  standing: 'predicted' | 'confirmed' | 'undone';
}

function keyOf(event: GameEvent): string {
  const isMeasured = MEASURED.has(event.type);
  return JSON.stringify(event, (name, value) =>
    name === 'tick' || (isMeasured && MEASURES.has(name)) ? undefined : value,
  );
}

/** Knows an event again when its tick is run again, so that each is told once. */
export class Ledger<Own extends GameEvent> {
  private readonly reach: number;
  private undone: Entry<Own>[] = [];
  private fresh: Entry<Own>[] = [];
  private confirmed: MatchEvent<Own>[] = [];

  constructor(tickRate: number) {
    this.reach = Math.round(SAME_EVENT_SECONDS * tickRate);
  }

  enter(event: MatchEvent<Own>): Entry<Own> {
    const key = keyOf(event);
    let nearest = -1;
    let least = this.reach + 1;
    for (let index = 0; index < this.undone.length && least > 0; index++) {
      const distance = Math.abs(this.undone[index].event.tick - event.tick);
      if (distance < least && this.undone[index].key === key) [nearest, least] = [index, distance];
    }
    if (nearest >= 0) return Object.assign(this.undone.splice(nearest, 1)[0], { event, standing: 'predicted' });
    const entry: Entry<Own> = { key, told: event, event, standing: 'predicted' };
    this.fresh.push(entry);
    return entry;
  }

  undo(entry: Entry<Own>): void {
    entry.standing = 'undone';
    this.undone.push(entry);
  }

  confirm(entry: Entry<Own>): void {
    entry.standing = 'confirmed';
    this.confirmed.push(entry.event);
  }

  /** For an event of a tick that went wrong. If it has not been told, it never is. */
  retract(entry: Entry<Own>): void {
    const index = this.fresh.indexOf(entry);
    if (index < 0) this.undo(entry);
    else this.fresh.splice(index, 1);
  }

  /** The news since the last call. An undone event is cancelled once no tick after `confirmedTick` could bring it back. */
  take(confirmedTick: number): Pick<ClientAdvance<Own>, 'events' | 'confirmed' | 'cancelled'> {
    const { fresh, confirmed, undone } = this;
    const isLost = ({ event }: Entry<Own>): boolean => event.tick + this.reach <= confirmedTick;
    this.fresh = [];
    this.confirmed = [];
    this.undone = undone.filter((entry) => !isLost(entry));
    return {
      events: fresh.map(({ event, standing }) => ({
        ...event,
        status: standing === 'confirmed' ? 'confirmed' : 'predicted',
      })),
      confirmed,
      cancelled: undone.filter(isLost).map(({ told }) => told),
    };
  }
}
