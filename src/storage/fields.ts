import {
  BodyStateLayout,
  CharacterFlag,
  CharacterStateLayout,
  ContactPointLayout,
  DURATION_BITS,
  DynamicsStateLayout,
  Ease,
  ExtrasLayout,
  JointEndLayout,
  JointKind,
  JointStateLayout,
  LiftExit,
  LiftPhase,
  LiftRiders,
  LiftStart,
  LockAxis,
  METRE,
  Mode,
  MotionKind,
  ONE,
  PathPointLayout,
  PolicyStateLayout,
  PropContactLayout,
  PropStateLayout,
  RareStateLayout,
  Repeat,
  Response,
  ShapeKind,
  SPIN_BITS,
  Stance,
  ThreatLayout,
  UNLIMITED,
  UpField,
  WorldStateLayout,
} from '../generated/layout.js';
import { CHARACTER_OPTIONS, type CharacterOption, CONSTANTS } from '../host/character-table.js';
import { toHex, toRadians } from '../host/fixed.js';
import type { FieldValue } from './types.js';

// The fields of a snapshot's records, in users' words. They come from the core's layout, so none can be missed:
// one that has no line here keeps its own name, in snake case, and is shown as a plain number.

type Table = Readonly<Record<string, number>>;

interface Meaning {
  unit?: string;
  /** For a number, or each part of a vector, that is stored as this many times its value. */
  scale?: number;
  /** For 64 bits of which each counts. */
  isHex?: boolean;
  /** For anything else. */
  convert?: (stored: number) => FieldValue;
}

export interface Field extends Meaning {
  /** Its name in the layout, without the axis. */
  key: string;
  name: string;
  offset: number;
  /** Of one part. */
  size: number;
  /** One, or three for a vector, or four for a rotation. */
  parts: number;
}

function toSnakeCase(name: string): string {
  return name.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
}

const choice = (table: Table): Meaning => ({
  convert: (stored) => toSnakeCase(Object.keys(table).find((name) => table[name] === stored) ?? String(stored)),
});
const length: Meaning = { unit: 'm', scale: METRE };
const speed: Meaning = { unit: 'm/s', scale: METRE };
const acceleration: Meaning = { unit: 'm/s²', scale: METRE };
const points: Meaning = { scale: METRE };
const share: Meaning = { scale: ONE };
const angle: Meaning = { unit: 'rad', convert: toRadians };
const duration: Meaning = { unit: 'ticks', scale: 2 ** DURATION_BITS };
const ticks: Meaning = { unit: 'ticks' };
const flag: Meaning = { convert: (stored) => [false, true][stored] ?? stored };
const id: Meaning = { convert: (stored) => (stored < 0 ? stored >>> 0 : stored) || null };
const plain: Meaning = {};

type Meanings = Readonly<Record<string, [meaning: Meaning, name?: string]>>;

