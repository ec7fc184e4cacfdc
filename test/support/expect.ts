// Assertions that are cheap enough for every tick, and that say how far off a value was.
import type { Character, RotationLike, VectorLike } from 'surefoot';
import { angle_between, to_quaternion } from './poses.js';
import { ANGLE_TOLERANCE, POSITION_TOLERANCE } from './tolerances.js';
import { distance, to_vec, type Vec } from './vectors.js';

const as_vec = (value: number | VectorLike): Vec => (typeof value === 'number' ? [value, 0, 0] : to_vec(value));
const show = (value: number | VectorLike) => (typeof value === 'number' ? value : `(${to_vec(value).join(', ')})`);

export function expect_near<Value extends number | VectorLike>(
  actual: Value,
  expected: Value extends number ? number : VectorLike,
  tolerance = POSITION_TOLERANCE,
  label = 'value',
): void {
  const error = distance(as_vec(actual), as_vec(expected));
  if (error <= tolerance) return;
  throw new Error(`${label}: ${show(actual)} is ${error} from ${show(expected)}; at most ${tolerance} is allowed.`);
}

export function expect_position(
  object: { get_position(): VectorLike },
  expected: VectorLike,
  tick: number,
  tolerance = POSITION_TOLERANCE,
): void {
  expect_near(object.get_position(), expected, tolerance, `position on tick ${tick}`);
}

export function expect_rotation(actual: RotationLike, expected: RotationLike, label = 'rotation'): void {
  expect_near(angle_between(to_quaternion(actual), to_quaternion(expected)), 0, ANGLE_TOLERANCE, `angle off, ${label}`);
}

export function expect_grounded(character: Character, tick: number, expected = true): void {
  if (character.is_grounded() === expected) return;
  const place = show(character.get_position());
  throw new Error(`Tick ${tick}: character ${character.id} at ${place} is in state ${character.get_ground_state()}.`);
}
