import {
  BodyLayout,
  CHARACTER_EXTRAS,
  CHARACTER_RARE,
  CharacterFlag,
  CharacterLayout,
  ContactLayout,
  ExtrasLayout,
  MAX_THREATS,
  METRE,
  Mode,
  ONE,
  RareStateLayout,
  Reading,
  Stance,
  ThreatLayout,
} from '../../generated/layout.js';
import type { Contact, GroundState, MovementMode, RenderPose, Rotation, Vector } from '../../types.js';
import { giveRotation, giveVector } from '../encoding/vectors.js';
import { readLong, toRadians } from '../fixed.js';
import type { Link } from '../link.js';
import { checkAlpha, givePose } from './render-pose.js';

// A `record` is a character's address in the core, with every command applied. Answers are in the user's units and axes.

/** A character's size now, crouched or not, in metres. */
export interface Capsule {
  readonly radius: number;
  readonly halfHeight: number;
}

/** The fourth part of an answer, in 32-bit words. */
const GAP_WORD = 6;

function lengthAt(link: Link, record: number, offset: number): number {
  return readLong(link.words, (record + offset) >>> 2) / METRE;
}

function hasFlag(link: Link, record: number, flag: number): boolean {
  return (link.field(record, CharacterLayout.flags) & flag) !== 0;
}

export function isAlive(link: Link, record: number): boolean {
  return !hasFlag(link, record, CharacterFlag.Dead);
}

export function isCrouching(link: Link, record: number): boolean {
  return hasFlag(link, record, CharacterFlag.Crouching);
}

export function hasLocalGravity(link: Link, record: number): boolean {
  return hasFlag(link, record, CharacterFlag.LocalGravity);
}

/** The ids of the bodies whose crush warnings have not lapsed, in rising order. */
export function warningsOf(link: Link, record: number): number[] {
  const threats = record + CHARACTER_EXTRAS + ExtrasLayout.BYTES;
  const idAt = (_: unknown, index: number): number =>
    link.field(threats + index * ThreatLayout.BYTES, ThreatLayout.bodyId);
  const ids = hasFlag(link, record, CharacterFlag.Threatened) ? Array.from({ length: MAX_THREATS }, idAt) : [];
  return ids.filter((id) => id !== 0).sort((first, second) => first - second);
}

/** Of the character whose head it stands on, or zero. */
export function bearerIdOf(link: Link, record: number): number {
  return link.field(record + CHARACTER_RARE, RareStateLayout.bearerId);
}

/** Of its seat, ladder or water, or zero. */
export function mountIdOf(link: Link, record: number): number {
  return link.field(record + CHARACTER_RARE, RareStateLayout.mountId);
}

export function isGrounded(link: Link, record: number): boolean {
  return link.field(record, CharacterLayout.stance) >= Stance.Ground || bearerIdOf(link, record) !== 0;
}

export const MODE_NAMES: Readonly<Record<number, MovementMode>> = {
  [Mode.Walk]: 'walk',
  [Mode.Fly]: 'fly',
  [Mode.Custom]: 'custom',
  [Mode.Attached]: 'attached',
  [Mode.Swim]: 'swim',
  [Mode.Climb]: 'climb',
};

export function modeOf(link: Link, record: number): MovementMode {
  return MODE_NAMES[link.field(record, CHARACTER_RARE + RareStateLayout.mode) & 0xff];
}

export function groundStateOf(link: Link, record: number): GroundState {
  if (isGrounded(link, record)) return 'ground';
  return link.field(record, CharacterLayout.stance) === Stance.Steep ? 'steep' : 'air';
}

/** Zero in the air, and on a head. */
export function groundIdOf(link: Link, record: number): number {
  return bearerIdOf(link, record) === 0 ? link.field(record, CharacterLayout.groundId) : 0;
}

/** Zero with no reference frame. */
export function frameIdOf(link: Link, record: number): number {
  return link.field(record, CharacterLayout.frameId);
}

