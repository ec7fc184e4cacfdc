import type { Body } from '../api/body.js';
import { SurefootError } from '../error.js';
import { addScaled, cross, dot, subtract } from '../math/vectors.js';
import type { Rotation, Vector } from '../types.js';
import type { Jolt } from './module.js';

// A mirror has its Jolt body's centre of mass, so giving it the pose of the origin gives it that of the centre
// too. Unlike the centre, the origin stays put when the shape changes.

/** Metres. Well above what a pose loses on its way into the world and back. */
const SAME_POSITION = 1e-6;
/** The same for half the angle between two rotations, in radians. */
const SAME_TURN = 1e-7;

const position: Vector = { x: 0, y: 0, z: 0 };
const rotation: Rotation = { x: 0, y: 0, z: 0, w: 1 };
const ownPosition: Vector = { ...position };
const ownRotation: Rotation = { ...rotation };

/** Runs for every awake body on every tick, so it makes no objects. */
function sample(source: Jolt.Body): void {
  const origin = source.GetPosition();
  position.x = origin.GetX();
  position.y = origin.GetY();
  position.z = origin.GetZ();
  const turn = source.GetRotation();
  rotation.x = turn.GetX();
  rotation.y = turn.GetY();
  rotation.z = turn.GetZ();
  rotation.w = turn.GetW();
}

function isAtSample(mirror: Body): boolean {
  const offset = subtract(mirror.get_position(ownPosition), position);
  const own = mirror.get_rotation(ownRotation);
  // The vector part of the rotation from one to the other, whose length is the sine of half its angle.
  const turn = addScaled(addScaled(cross(own, rotation), rotation, -own.w), own, rotation.w);
  return dot(offset, offset) <= SAME_POSITION * SAME_POSITION && dot(turn, turn) <= SAME_TURN * SAME_TURN;
}

/** A teleport makes every character settle again, so one that would change nothing is left out. */
export function teleportTo(mirror: Body, source: Jolt.Body): void {
  sample(source);
  if (!isAtSample(mirror)) mirror.teleport(position, rotation);
}

export function sweepTo(mirror: Body, source: Jolt.Body): void {
  sample(source);
  try {
    mirror.move_to(position, rotation);
  } catch (error) {
    // `MoveKinematic` has no speed limit, and games use it for jumps.
    if (!(error instanceof SurefootError) || error.code !== 'out_of_range') throw error;
    mirror.teleport(position, rotation);
  }
}
