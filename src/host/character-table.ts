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
  /** One sentence for users, without the unit or the default. */
  meaning: string;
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
  radius: {
    field: 'radius',
    ...SIZE,
    range: ['MIN_RADIUS', 'MAX_CHARACTER_SIZE'],
    least: 0.01,
    default: 0.4,
    meaning: 'The radius of the capsule.',
  },
  half_height: {
    field: 'standingHalfHeight',
    ...SIZE,
    default: 0.8,
    meaning: 'Half the straight part of the capsule.',
  },
  walk_speed: { field: 'walkSpeed', ...SPEED, default: 4, meaning: 'How fast it walks, across the up axis.' },
  jump_speed: { field: 'jumpSpeed', ...SPEED, default: 5.5, meaning: 'The upward speed that a jump starts with.' },
  gravity: { field: 'gravity', ...ACCELERATION, default: 18, meaning: 'How fast a fall gains speed.' },
  air_control: {
    field: 'airControl',
    ...RATE,
    default: 20,
    meaning: 'How fast it steers in the air: 0 is not at all, and Infinity is at once.',
  },
  max_fall_speed: {
    field: 'maxFallSpeed',
    ...SPEED,
    infinity: 'MAX_SPEED',
    default: 100,
    meaning: 'The speed past which gravity adds no more.',
  },
  max_slope: {
    field: 'maxSlope',
    ...SLOPE,
    default: (50 * Math.PI) / 180,
    meaning: 'The steepest ground that it can walk on.',
  },
  step_height: {
    field: 'stepHeight',
    ...SIZE,
    default: 0.4,
    meaning: 'The tallest step that it climbs without a jump.',
  },
  snap_distance: {
    field: 'snapDistance',
    ...SIZE,
    default: 0.5,
    meaning: 'The longest drop that it walks down without leaving the ground.',
  },
  coyote_ticks: {
    field: 'coyoteTicks',
    ...COUNT,
    default: 6,
    meaning: 'A jump still works after this many steps have ended in the air.',
  },
  jump_buffer_ticks: {
    field: 'jumpBufferTicks',
    ...COUNT,
    default: 6,
    meaning: 'A press that cannot fire at once waits this many more steps.',
  },
  turn_with_ground: {
    field: 'turnWithGround',
    ...FLAG,
    default: true,
    meaning: 'Whether its facing turns with its ground.',
  },
  collide_with_characters: {
    field: 'collideWithCharacters',
    ...FLAG,
    default: true,
    meaning: "Two characters block each other if both have this, and each one's `mask` meets the other's `layers`.",
  },
  knockback_friction: {
    field: 'knockbackFriction',
    ...RATE,
    default: 20,
    meaning: 'How fast a knock from `add_velocity` fades on the ground.',
  },
  acceleration: {
    field: 'acceleration',
    ...RATE,
    default: Infinity,
    meaning: 'How fast it gains and loses speed on the ground.',
  },
  jump_cut: {
    field: 'jumpCut',
    ...SHARE,
    default: 0.5,
    meaning: "The share of a jump's upward speed that `release_jump` leaves.",
  },
  health: {
    field: 'fullHealth',
    ...HEALTH,
    default: 100,
    meaning: 'What it starts and revives with. A living character gets a new value at once.',
  },
  crouch_half_height: {
    field: 'crouchHalfHeight',
    ...SIZE,
    default: 0.3,
    meaning: 'Its `half_height` while it crouches, if that is less.',
  },
  crouch_speed: { field: 'crouchSpeed', ...SPEED, default: 2, meaning: 'Its `walk_speed` while it crouches.' },
  swim_speed: {
    field: 'swimSpeed',
    ...SPEED,
    isRare: true,
    default: 2,
    meaning: 'How fast it swims through `water`.',
  },
  climb_speed: {
    field: 'climbSpeed',
    ...SPEED,
    isRare: true,
    default: 2,
    meaning: 'How fast it climbs a `climbable` body, or out of water. With 0 it never does.',
  },
  fly_speed: {
    field: 'flySpeed',
    ...SPEED,
    isRare: true,
    default: 6,
    meaning: 'How fast it flies, in the mode `fly`.',
  },
  layers: {
    field: 'layers',
    ...BITS,
    default: 1,
    meaning: 'A 32-bit set: what it is, to other characters and to queries.',
  },
  mask: { field: 'mask', ...BITS, default: 0xffff_ffff, meaning: 'A 32-bit set: the layers that it meets.' },
  air_jumps: {
    field: 'airJumps',
    ...COUNT,
    isRare: true,
    default: 0,
    meaning: 'How many more times it can jump before it lands.',
  },
  air_drag: {
    field: 'airDrag',
    type: 'number',
    unit: '1/s',
    scale: 'METRE',
    range: [0, 100],
    isRare: true,
    default: 0,
    meaning: 'How fast the velocity that it inherited or was knocked with decays in the air.',
  },
  lock_axis: {
    field: 'lockAxis',
    type: 'axis',
    range: [0, 2],
    isRare: true,
    default: null,
    meaning: "An axis of its frame or the world that it never moves along: `'x'` or `'y'` (`'z'` with `up: 'y'`).",
  },
  hit_speed: {
    field: 'hitSpeed',
    ...SPEED,
    infinity: 'UNLIMITED',
    isRare: true,
    default: Infinity,
    meaning: 'A contact that begins at this closing speed or more gives a `hit` event.',
  },
  mass: {
    field: 'mass',
    ...MASS,
    isRare: true,
    default: 70,
    meaning: 'How much it counts for when characters push each other.',
  },
  strength: { field: 'strength', ...FORCE, isRare: true, default: 500, meaning: 'The most force that it pushes with.' },
  pushes_characters: {
    field: 'pushesCharacters',
    ...FLAG,
    isRare: true,
    default: false,
    meaning: 'Whether walking into other characters pushes them.',
  },
  standable: {
    field: 'standable',
    ...FLAG,
    isRare: true,
    default: false,
    meaning: 'Whether its head is ground for other characters, and carries them.',
  },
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

/** The meaning with the unit, as editors show it. */
export function explain({ meaning, unit }: CharacterOption): string {
  return unit ? `${meaning} In ${unit === 'm' ? 'metres' : unit}.` : meaning;
}
