import { Block } from '../base/storage';
import { Character, CharacterFlag, Limit, MAX_CRUSHERS } from '../character/state/character';
import { MAX_THREATS, MAX_TRIGGERS } from '../character/state/extras';
import { givesHits } from '../character/state/impacts';
import { Vector } from '../math/vector';

export enum EventKind {
  Jumped,
  LeftGround,
  Landed,
  Crush,
  Overlap,
  LimitReached,
  CrushWarning,
  Damage,
  Killed,
  LiftStarted,
  LiftArrived,
  TriggerEnter,
  TriggerExit,
  ModeChanged,
  Hit,
  /** These three have no character, and the prop as their detail. */
  PropHit,
  PropEnter,
  PropExit,
}

@unmanaged
export class EventRecord {
  kind: EventKind;
  /** Ids, or zero for none. */
  character: u32;
  body: u32;
  /** A `Limit`, how many bodies a crush names, a count of ticks, a `Mode`, or the id of another character. */
  detail: u32;
  /** A speed, a depth, an amount of damage, the former `Mode`, or the address of a crush's ids. */
  value: i64;
  /** For a hit, the address of its `HitPlace`. */
  health: i64;
}

/** In the world. */
@unmanaged
export class HitPlace {
  pointX: i64;
  pointY: i64;
  pointZ: i64;
  normalX: i64;
  normalY: i64;
  normalZ: i64;
}

/** Four overlaps, a limit, a crush, a jump, a death, a change of mode, and a change of ground at each of the six places that announce one. */
const MAX_PLAIN_EVENTS = 15;
/** Warnings from the forecast, a warning and damage from each closing body, a warning from the killer, and the death. */
const MAX_HARM_EVENTS = MAX_THREATS + 2 * MAX_CRUSHERS + 2;
/** An exit from each trigger that it was in, and both events for as many again. */
const MAX_TRIGGER_EVENTS = 3 * MAX_TRIGGERS;
/** Two limits, and a lift's start and arrival. */
const MAX_BODY_EVENTS = 4;

/** Of one character in one tick. Further hits give no event. */
const MAX_HIT_EVENTS = 8;

/** Of one prop: the hits of one tick, and the triggers that it can be in. */
export const MAX_PROP_HITS: i32 = 4;
export const MAX_PROP_TRIGGERS: i32 = 8;

let hitEvents = 0;
let harmEvents = 0;
let triggerEvents = 0;

/** Only a world that has had such things makes room for their events. */
export function expectEvents(ofHarm: bool, ofTriggers: bool): void {
  if (ofHarm) harmEvents = MAX_HARM_EVENTS;
  if (ofTriggers) triggerEvents = MAX_TRIGGER_EVENTS;
}

/** For a character that has been given its settings. Only a world that has had a `hitSpeed` makes room for hits. */
export function expectHits(character: Character): void {
  if (givesHits(character)) hitEvents = MAX_HIT_EVENTS;
}

const hitPlaces = Block.reserve();
let hitPlaceCount = 0;

export const events = Block.reserve();
export let eventCount = 0;

export function makeRoomForEvents(characterCount: i32, bodyCount: i32, propCount: i32, owedCount: i32): void {
  const count =
    characterCount * (MAX_PLAIN_EVENTS + harmEvents + triggerEvents + hitEvents) + bodyCount * MAX_BODY_EVENTS;
  const ofProps = propCount * (MAX_PROP_HITS + (triggerEvents ? 3 * MAX_PROP_TRIGGERS : 0));
  events.ensure(<usize>(count + ofProps + owedCount) * offsetof<EventRecord>());
  hitPlaces.ensure(<usize>(characterCount * hitEvents + propCount * MAX_PROP_HITS) * offsetof<HitPlace>());
}

export function clearEvents(): void {
  eventCount = 0;
  hitPlaceCount = 0;
}

/** For the props, whose hits are the first of a tick, when they are solved again. */
export function forgetHitPlaces(): void {
  hitPlaceCount = 0;
}

/** For a move that is taken back. */
export function dropEventsFrom(index: i32): void {
  eventCount = index;
}

