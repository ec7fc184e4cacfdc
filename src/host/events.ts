import { EventKind, EventRecordLayout, Limit as Limits, METRE } from '../generated/layout.js';
import type { Limit, WorldEvent } from '../types.js';
import { readLong } from './fixed.js';
import type { Link } from './link.js';

const LIMIT_NAMES: Readonly<Record<number, Limit>> = {
  [Limits.Substeps]: 'substeps',
  [Limits.Rounds]: 'rounds',
  [Limits.Pieces]: 'pieces',
  [Limits.Holds]: 'holds',
  [Limits.Coordinates]: 'coordinates',
  [Limits.Triggers]: 'triggers',
  [Limits.Crowd]: 'crowd',
};

function readEvent(link: Link, record: number, tick: number): WorldEvent {
  const character = link.field(record, EventRecordLayout.character);
  const body = link.field(record, EventRecordLayout.body);
  const detail = link.field(record, EventRecordLayout.detail);
  const value = readLong(link.words, (record + EventRecordLayout.value) >>> 2);
  switch (link.field(record, EventRecordLayout.kind)) {
    case EventKind.Jumped:
      return body === 0 ? { type: 'jumped', tick, character } : { type: 'jumped', tick, character, body };
    case EventKind.LeftGround:
      return { type: 'left_ground', tick, character, body };
    case EventKind.Landed:
      return { type: 'landed', tick, character, body, speed: value / METRE };
    case EventKind.Crush: {
      const bodies = Array.from({ length: detail }, (_, index) => link.field(value, 4 * index));
      return { type: 'crush', tick, character, body, bodies: bodies.sort((a, b) => a - b) };
    }
    case EventKind.Overlap:
      return { type: 'overlap', tick, character, ...(body === 0 ? { other: detail } : { body }), depth: value / METRE };
    case EventKind.CrushWarning:
      return { type: 'crush_warning', tick, character, body, ticks: detail };
    case EventKind.Damage: {
      const health = readLong(link.words, (record + EventRecordLayout.health) >>> 2) / METRE;
      return { type: 'damage', tick, character, body, amount: value / METRE, health };
    }
    case EventKind.Killed:
      return body === 0 ? { type: 'killed', tick, character } : { type: 'killed', tick, character, body };
    case EventKind.LiftStarted:
      return { type: 'lift_started', tick, body };
    case EventKind.LiftArrived:
      return { type: 'lift_arrived', tick, body };
    case EventKind.TriggerEnter:
      return { type: 'trigger_enter', tick, character, body };
    case EventKind.TriggerExit:
      return { type: 'trigger_exit', tick, character, body };
    default:
      return { type: 'limit_reached', tick, ...(body === 0 ? { character } : { body }), limit: LIMIT_NAMES[detail] };
  }
}

/** The events of the step that has just run. */
export function readEvents(link: Link, count: number): WorldEvent[] {
  const events: WorldEvent[] = [];
  if (count === 0) return events;
  const start = link.core.eventsAddress() >>> 0;
  const { tick } = link;
  let isSorted = true;
  for (let index = 0, last = 0; index < count; index++) {
    const record = start + index * EventRecordLayout.BYTES;
    const character = link.field(record, EventRecordLayout.character);
    isSorted &&= character >= last;
    last = character;
    events.push(readEvent(link, record, tick));
  }
  // The sort is stable, so each character's events stay in the order they happened.
  return isSorted ? events : events.sort((a, b) => (a.character ?? 0) - (b.character ?? 0));
}
