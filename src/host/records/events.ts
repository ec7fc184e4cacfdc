import { EventKind, EventRecordLayout, HitPlaceLayout, Limit as Limits, METRE, ONE } from '../../generated/layout.js';
import type { Limit, Vector, WorldEvent } from '../../types.js';
import { readLong } from '../fixed.js';
import type { EventLayout } from '../past-rules.js';
import { MODE_NAMES } from './character.js';

/** A core, today's or a past one, whose step has just run. Kinds of event keep their numbers in every release. */
interface EventSource {
  readonly core: { eventsAddress(): number };
  readonly words: Int32Array;
  readonly tick: number;
  /** No past core gives an event that has a vector. */
  readonly isYUp?: boolean;
  field(address: number, offset: number): number;
}

const LIMIT_NAMES: Readonly<Record<number, Limit>> = {
  [Limits.Substeps]: 'substeps',
  [Limits.Rounds]: 'rounds',
  [Limits.Pieces]: 'pieces',
  [Limits.Holds]: 'holds',
  [Limits.Coordinates]: 'coordinates',
  [Limits.Triggers]: 'triggers',
  [Limits.Crowd]: 'crowd',
  [Limits.Work]: 'work',
  [Limits.Contacts]: 'contacts',
};

function withHead<Event extends WorldEvent>(event: Event, other: number): Event {
  return other === 0 ? event : { ...event, other };
}

function readVector({ words, isYUp }: EventSource, address: number, unit: number): Vector {
  const [x, y, z] = [0, 8, 16].map((offset) => readLong(words, (address + offset) >>> 2) / unit);
  return isYUp ? { x, y: z, z: 0 - y } : { x, y, z };
}

function readEvent(source: EventSource, layout: EventLayout, record: number, tick: number): WorldEvent {
  const character = source.field(record, layout.character);
  const body = source.field(record, layout.body);
  const detail = source.field(record, layout.detail);
  const value = readLong(source.words, (record + layout.value) >>> 2);
  const kind = source.field(record, layout.kind);
  switch (kind) {
    case EventKind.Jumped:
      if (detail !== 0) return { type: 'jumped', tick, character, other: detail };
      return body === 0 ? { type: 'jumped', tick, character } : { type: 'jumped', tick, character, body };
    case EventKind.LeftGround:
      return withHead({ type: 'left_ground', tick, character, body }, detail);
    case EventKind.Landed:
      return withHead({ type: 'landed', tick, character, body, speed: value / METRE }, detail);
    case EventKind.PropHit:
    case EventKind.Hit: {
      const place = readLong(source.words, (record + layout.health) >>> 2);
      const point = readVector(source, place + HitPlaceLayout.pointX, METRE);
      const normal = readVector(source, place + HitPlaceLayout.normalX, ONE);
      return {
        type: 'hit',
        tick,
        character,
        ...(kind === EventKind.PropHit && { prop: detail }),
        ...(body === 0 ? { other: detail } : { body }),
        point,
        normal,
        speed: value / METRE,
      };
    }
    case EventKind.Crush: {
      const bodies = Array.from({ length: detail }, (_, index) => source.field(value, 4 * index));
      return { type: 'crush', tick, character, body, bodies };
    }
    case EventKind.Overlap:
      return { type: 'overlap', tick, character, ...(body === 0 ? { other: detail } : { body }), depth: value / METRE };
    case EventKind.CrushWarning:
      return { type: 'crush_warning', tick, character, body, ticks: detail };
    case EventKind.Damage: {
      const health = readLong(source.words, (record + layout.health) >>> 2) / METRE;
      return { type: 'damage', tick, character, body, amount: value / METRE, health };
    }
    case EventKind.Killed:
      return body === 0 ? { type: 'killed', tick, character } : { type: 'killed', tick, character, body };
    case EventKind.ModeChanged: {
      const modes = { mode: MODE_NAMES[detail], previous: MODE_NAMES[value] };
      return { type: 'mode_changed', tick, character, ...modes, ...(body !== 0 && { body }) };
    }
    case EventKind.LiftStarted:
      return { type: 'lift_started', tick, body };
    case EventKind.LiftArrived:
      return { type: 'lift_arrived', tick, body };
    case EventKind.TriggerEnter:
      return { type: 'trigger_enter', tick, character, body };
    case EventKind.TriggerExit:
      return { type: 'trigger_exit', tick, character, body };
    case EventKind.PropEnter:
      return { type: 'trigger_enter', tick, character, prop: detail, body };
    case EventKind.PropExit:
      return { type: 'trigger_exit', tick, character, prop: detail, body };
    default:
      return { type: 'limit_reached', tick, ...(body === 0 ? { character } : { body }), limit: LIMIT_NAMES[detail] };
  }
}

export function readEvents(source: EventSource, count: number, layout: EventLayout = EventRecordLayout): WorldEvent[] {
  const events: WorldEvent[] = [];
  if (count === 0) return events;
  const start = source.core.eventsAddress() >>> 0;
  const { tick } = source;
  for (let index = 0; index < count; index++)
    events.push(readEvent(source, layout, start + index * layout.BYTES, tick));
  return events;
}