/** Apart from a character's settings, which its table of options describes. */
const MEANINGS: Meanings = {
  isYUp: [{ convert: (stored) => (stored ? 'y' : 'z') }, 'up'],
  highestBodyId: [id],
  highestCharacterId: [id],
  haveBodiesChanged: [flag],
  localEdits: [plain],
  randomState: [{ isHex: true }],

  isHeld: [flag],
  hasPolicies: [flag],
  yieldLeft: [ticks],
  centerOfMass: [length],
  transferHorizontal: [share, 'transfer.horizontal'],
  transferUpward: [share, 'transfer.upward'],
  transferDownward: [share, 'transfer.downward'],
  transferMaxSpeed: [speed, 'transfer.max_speed'],
  motion: [choice(MotionKind), 'motion.type'],
  ease: [choice(Ease), 'motion.ease'],
  repeat: [choice(Repeat), 'motion.repeat'],
  pointCount: [{ convert: (stored) => (stored === 0 ? null : stored - 1) }, 'motion.points.length'],
  linear: [speed, 'motion.linear'],
  angular: [{ unit: 'rad/s', scale: 2 ** SPIN_BITS }, 'motion.angular'],
  amplitude: [angle, 'motion.angle'],
  phase: [angle, 'motion.phase'],
  period: [duration, 'motion.period'],
  shapeKind: [choice(ShapeKind), 'shape.type'],
  center: [length, 'position'],
  position: [length],
  rotation: [share],
  travel: [length, 'last_travel'],
  turn: [share, 'last_turn'],
  clock: [ticks, 'motion_clock'],
  base: [length, 'base_position'],
  baseRotation: [share],
  arrival: [duration],
  departure: [duration],

  liftPhase: [choice(LiftPhase)],
  parentId: [id, 'parent'],
  isTrigger: [flag, 'trigger'],
  isOneWay: [flag, 'one_way'],
  isClimbable: [flag, 'climbable'],
  isWater: [flag, 'water'],
  waterDrag: [{ unit: '1/s', scale: METRE }, 'water.drag'],
  flow: [speed, 'water.flow'],
  climbDelay: [ticks],
  mantleLeft: [ticks],
  upField: [choice(UpField)],
  carry: [share],
  detachAcceleration: [acceleration],
  knockShare: [share, 'knock.share'],
  knockUpward: [speed, 'knock.upward'],
  bounceShare: [share, 'bounce'],
  bounceSpeed: [speed, 'bounce.speed'],
  traction: [share],
  friction: [share],
  restitution: [share],
  hitSpeed: [speed],
  belt: [speed, 'surface_velocity'],
  response: [choice(Response), 'crush.response'],
  warningTicks: [plain, 'crush.warning_ticks'],
  yieldTicks: [plain, 'crush.yield_ticks'],
  intervalTicks: [plain, 'crush.interval_ticks'],
  damage: [points, 'crush.damage'],
  wedgeAngle: [angle, 'crush.wedge_angle'],
  targetStep: [length],
  targetTurn: [{ unit: 'rad', scale: 2 ** 31 }],
  catchUpShare: [share],
  lastTarget: [length],
  lastTargetRotation: [share],
  targetAge: [ticks],
  liftStart: [choice(LiftStart), 'lift.start'],
  liftRiders: [choice(LiftRiders), 'lift.riders'],
  liftExit: [choice(LiftExit), 'lift.exit'],
  launch: [speed, 'lift.exit.launch'],

  anchor: [length, 'position'],
  steering: [speed, 'walking_velocity'],
  fall: [speed, 'falling_velocity'],
  inherited: [speed, 'inherited_velocity'],
  knock: [speed, 'knockback_velocity'],
  groundNormal: [share],
  health: [points],
  stepLag: [length],
  moveX: [share, 'move.x'],
  moveY: [share, 'move.y'],
  facing: [angle],
  stance: [choice(Stance)],
  groundId: [id, 'ground_body'],
  frameId: [id, 'reference_frame'],
  announcedGroundId: [id, 'announced_ground_body'],
  coyoteLeft: [ticks],
  pressLeft: [ticks, 'jump_buffer_left'],
  berth: [length],
  tilt: [share],
  push: [speed, 'push_velocity'],
  enclosureId: [id, 'enclosing_body'],
  bearerId: [id, 'ground_character'],
  announcedBearerId: [id, 'announced_ground_character'],
  headPlace: [length, 'place_on_head'],
  headTurn: [angle],
  bearerVelocity: [speed, 'head_velocity'],
  bodyId: [id, 'body'],
  rise: [share],
  mountId: [id, 'mode_body'],
  mode: [choice(Mode)],
  announcedMode: [choice(Mode)],
  seat: [length, 'attached_position'],
  lockedCoordinate: [length],
  jumpVelocity: [speed],
  ...Object.fromEntries(
    ['first', 'second', 'third', 'fourth'].flatMap((nth, index) => [
      [`${nth}TouchNormal`, [share, `touches[${index}].normal`]],
      [`${nth}TouchBody`, [id, `touches[${index}].body`]],
    ]),
  ),
};

const rate: Meaning = { unit: '1/s', scale: METRE };

/** Of the records of props, their contacts and joints. */
const PROP_MEANINGS: Meanings = {
  gravity: [acceleration],
  highestJointId: [id],
  frameId: [id, 'motion.frame'],
  mass: [{ unit: 'kg', scale: METRE }, 'motion.mass'],
  density: [{ unit: 'kg/m³', scale: METRE }, 'motion.density'],
  linearDamping: [rate, 'motion.linear_damping'],
  angularDamping: [rate, 'motion.angular_damping'],
  gravityScale: [points, 'motion.gravity_scale'],
  mask: [{ convert: (stored) => stored >>> 0 }, 'motion.mask'],
  canSleep: [flag, 'motion.can_sleep'],
  velocity: [speed],
  spin: [speed],
  restGravity: [acceleration],
  wakingChange: [acceleration],
  supportId: [id, 'support'],
  restTicks: [ticks],
  isAsleep: [flag],
  collides: [flag, 'collide'],
  lowerLimit: [points, 'limits[0]'],
  upperLimit: [points, 'limits[1]'],
  motorSpeed: [points, 'motor.speed'],
  motorForce: [points, 'motor.max_force'],
  springFrequency: [points, 'spring.frequency'],
  springDamping: [points, 'spring.damping'],
  kind: [choice(JointKind), 'type'],
  bodyId: [id, 'body'],
  toId: [id, 'to'],
  x: [length, 'anchor.x'],
  y: [length, 'anchor.y'],
  z: [length, 'anchor.z'],
  axis: [share],
  spoke: [share],
  normal: [share],
  position: [length],
  height: [length],
};

