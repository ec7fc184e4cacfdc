import {
  MAX_ACCELERATION,
  MAX_CHARACTER_SIZE,
  MAX_COUNTDOWN,
  MAX_FORCE,
  MAX_HEALTH,
  MAX_MASS,
  MAX_SLOPE,
  MAX_SPEED,
  METRE,
  MIN_MASS,
  MIN_RADIUS,
  ONE,
  UNLIMITED,
} from '../generated/layout.js';
import { round, toRadians, toTurns } from './fixed.js';

// Every option of a character, once. The encoder, the level schema and the reader of snapshots follow this table as they
// run. `npm run options` writes the rest from it: the core's record and ranges, the public type, and the manual's table.

/** The core's constants that a row may name. A new one comes from `assembly/math/limits.ts`, after a build. */
export const CONSTANTS = {
  MAX_ACCELERATION,
  MAX_CHARACTER_SIZE,
  MAX_COUNTDOWN,
  MAX_FORCE,
  MAX_HEALTH,
  MAX_MASS,
  MAX_SLOPE,
  MAX_SPEED,
  METRE,
  MIN_MASS,
  MIN_RADIUS,
  ONE,
  UNLIMITED,
} as const;

type Constant = keyof typeof CONSTANTS;

/** A limit of the core, or a number in the option's unit. */
export type Bound = Constant | number;

interface Kind {
  /** An `angle` is stored in turns with 32 fraction bits. `bits` is a 32-bit set. An `axis` is a `LockAxis`. */
  type: 'number' | 'angle' | 'count' | 'flag' | 'bits' | 'axis';
  unit?: string;
  /** For a `number`: what the core stores for 1. */
  scale?: 'METRE' | 'ONE';
  /** What the core accepts, in a command or a snapshot. */
  range: readonly [low: Bound, high: Bound];
  /** The least that a user may give, where the core's least is no round number. */
  least?: number;
  /** What the core stores for Infinity. Left out, Infinity is refused. */
  infinity?: Constant;
}

export interface CharacterOption extends Kind {
  /** Its name in the core's `CharacterSettings`. Old snapshots are read by these names, so a released one stays. */
  field: string;
  /** Kept in `RareSettings`, which a snapshot holds only for a character that has changed one. */
  isRare?: true;
  /** Also what a character in an earlier release's snapshot gets. */
  default: number | boolean | null;
}

const SIZE: Kind = { type: 'number', unit: 'm', scale: 'METRE', range: [0, 'MAX_CHARACTER_SIZE'] };
const SPEED: Kind = { type: 'number', unit: 'm/s', scale: 'METRE', range: [0, 'MAX_SPEED'] };
const ACCELERATION: Kind = { type: 'number', unit: 'm/s²', scale: 'METRE', range: [0, 'MAX_ACCELERATION'] };
/** An acceleration that may be instant. */
const RATE: Kind = { ...ACCELERATION, infinity: 'UNLIMITED' };
const SHARE: Kind = { type: 'number', scale: 'ONE', range: [0, 1] };
const SLOPE: Kind = { type: 'angle', unit: 'radians', range: [0, 'MAX_SLOPE'] };
/** Anything less than `least` could round to dead. */
const HEALTH: Kind = { type: 'number', scale: 'METRE', range: [1 / METRE, 'MAX_HEALTH'], least: 1e-6 };
const MASS: Kind = { type: 'number', unit: 'kg', scale: 'METRE', range: ['MIN_MASS', 'MAX_MASS'], least: 0.01 };
const FORCE: Kind = { type: 'number', unit: 'N', scale: 'METRE', range: [0, 'MAX_FORCE'], infinity: 'UNLIMITED' };
const COUNT: Kind = { type: 'count', range: [0, 'MAX_COUNTDOWN'] };
const FLAG: Kind = { type: 'flag', range: [0, 1] };
const BITS: Kind = { type: 'bits', range: [0, 0xffff_ffff] };