/** Each character's events come in the order they happened. `sortEvents` sorts the characters. */
export function emit(kind: EventKind, character: u32, body: u32, detail: u32 = 0, value: i64 = 0): EventRecord {
  const event = events.recordAt<EventRecord>(eventCount);
  eventCount++;
  event.kind = kind;
  event.character = character;
  event.body = body;
  event.detail = detail;
  event.value = value;
  return event;
}

/** Tells of a change between ground and air since the last one told. */
export function announceGround(character: Character): void {
  const now = character.isGrounded ? character.groundId : 0;
  if (now !== character.announcedGroundId) announceChange(character, now);
}

/** What `announcedGroundId` holds for a head. It then differs from the ground that is borrowed, so every change is looked at. */
const ON_HEAD: u32 = u32.MAX_VALUE;

/** An event that names what the events so far have had it stand on: a body, or else another character. */
export function announceFooting(kind: EventKind, character: Character, value: i64 = 0): void {
  const ground = character.announcedGroundId;
  const bearer = ground === ON_HEAD ? character.rare.announcedBearerId : 0;
  emit(kind, character.id, bearer ? 0 : ground, bearer, value);
}

function noteFooting(character: Character, ground: u32): void {
  character.announcedGroundId = character.isOnHead ? ON_HEAD : ground;
  const rare = character.rare;
  if (!character.has(CharacterFlag.HasRareState) || rare.announcedBearerId === rare.bearerId) return;
  rare.announcedBearerId = rare.bearerId;
  character.noteRareChange();
}

function announceChange(character: Character, now: u32): void {
  const hasLanded = character.announcedGroundId === 0;
  if (now === 0 && !character.isOnHead) announceFooting(EventKind.LeftGround, character);
  noteFooting(character, now);
  if (hasLanded) announceFooting(EventKind.Landed, character, character.landingSpeed);
}

/** For one who may have come onto a head. One that was put down there has not flown, so it does not land. */
export function announceBearer(character: Character, wasPlaced: bool): void {
  if (!character.isOnHead) return;
  if (wasPlaced) noteFooting(character, 0);
  else announceChange(character, 0);
}

/** Tells of the mode that it ends the tick in, if that is not the last one told. */
export function announceMode(character: Character): void {
  const rare = character.rare;
  if (rare.mode === rare.announcedMode) return;
  emit(EventKind.ModeChanged, character.id, rare.mountId, rare.mode, rare.announcedMode);
  rare.announcedMode = rare.mode;
  character.noteRareChange();
}

/**
 * For a contact that begins, with a body or else with another character. Gives a `hit` if they closed at the character's
 * `hitSpeed` or more. The point and the normal, which is towards the character, are in the world.
 */
export function announceHit(
  character: Character,
  bodyId: u32,
  otherId: u32,
  point: Vector,
  normal: Vector,
  speed: i64,
): void {
  if (!givesHits(character) || speed < character.rare.hitSpeed || <i32>character.hitCount === MAX_HIT_EVENTS) return;
  character.hitCount++;
  emitHit(EventKind.Hit, character.id, bodyId, otherId, point, normal, speed);
}

export function emitHit(
  kind: EventKind,
  character: u32,
  body: u32,
  detail: u32,
  point: Vector,
  normal: Vector,
  speed: i64,
): void {
  const place = hitPlaces.recordAt<HitPlace>(hitPlaceCount++);
  Vector.inside(place, offsetof<HitPlace>('pointX')).copy(point);
  Vector.inside(place, offsetof<HitPlace>('normalX')).copy(normal);
  emit(kind, character, body, detail, speed).health = <i64>changetype<usize>(place);
}

export function announceOverlap(character: Character): void {
  if (character.overlapId === 0) return;
  emit(EventKind.Overlap, character.id, character.overlapId, 0, character.overlapDepth);
  character.overlapId = 0;
}

export function announceLimit(character: Character): void {
  if (character.limit === Limit.None) return;
  emit(EventKind.LimitReached, character.id, 0, character.limit);
  character.limit = Limit.None;
}
