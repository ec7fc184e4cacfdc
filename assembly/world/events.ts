import { Character, Limit } from '../character/character';
import { Block, element } from '../math/storage';

export enum EventKind {
  Jumped,
  LeftGround,
  Landed,
  Crush,
  Overlap,
  LimitReached,
}

@unmanaged
export class EventRecord {
  kind: EventKind;
  /** Ids, or zero for none. */
  character: u32;
  body: u32;
  /** A `Limit`, or how many bodies a crush names. */
  detail: u32;
  /** A speed, a depth, or the address of a crush's ids. */
  value: i64;
}

/** Overlap, crush, a jump, a limit, and a change of ground at each of the four places that announce one. */
const MAX_CHARACTER_EVENTS = 8;

export const events = Block.reserve();
export let eventCount = 0;

export function makeRoomForEvents(characterCount: i32, bodyCount: i32): void {
  events.ensure(<usize>(characterCount * MAX_CHARACTER_EVENTS + bodyCount) * offsetof<EventRecord>());
}

export function clearEvents(): void {
  eventCount = 0;
}

export function emit(kind: EventKind, character: u32, body: u32, detail: u32 = 0, value: i64 = 0): void {
  const event = element<EventRecord>(events.start, eventCount++);
  event.kind = kind;
  event.character = character;
  event.body = body;
  event.detail = detail;
  event.value = value;
}

/** Tells of a change between ground and air since the last one told. */
export function announceGround(character: Character): void {
  const last = character.announcedGroundId;
  const now = character.isGrounded ? character.groundId : 0;
  if (last === now) return;
  if (last === 0) emit(EventKind.Landed, character.id, now, 0, character.landingSpeed);
  else if (now === 0) emit(EventKind.LeftGround, character.id, last);
  character.announcedGroundId = now;
}

/** Tells of, and forgets, what went wrong before the character's own move. */
export function announceTrouble(character: Character): void {
  if (character.overlapId) {
    emit(EventKind.Overlap, character.id, character.overlapId, 0, character.overlapDepth);
    character.overlapId = 0;
  }
  if (character.crusherCount) {
    emit(EventKind.Crush, character.id, character.closerId, character.crusherCount, <i64>character.crushers);
    character.crusherCount = 0;
    character.closerId = 0;
  }
}

export function announceLimit(character: Character): void {
  if (character.limit === Limit.None) return;
  emit(EventKind.LimitReached, character.id, 0, character.limit);
  character.limit = Limit.None;
}
