// Assertions that are cheap enough for every tick, and that say how far off a value was.
import type { Character, RotationLike, VectorLike } from 'surefoot';
import { angleBetween, toQuaternion } from './poses.js';
import { ANGLE_TOLERANCE, POSITION_TOLERANCE } from './tolerances.js';
import { distance, toVec, type Vec } from './vectors.js';

const asVec = (value: number | VectorLike): Vec => (typeof value === 'number' ? [value, 0, 0] : toVec(value));
const show = (value: number | VectorLike) => (typeof value === 'number' ? value : `(${toVec(value).join(', ')})`);

export function expectNear<Value extends number | VectorLike>(
  actual: Value,
  expected: Value extends number ? number : VectorLike,
  tolerance = POSITION_TOLERANCE,
  label = 'value',
): void {
  const error = distance(asVec(actual), asVec(expected));
  if (error <= tolerance) return;
  throw new Error(`${label}: ${show(actual)} is ${error} from ${show(expected)}; at most ${tolerance} is allowed.`);
}

export function expectPosition(
  object: { get_position(): VectorLike },
  expected: VectorLike,
  tick: number,
  tolerance = POSITION_TOLERANCE,
): void {
  expectNear(object.get_position(), expected, tolerance, `position on tick ${tick}`);
}

export function expectRotation(actual: RotationLike, expected: RotationLike, label = 'rotation'): void {
  expectNear(angleBetween(toQuaternion(actual), toQuaternion(expected)), 0, ANGLE_TOLERANCE, `angle off, ${label}`);
}

export function expectGrounded(character: Character, tick: number, expected = true): void {
  if (character.is_grounded() === expected) return;
  const place = show(character.get_position());
  throw new Error(`Tick ${tick}: character ${character.id} at ${place} is in state ${character.get_ground_state()}.`);
}
