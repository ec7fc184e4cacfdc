import { sortRecords } from '../base/sort';
import { element } from '../base/storage';
import { ShapeKind, ShapeSource } from '../collision/shape';
import { checkSource, MALFORMED_SOURCE, ROTATION_SLACK } from '../collision/source';
import { isWithin, ONE } from '../math/fixed';
import { MAX_COORDINATE, MAX_EXTENT } from '../math/limits';
import { EventKind, EventRecord, eventCount, events } from '../world/events';
import { Found, MAX_CAST_DISTANCE, MAX_IGNORED, Query, queryRecord } from '../world/queries';

// What a host asks is checked, and what it is told comes in one order, whichever host it is.

/** While events are sorted, each has its place above its kind, so that one character's keep their order. */
const EVENT_KIND_BITS = 5;

function eventAt(index: i32): EventRecord {
  return element<EventRecord>(events.start, index);
}

/** Those of no character come first, and then each character's by id, as they happened. A crush's ids rise. */
export function sortEvents(): void {
  if (EventKind.PropExit >> EVENT_KIND_BITS) ERROR('The kinds of event need more bits.');
  if (offsetof<EventRecord>('character') !== offsetof<EventRecord>('kind') + 4) ERROR('The two must make one key.');
  let isSorted = true;
  for (let index = 0; index < eventCount; index++) {
    const event = eventAt(index);
    if (event.kind === EventKind.Crush) sortRecords(<usize>event.value, event.detail, 4);
    if (index > 0 && event.character < eventAt(index - 1).character) isSorted = false;
  }
  if (isSorted) return;
  for (let index = 0; index < eventCount; index++) eventAt(index).kind |= index << EVENT_KIND_BITS;
  sortRecords(events.start, eventCount, offsetof<EventRecord>(), offsetof<EventRecord>('kind'));
  for (let index = 0; index < eventCount; index++) eventAt(index).kind &= (1 << EVENT_KIND_BITS) - 1;
}

/** Bodies come before characters, and each in order of id. Returns the count. */
export function sortFound(count: i32): i32 {
  sortRecords(queryRecord().foundStart, count, offsetof<Found>());
  return count;
}

/** Unlike a body's, a query's capsule may have no radius. */
function isValidQueryShape(source: ShapeSource, bytes: usize): bool {
  if (bytes < offsetof<ShapeSource>() || <u64>source.kind > <u64>ShapeKind.Hull) return false;
  if (source.kind !== ShapeKind.Capsule)
    return checkSource(source, changetype<usize>(source) + bytes) !== MALFORMED_SOURCE;
  return source.second === 0 && isWithin(source.first, 0, MAX_EXTENT) && isWithin(source.third, 0, MAX_EXTENT);
}

/** With no `shapeBytes`, the query is of its own sphere or capsule. */
export function isValidQuery(query: Query, isCast: bool, source: ShapeSource, shapeBytes: usize): bool {
  return (
    query.origin.isWithin(MAX_COORDINATE) &&
    query.rotation.isNearUnit(ROTATION_SLACK) &&
    isWithin(query.ignoredCount, 0, MAX_IGNORED) &&
    (shapeBytes
      ? isValidQueryShape(source, shapeBytes)
      : isWithin(query.radius, 0, MAX_EXTENT) && isWithin(query.halfHeight, 0, MAX_EXTENT)) &&
    (!isCast ||
      (query.direction.isWithin(ONE) && !query.direction.isZero() && isWithin(query.length, 0, MAX_CAST_DISTANCE)))
  );
}