/** In the order of the core's records. */
export const CHARACTER_OPTIONS: Readonly<Record<string, CharacterOption>> = {
  radius: { field: 'radius', ...SIZE, range: ['MIN_RADIUS', 'MAX_CHARACTER_SIZE'], least: 0.01, default: 0.4 },
  half_height: { field: 'standingHalfHeight', ...SIZE, default: 0.8 },
  walk_speed: { field: 'walkSpeed', ...SPEED, default: 4 },
  jump_speed: { field: 'jumpSpeed', ...SPEED, default: 5.5 },
  gravity: { field: 'gravity', ...ACCELERATION, default: 18 },
  air_control: { field: 'airControl', ...RATE, default: 20 },
  max_fall_speed: { field: 'maxFallSpeed', ...SPEED, infinity: 'MAX_SPEED', default: 100 },
  max_slope: { field: 'maxSlope', ...SLOPE, default: (50 * Math.PI) / 180 },
  step_height: { field: 'stepHeight', ...SIZE, default: 0.4 },
  snap_distance: { field: 'snapDistance', ...SIZE, default: 0.5 },
  coyote_ticks: { field: 'coyoteTicks', ...COUNT, default: 6 },
  jump_buffer_ticks: { field: 'jumpBufferTicks', ...COUNT, default: 6 },
  turn_with_ground: { field: 'turnWithGround', ...FLAG, default: true },
  collide_with_characters: { field: 'collideWithCharacters', ...FLAG, default: true },
  knockback_friction: { field: 'knockbackFriction', ...RATE, default: 20 },
  acceleration: { field: 'acceleration', ...RATE, default: Infinity },
  jump_cut: { field: 'jumpCut', ...SHARE, default: 0.5 },
  health: { field: 'fullHealth', ...HEALTH, default: 100 },
  crouch_half_height: { field: 'crouchHalfHeight', ...SIZE, default: 0.3 },
  crouch_speed: { field: 'crouchSpeed', ...SPEED, default: 2 },
  swim_speed: { field: 'swimSpeed', ...SPEED, isRare: true, default: 2 },
  climb_speed: { field: 'climbSpeed', ...SPEED, isRare: true, default: 2 },
  fly_speed: { field: 'flySpeed', ...SPEED, isRare: true, default: 6 },
  layers: { field: 'layers', ...BITS, default: 1 },
  mask: { field: 'mask', ...BITS, default: 0xffff_ffff },
  air_jumps: { field: 'airJumps', ...COUNT, isRare: true, default: 0 },
  air_drag: {
    field: 'airDrag',
    type: 'number',
    unit: '1/s',
    scale: 'METRE',
    range: [0, 100],
    isRare: true,
    default: 0,
  },
  lock_axis: { field: 'lockAxis', type: 'axis', range: [0, 2], isRare: true, default: null },
  hit_speed: { field: 'hitSpeed', ...SPEED, infinity: 'UNLIMITED', isRare: true, default: Infinity },
  mass: { field: 'mass', ...MASS, isRare: true, default: 70 },
  strength: { field: 'strength', ...FORCE, isRare: true, default: 500 },
  pushes_characters: { field: 'pushesCharacters', ...FLAG, isRare: true, default: false },
  standable: { field: 'standable', ...FLAG, isRare: true, default: false },
};

/** A bound in the option's unit. */
function boundOf({ type, scale }: CharacterOption, bound: Bound): number {
  if (typeof bound === 'number') return bound;
  return type === 'angle' ? toRadians(CONSTANTS[bound]) : CONSTANTS[bound] / (scale ? CONSTANTS[scale] : 1);
}

/** The least and the most that a user may give, apart from Infinity. */
export function rangeOf(option: CharacterOption): [low: number, high: number] {
  return [option.least ?? boundOf(option, option.range[0]), boundOf(option, option.range[1])];
}

/** A valid value in the core's unit. */
export function storedValue({ type, scale, infinity }: CharacterOption, value: CharacterOption['default']): number {
  if (value === Infinity && infinity) return CONSTANTS[infinity];
  return type === 'angle' ? toTurns(Number(value)) : round(Number(value) * (scale ? CONSTANTS[scale] : 1));
}

/** A value as the manual and messages show it. */
export function showValue({ type }: CharacterOption, value: CharacterOption['default']): string {
  if (type === 'angle' && value !== 0) return `${Math.round((Number(value) * 180) / Math.PI)}°`;
  return type === 'bits' && value === 0xffff_ffff ? 'all' : String(value);
}
