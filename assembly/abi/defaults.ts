import { copyRecord } from '../base/storage';
import { BodySettings } from '../body/body';
import { DEFAULT_POLICIES, DEFAULT_WATER_DRAG, Policies } from '../body/policies';
import { CharacterSettings, RareSettings, setCharacterDefaults, setRareDefaults } from '../character/state/settings';
import { JointKind, JointSettings } from '../dynamics/joint';
import { METRE, ONE } from '../math/fixed';
import { UNLIMITED } from '../math/limits';
import { MAX_CAST_DISTANCE, Query } from '../world/queries';
import {
  BodyCommand,
  CENTER_WORDS,
  CharacterCommand,
  Command,
  CommandKind,
  DynamicMotion,
  JointCommand,
  KIND_BITS,
} from './protocol';

// A host copies one of these, changes what differs, and gets what the facade's call gives with the same options.

export const DEFAULT_TICK_RATE: i32 = 60;
export const DEFAULT_DENSITY: i64 = 500 * METRE;
/** 0.05 a second. */
export const DEFAULT_ANGULAR_DAMPING: i32 = 838_861;
/** Critical damping. */
export const DEFAULT_SPRING_DAMPING: i64 = METRE;

export enum Defaults {
  /** An `AddCharacter` command, with its `RareSettings`. */
  Character,
  /** An `AddBody` command, up to the end of its `Policies`. */
  Body,
  DynamicMotion,
  /** `AddJoint` commands. The first is a hinge, and serves for a slider or a ball too. */
  Joint,
  Rope,
  /** `Query` records. */
  Cast,
  Overlap,
}

const CHARACTER_BYTES = offsetof<CharacterCommand>() + offsetof<CharacterSettings>() + offsetof<RareSettings>();
const BODY_BYTES = offsetof<BodyCommand>() + offsetof<BodySettings>() + offsetof<Policies>();
const JOINT_BYTES = offsetof<JointCommand>() + offsetof<JointSettings>();
const MOST_BYTES: usize = 1024;

const record = memory.data(<i32>MOST_BYTES, 8);

export function setBodyDefaults(settings: BodySettings): void {
  memory.fill(changetype<usize>(settings), 0, offsetof<BodySettings>());
  settings.transferHorizontal = ONE;
  settings.transferUpward = ONE;
  settings.transferDownward = ONE;
  settings.transferMaxSpeed = UNLIMITED;
}

function setTag(command: Command, kind: CommandKind, bytes: usize): void {
  command.tag = <u32>kind | ((<u32>bytes / 8) << KIND_BITS);
}

function writeCharacter(command: CharacterCommand): void {
  setTag(command, CommandKind.AddCharacter, CHARACTER_BYTES);
  command.given = u64.MAX_VALUE;
  setCharacterDefaults(command.settings);
  setRareDefaults(command.rareSettings);
}

function writeBody(command: BodyCommand): void {
  setTag(command, CommandKind.AddBody, BODY_BYTES);
  command.given = ~CENTER_WORDS;
  command.policiesGiven = u64.MAX_VALUE;
  setBodyDefaults(command.settings);
  copyRecord<Policies>(command.policies, DEFAULT_POLICIES);
  command.policies.waterDrag = DEFAULT_WATER_DRAG;
}

function writeDynamicMotion(motion: DynamicMotion): void {
  motion.angularDamping = DEFAULT_ANGULAR_DAMPING;
  motion.gravityScale = <i32>METRE;
  motion.mask = u32.MAX_VALUE;
  motion.canSleep = 1;
}

function writeJoint(command: JointCommand, isRope: bool): void {
  setTag(command, CommandKind.AddJoint, JOINT_BYTES);
  command.x = UNLIMITED;
  command.toAnchorX = UNLIMITED;
  command.axisX = ONE;
  command.jointKind = isRope ? JointKind.Rope : JointKind.Hinge;
  command.settings.collides = <u32>isRope;
  command.settings.lowerLimit = -UNLIMITED;
  command.settings.upperLimit = UNLIMITED;
  command.settings.springDamping = DEFAULT_SPRING_DAMPING;
}

function writeQuery(query: Query, isOverlap: bool): void {
  query.length = MAX_CAST_DISTANCE;
  query.rotationW = ONE;
  query.mask = u32.MAX_VALUE;
  query.withCharacters = <u32>isOverlap;
}

/** The address of the record, which lasts until the next call. Zero for a kind that there is none of. */
export function writeDefaults(kind: Defaults): usize {
  if (CHARACTER_BYTES > MOST_BYTES || BODY_BYTES > MOST_BYTES) ERROR('The defaults need more room.');
  memory.fill(record, 0, MOST_BYTES);
  if (<u32>kind > <u32>Defaults.Overlap) return 0;
  if (kind === Defaults.Character) writeCharacter(changetype<CharacterCommand>(record));
  else if (kind === Defaults.Body) writeBody(changetype<BodyCommand>(record));
  else if (kind === Defaults.DynamicMotion) writeDynamicMotion(changetype<DynamicMotion>(record));
  else if (kind <= Defaults.Rope) writeJoint(changetype<JointCommand>(record), kind === Defaults.Rope);
  else writeQuery(changetype<Query>(record), kind === Defaults.Overlap);
  return record;
}