function meaningOf({ type, unit, scale }: CharacterOption): Meaning {
  if (type === 'angle') return angle;
  if (type === 'flag') return flag;
  if (type === 'axis') return choice(LockAxis);
  return { ...(unit && { unit }), ...(scale && { scale: CONSTANTS[scale] }) };
}

function settingMeanings(): Meanings {
  return Object.fromEntries(
    Object.entries(CHARACTER_OPTIONS).map(([name, option]) => [
      option.field,
      // The option `health` must not pass for the state of that name.
      [meaningOf(option), name in CharacterStateLayout ? toSnakeCase(option.field) : name],
    ]),
  );
}

function fieldsOf(layout: Table, meanings: Meanings = MEANINGS): Field[] {
  const names = Object.keys(layout);
  const fields: Field[] = [];
  for (let index = 0; names[index] !== 'BYTES'; ) {
    const stem = names[index].slice(0, -1);
    const parts = names[index + 2] !== `${stem}Z` ? 1 : names[index + 3] === `${stem}W` ? 4 : 3;
    const key = parts === 1 ? names[index] : stem;
    const [meaning, name = toSnakeCase(key)] = meanings[key] ?? [plain];
    const offset = layout[names[index]];
    fields.push({ ...meaning, key, name, offset, size: layout[names[index + 1]] - offset, parts });
    index += parts;
  }
  return fields;
}

interface Fields {
  world: Field[];
  body: Field[];
  policies: Field[];
  point: Field[];
  character: Field[];
  rare: Field[];
  extras: Field[];
  threat: Field[];
  dynamics: Field[];
  prop: Field[];
  joint: Field[];
  jointEnd: Field[];
  contact: Field[];
  contactPoint: Field[];
}

let fields: Fields | undefined;

export function snapshotFields(): Fields {
  fields ??= {
    world: fieldsOf(WorldStateLayout),
    body: fieldsOf(BodyStateLayout),
    policies: fieldsOf(PolicyStateLayout),
    point: fieldsOf(PathPointLayout),
    character: fieldsOf(CharacterStateLayout, { ...MEANINGS, ...settingMeanings() }),
    rare: fieldsOf(RareStateLayout, { ...MEANINGS, ...settingMeanings() }),
    extras: fieldsOf(ExtrasLayout),
    threat: fieldsOf(ThreatLayout),
    dynamics: fieldsOf(DynamicsStateLayout, PROP_MEANINGS),
    prop: fieldsOf(PropStateLayout, PROP_MEANINGS),
    joint: fieldsOf(JointStateLayout, PROP_MEANINGS),
    jointEnd: fieldsOf(JointEndLayout, PROP_MEANINGS),
    contact: fieldsOf(PropContactLayout, PROP_MEANINGS),
    contactPoint: fieldsOf(ContactPointLayout, PROP_MEANINGS),
  };
  return fields;
}

/** The name of one bit of a character's flags. */
export function flagName(bit: number): string {
  return choice(CharacterFlag).convert?.(bit) as string;
}

/** Fields of one or two bytes are unsigned, and longer ones signed. */
export function readStored(view: DataView, at: number, size: number): number {
  if (size >= 8) return view.getInt32(at + 4, true) * 2 ** 32 + view.getUint32(at, true);
  if (size >= 4) return view.getInt32(at, true);
  return size >= 2 ? view.getUint16(at, true) : view.getUint8(at);
}

export function readHex(view: DataView, at: number): string {
  return toHex(view.getInt32(at, true), view.getInt32(at + 4, true));
}

/** A field of the record at `record`. Vectors are in the core's axes. */
export function readField(view: DataView, record: number, field: Field): FieldValue {
  const { offset, size, parts, scale, convert, isHex } = field;
  if (isHex) return readHex(view, record + offset);
  const part = (index: number): number => readStored(view, record + offset + index * size, size);
  const scaled = (index: number): number => part(index) / (scale ?? 1);
  if (parts === 4) return { x: scaled(0), y: scaled(1), z: scaled(2), w: scaled(3) };
  if (parts === 3) return { x: scaled(0), y: scaled(1), z: scaled(2) };
  if (convert) return convert(part(0));
  return scale === METRE && Math.abs(part(0)) === UNLIMITED ? Math.sign(part(0)) * Infinity : scaled(0);
}