/** Of the body in whose space its position is kept, or zero. */
export function carrierIdOf(link: Link, record: number): number {
  const carrier = link.field(record, CharacterLayout.carrier);
  return carrier === 0 ? 0 : link.field(carrier, BodyLayout.id);
}

export function facingOf(link: Link, record: number): number {
  return toRadians(link.field(record, CharacterLayout.facing) | 0);
}

export function healthOf(link: Link, record: number): number {
  return lengthAt(link, record, CharacterLayout.health);
}

export function gravityOf(link: Link, record: number): number {
  return lengthAt(link, record, CharacterLayout.gravity);
}

export function capsuleOf(link: Link, record: number): Capsule {
  return {
    radius: lengthAt(link, record, CharacterLayout.radius),
    halfHeight: lengthAt(link, record, CharacterLayout.halfHeight),
  };
}

export function hasCapsule(link: Link, record: number, { radius, halfHeight }: Capsule): boolean {
  return (
    radius === lengthAt(link, record, CharacterLayout.radius) &&
    halfHeight === lengthAt(link, record, CharacterLayout.halfHeight)
  );
}

/** One of the core's `Reading`s. `unit` is what stands for 1 in it. */
export function readVector<Out extends Vector>(
  link: Link,
  record: number,
  reading: number,
  unit: number,
  out: Out | undefined,
): Out {
  link.core.read(record, reading);
  return giveVector(out, link.words, link.answer, unit, link.isYUp);
}

export function rotationOf<Out extends Rotation>(link: Link, record: number, out: Out | undefined): Out {
  link.core.read(record, Reading.Rotation);
  return giveRotation(out, link.words, link.answer, link.isYUp);
}

export function renderPoseOf<Out extends RenderPose>(
  link: Link,
  record: number,
  alpha: number,
  out: Out | undefined,
): Out {
  link.core.characterRenderPose(record, checkAlpha(alpha));
  return givePose(out, link, link.isYUp);
}

function bodyIdOf(link: Link, contact: number): number {
  return link.field(link.field(contact, ContactLayout.body), BodyLayout.id);
}

export type BodyContact = Contact & { body: number };

function compareContacts(a: BodyContact, b: BodyContact): number {
  const byPoint = a.point.x - b.point.x || a.point.y - b.point.y || a.point.z - b.point.z;
  return a.body - b.body || a.distance - b.distance || byPoint;
}

/** In order of body id and distance. */
export function bodyContactsOf(link: Link, record: number): BodyContact[] {
  const contacts = Array.from({ length: link.core.countContacts(record) }, (_, index): BodyContact => {
    link.core.contact(record, index, 1);
    const point = giveVector<Vector>(undefined, link.words, link.answer, METRE, link.isYUp);
    const contact = link.core.contact(record, index, 0);
    return {
      body: bodyIdOf(link, contact),
      point,
      normal: giveVector<Vector>(undefined, link.words, link.answer, ONE, link.isYUp),
      distance: lengthAt(link, contact, ContactLayout.gap),
    };
  });
  return contacts.sort(compareContacts);
}

/** In order of id. */
export function characterContactsOf(link: Link, record: number): Contact[] {
  const contacts = Array.from({ length: link.core.countTouched(record) }, (_, index) => {
    link.core.touch(record, index, 1);
    const point = giveVector<Vector>(undefined, link.words, link.answer, METRE, link.isYUp);
    const other = link.core.touch(record, index, 0) >>> 0;
    const normal = giveVector<Vector>(undefined, link.words, link.answer, ONE, link.isYUp);
    return { other, point, normal, distance: readLong(link.words, link.answer + GAP_WORD) / METRE };
  });
  return contacts.sort((a, b) => a.other - b.other);
}

/** Costs a fraction of `bodyContactsOf`, and allocates nothing. */
export function touchesAny(link: Link, record: number, isWanted: (bodyId: number) => boolean): boolean {
  const { core } = link;
  for (let index = core.countContacts(record) - 1; index >= 0; index--)
    if (isWanted(bodyIdOf(link, core.contact(record, index, 0)))) return true;
  return false;
}
