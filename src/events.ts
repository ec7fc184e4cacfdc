import { readLong } from './core/fixed.js';
import type { Link } from './core/link.js';
import { EventKind, EventRecordLayout, Limit as Limits, METRE } from './generated/layout.js';
import type { Limit, WorldEvent } from './types.js';

const LIMIT_NAMES: Readonly<Record<number, Limit>> = {
  [Limits.Substeps]: 'substeps',
  [Limits.Rounds]: 'rounds',
  [Limits.Pieces]: 'pieces',
  [Limits.Holds]: 'holds',
  [Limits.Coordinates]: 'coordinates',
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
      return { type: 'overlap', tick, character, body, depth: value / METRE };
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
  for (let index = 0; index < count; index++)
    events.push(readEvent(link, start + index * EventRecordLayout.BYTES, tick));
  return events;
}
