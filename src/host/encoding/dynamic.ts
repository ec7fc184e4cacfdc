import { SurefootError } from '../../error.js';
import {
  CommandKind,
  DEFAULT_ANGULAR_DAMPING,
  DEFAULT_DENSITY,
  DEFAULT_GRAVITY,
  DynamicMotionLayout as Dynamic,
  GravityCommandLayout,
  MAX_DAMPING,
  MAX_DENSITY,
  MAX_GRAVITY,
  MAX_GRAVITY_SCALE,
  MAX_MASS,
  MAX_SPIN,
  METRE,
} from '../../generated/layout.js';
import { round } from '../fixed.js';
import { CommandWriter, type FixedWriter } from '../writer.js';
import { type Options, orDefault } from './options.js';
import { checkLayers } from './settings.js';
import { checkBoolean, checkNumber } from './values.js';
import { checkVelocity, SPEED_LIMIT } from './vectors.js';

const LEAST_DENSITY = 0.001;
const LEAST_MASS = 0.01;

export const DYNAMIC_OPTIONS: readonly string[] = [
  'mass',
  'density',
  'linear',
  'angular',
  'linear_damping',
  'angular_damping',
  'gravity_scale',
  'mask',
  'frame',
  'can_sleep',
];

interface Place {
  writer: FixedWriter;
  isYUp: boolean;
  idOf(body: unknown, name: string): number;
}

/** Appends a `DynamicMotion`. */
export function writeDynamic(motion: Options, { writer, isYUp, idOf }: Place): void {
  const at = writer.extend(Dynamic.BYTES);
  const amount = (key: string, fallback: number, low: number, high: number, unit?: string): number =>
    round(checkNumber(orDefault(motion[key], fallback), `motion.${key}`, low, high / METRE, unit) * METRE);
  if (motion.mass === undefined)
    writer.setLong(
      at + Dynamic.density,
      amount('density', DEFAULT_DENSITY / METRE, LEAST_DENSITY, MAX_DENSITY, 'kg/m³'),
    );
  else if (motion.density !== undefined)
    throw new SurefootError('conflicting_options', 'motion takes a mass or a density, not both.');
  else if (motion.mass === 0)
    throw new SurefootError('out_of_range', 'motion.mass cannot be 0; leave out motion for a body that never moves.');
  else writer.setLong(at + Dynamic.mass, amount('mass', 0, LEAST_MASS, MAX_MASS, 'kg'));
  writer.setWord(at + Dynamic.linearDamping, amount('linear_damping', 0, 0, MAX_DAMPING));
  writer.setWord(
    at + Dynamic.angularDamping,
    amount('angular_damping', DEFAULT_ANGULAR_DAMPING / METRE, 0, MAX_DAMPING),
  );
  writer.setWord(at + Dynamic.gravityScale, amount('gravity_scale', 1, -MAX_GRAVITY_SCALE / METRE, MAX_GRAVITY_SCALE));
  writer.setWord(at + Dynamic.mask, checkLayers(orDefault(motion.mask, -1), 'motion.mask'));
  writer.setWord(at + Dynamic.canSleep, Number(checkBoolean(orDefault(motion.can_sleep, true), 'motion.can_sleep')));
  if (orDefault(motion.frame, null) !== null) writer.setWord(at + Dynamic.frameId, idOf(motion.frame, 'motion.frame'));
  for (const [key, offset, flag, limit, unit] of [
    ['linear', Dynamic.linearX, Dynamic.hasLinear, SPEED_LIMIT, 'm/s'],
    ['angular', Dynamic.angularX, Dynamic.hasAngular, MAX_SPIN, 'rad/s'],
  ] as const) {
    if (motion[key] === undefined) continue;
    writer.setVector(at + offset, checkVelocity(motion[key], `motion.${key}`, limit, unit, isYUp), METRE);
    writer.setWord(at + flag, 1);
  }
}

export function encodeGravity(value: unknown): Uint8Array {
  const writer = new CommandWriter(GravityCommandLayout.BYTES);
  const gravity = checkNumber(orDefault(value, DEFAULT_GRAVITY / METRE), 'gravity', 0, MAX_GRAVITY / METRE, 'm/s²');
  writer.setLong(GravityCommandLayout.gravity, gravity * METRE);
  return writer.finish(CommandKind.SetGravity, 0);
}
