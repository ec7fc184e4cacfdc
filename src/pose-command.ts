import { isList, wrongType } from './arguments/values.js';
import {
  COORDINATE_LIMIT,
  checkRotation,
  checkVector,
  ROTATION_SQUARE_SLACK,
  SPEED_LIMIT,
} from './arguments/vectors.js';
import { SurefootError } from './error.js';
import { BodyLayout, CommandKind, MAX_TICK_RATE, METRE, ONE, PoseCommandLayout } from './generated/layout.js';
import type { Locator } from './handle.js';

// `move_to` runs for every driven body on every tick. Engines box each number that crosses a call they have not
// inlined, which tripled its cost, so this is one function with local constants. The general checks run only to
// name what is wrong with an argument.

const LIMIT = COORDINATE_LIMIT;
const SLACK = ROTATION_SQUARE_SLACK;
const LENGTH_UNIT = METRE;
const ROTATION_UNIT = ONE;
const WORD = 0x1_0000_0000;
const OWN_ORIGIN = BodyLayout.ownOrigin;
const POSITION = PoseCommandLayout.x / 4;
const ROTATION = PoseCommandLayout.rotationX / 4;
/** The present position is rounded, so a move at exactly the limit can seem this much faster. */
const FASTEST_MOVE = SPEED_LIMIT + MAX_TICK_RATE / METRE;

type Parts = Partial<Record<'x' | 'y' | 'z' | 'w' | number, number>>;

const NO_PARTS: Parts = {};
/** The scaled position, then the rotation, in the core's axes. */
const pose = new Float64Array(7);

function partsOf(value: unknown, count: number): Parts {
  if (typeof value !== 'object' || value === null) return NO_PARTS;
  return (value as Parts).x !== undefined || (isList(value) && value.length === count) ? (value as Parts) : NO_PARTS;
}

function refuse(value: unknown, name: 'position' | 'rotation'): never {
  if (name === 'position') checkVector(value, name, LIMIT, false);
  else checkRotation(value, name, false);
  throw wrongType(name, 'the same each time it is read', value);
}

/** Checks and queues a `move_to` or a `teleport` for the body at an address. */
export function queuePose(locator: Locator, address: number, kind: number, position: unknown, rotation: unknown): void {
  const { link } = locator;
  const { isYUp } = link;
  const p = partsOf(position, 3);
  const isNamed = p.x !== undefined;
  const x = isNamed ? p.x : p[0];
  const y = isNamed ? p.y : p[1];
  const z = isNamed ? p.z : p[2];
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') refuse(position, 'position');
  if (!(Math.abs(x) <= LIMIT && Math.abs(y) <= LIMIT && Math.abs(z) <= LIMIT)) refuse(position, 'position');
  pose[0] = x * LENGTH_UNIT;
  pose[1] = (isYUp ? -z : y) * LENGTH_UNIT;
  pose[2] = (isYUp ? y : z) * LENGTH_UNIT;

  if (rotation === undefined) {
    pose[3] = pose[4] = pose[5] = pose[6] = 0;
  } else {
    const q = partsOf(rotation, 4);
    const hasNames = q.x !== undefined;
    const qx = hasNames ? q.x : q[0];
    const qy = hasNames ? q.y : q[1];
    const qz = hasNames ? q.z : q[2];
    const qw = hasNames ? q.w : q[3];
    if (typeof qx !== 'number' || typeof qy !== 'number' || typeof qz !== 'number' || typeof qw !== 'number')
      refuse(rotation, 'rotation');
    if (!(Math.abs(qx * qx + qy * qy + qz * qz + qw * qw - 1) <= SLACK)) refuse(rotation, 'rotation');
    pose[3] = qx;
    pose[4] = isYUp ? -qz : qy;
    pose[5] = isYUp ? qy : qz;
    pose[6] = qw;
  }

  if (kind === CommandKind.MoveTo) {
    const { words } = link;
    let square = 0;
    for (let axis = 0, at = words[(address + OWN_ORIGIN) >>> 2] >>> 2; axis < 3; axis++, at += 2) {
      const travel = pose[axis] - (words[at + 1] * WORD + (words[at] >>> 0));
      square += travel * travel;
    }
    const speed = (Math.sqrt(square) / LENGTH_UNIT) * link.tickRate;
    if (speed > FASTEST_MOVE) {
      const cause = `move_to would move body ${locator.id} at ${speed} m/s, over the limit of ${SPEED_LIMIT} m/s`;
      throw new SurefootError('out_of_range', `${cause}; use teleport for a jump.`);
    }
  }

  // The same roundings as `writeLong` and `toUnit`.
  const command = link.queue(kind, PoseCommandLayout.BYTES, locator.id);
  const { words } = link;
  for (let axis = 0; axis < 3; axis++) {
    const whole = Math.trunc(pose[axis] + (pose[axis] < 0 ? -0.5 : 0.5));
    const high = Math.floor(whole / WORD);
    words[command + POSITION + 2 * axis] = whole - high * WORD;
    words[command + POSITION + 2 * axis + 1] = high;
  }
  for (let part = 0; part < 4; part++) {
    words[command + ROTATION + part] = pose[3 + part] * ROTATION_UNIT + (pose[3 + part] < 0 ? -0.5 : 0.5);
  }
}
