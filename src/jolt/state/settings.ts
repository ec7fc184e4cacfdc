import { mix } from '../../bytes/checksums.js';
import { copyVector } from '../copies.js';
import type { Jolt } from '../module.js';
import type { Physics } from '../physics.js';
import { damagedState, type StateReader, type StateWriter } from './format.js';

// Jolt's own state has a body's motion, but not what it is. These are the rest of it.

interface Setting {
  readonly name: string;
  readonly get: (body: Jolt.Body) => number;
  /** Absent if only a new body can have another value. */
  readonly set?: (body: Jolt.Body, value: number, physics: Physics) => void;
  /** Absent for a float. */
  readonly highest?: number;
}

const MAX_WORD = 0xffff_ffff;
/** In place of a digest. It agrees with any. */
const UNTOLD = 0;
const floats = new Float32Array(7);
const floatBits = new Int32Array(floats.buffer);

function digest(values: readonly number[]): number {
  floats.fill(0).set(values);
  return floatBits.reduce((hash, word) => mix(hash, word), 1) >>> 0;
}

/** Tells most shapes apart, at a small cost. A mirror's fingerprint tells the rest. */
function outlineOf(shape: Jolt.Shape): number {
  const { mMin: low, mMax: high } = shape.GetLocalBounds();
  return digest([shape.GetSubType(), low.GetX(), low.GetY(), low.GetZ(), high.GetX(), high.GetY(), high.GetZ()]);
}

function massOf(body: Jolt.Body): number {
  const motion = body.GetMotionProperties();
  return digest([motion.GetInverseMassUnchecked(), motion.GetAllowedDOFs()]);
}

/** Jolt tells it only of a body that is dynamic. */
function inertiaOf(body: Jolt.Body): number {
  if (!body.IsDynamic()) return UNTOLD;
  const { x, y, z } = copyVector(body.GetMotionProperties().GetInverseInertiaDiagonal());
  return digest([x, y, z]);
}

/** One that only a body which can move has. */
function ofMotion(
  name: string,
  get: (motion: Jolt.MotionProperties) => number,
  set: (motion: Jolt.MotionProperties, value: number) => void,
): Setting {
  return {
    name,
    get: (body) => get(body.GetMotionProperties()),
    set: (body, value) => set(body.GetMotionProperties(), value),
  };
}

const USER_DATA: Setting = {
  name: 'user data',
  get: (body) => body.GetUserData() >>> 0,
  set: (body, value) => body.SetUserData(value),
  highest: MAX_WORD,
};
const LAYER: Setting = {
  name: 'layer',
  get: (body) => body.GetObjectLayer(),
  set: (body, value, { bodies }) => bodies.SetObjectLayer(body.GetID(), value),
  highest: MAX_WORD,
};
const MOTION_TYPE: Setting = {
  name: 'motion type',
  get: (body) => body.GetMotionType(),
  set: (body, value, { bodies, jolt }) => bodies.SetMotionType(body.GetID(), value, jolt.EActivation_DontActivate),
  highest: 2,
};

const OF_ANY: readonly Setting[] = [
  USER_DATA,
  LAYER,
  { name: 'shape', get: (body) => outlineOf(body.GetShape()), highest: MAX_WORD },
  {
    name: 'sensor flag',
    get: (body) => Number(body.IsSensor()),
    set: (body, value) => body.SetIsSensor(value === 1),
    highest: 1,
  },
  { name: 'friction', get: (body) => body.GetFriction(), set: (body, value) => body.SetFriction(value) },
  { name: 'restitution', get: (body) => body.GetRestitution(), set: (body, value) => body.SetRestitution(value) },
];

const OF_MOVABLE: readonly Setting[] = [
  ...OF_ANY,
  MOTION_TYPE,
  {
    name: 'motion quality',
    get: (body) => body.GetMotionProperties().GetMotionQuality(),
    set: (body, value, { bodies }) => bodies.SetMotionQuality(body.GetID(), value),
    highest: 1,
  },
  { name: 'mass', get: massOf, highest: MAX_WORD },
  { name: 'inertia', get: inertiaOf, highest: MAX_WORD },
  ofMotion(
    'gravity factor',
    (motion) => motion.GetGravityFactor(),
    (motion, value) => motion.SetGravityFactor(value),
  ),
  ofMotion(
    'linear damping',
    (motion) => motion.GetLinearDamping(),
    (motion, value) => motion.SetLinearDamping(value),
  ),
  ofMotion(
    'angular damping',
    (motion) => motion.GetAngularDamping(),
    (motion, value) => motion.SetAngularDamping(value),
  ),
];

/** A value for each setting of a body that can move, or of one that cannot. */
export type Settings = readonly number[];

const tableFor = (isMovable: boolean): readonly Setting[] => (isMovable ? OF_MOVABLE : OF_ANY);
const isMovable = (settings: Settings): boolean => settings.length === OF_MOVABLE.length;
export const userDataIn = (settings: Settings): number => settings[OF_ANY.indexOf(USER_DATA)];
export const layerIn = (settings: Settings): number => settings[OF_ANY.indexOf(LAYER)];

export function settingsOf(body: Jolt.Body): Settings {
  return tableFor(body.CanBeKinematicOrDynamic()).map(({ get }) => get(body));
}

export function writeSettings(writer: StateWriter, settings: Settings): void {
  writer.addByte(Number(isMovable(settings)));
  for (const [index, { highest }] of tableFor(isMovable(settings)).entries()) {
    if (highest === undefined) writer.addFloat(settings[index]);
    else writer.addVarint(settings[index]);
  }
}

export function readSettings(reader: StateReader): Settings {
  return tableFor(reader.byte() !== 0).map(({ name, highest }) => {
    if (highest === undefined) return reader.float();
    const value = reader.varint();
    if (value > highest) throw damagedState(`a body's ${name} in it is out of range`);
    return value;
  });
}

/** The name of a setting that differs, and that cannot be changed. */
export function findFixedDifference(present: Settings, wanted: Settings): string | undefined {
  if (present.length !== wanted.length) return MOTION_TYPE.name;
  const differs = (own: number, other: number): boolean => own !== other && own !== UNTOLD && other !== UNTOLD;
  return OF_MOVABLE.find(({ set }, index) => !set && differs(present[index], wanted[index]))?.name;
}

export function changeSettings(physics: Physics, body: Jolt.Body, from: Settings, to: Settings): void {
  for (const [index, value] of to.entries()) if (value !== from[index]) OF_MOVABLE[index].set?.(body, value, physics);
}
