import { SurefootError } from '../../error.js';
import { BodyLayout, CommandKind, MAX_TICK_RATE, METRE, ONE, PoseCommandLayout } from '../../generated/layout.js';
import { addScaled, lengthOf } from '../../math/vectors.js';
import { isList, wrongType } from '../encoding/values.js';
import {
  COORDINATE_LIMIT,
  checkRotation,
  checkVector,
  ROTATION_SQUARE_SLACK,
  SPEED_LIMIT,
} from '../encoding/vectors.js';
import type { Locator } from '../locator.js';
import { missedTargetOf } from '../records/body.js';

// `move_to` runs for every driven body on every tick. Engines box each number that crosses a call they have not
// inlined, which tripled its cost, so this is one function with local constants. The general checks run only to
// name what is wrong with an argument.

const LIMIT = COORDINATE_LIMIT;
const SLACK = ROTATION_SQUARE_SLACK;
const LENGTH_UNIT = METRE;
const ROTATION_UNIT = ONE;
const WORD = 0x1_0000_0000;
const MOVE_TO = CommandKind.MoveTo;
const BYTES = PoseCommandLayout.BYTES;
const OWN_ORIGIN = BodyLayout.ownOrigin;
const POSITION = PoseCommandLayout.x / 4;
const ROTATION = PoseCommandLayout.rotationX / 4;
/** The present position is rounded, so a move at exactly the limit can seem this much faster. */
const FASTEST_MOVE = SPEED_LIMIT * METRE + MAX_TICK_RATE;
const FASTEST_SQUARE = FASTEST_MOVE * FASTEST_MOVE;

type Parts = Partial<Record<'x' | 'y' | 'z' | 'w' | number, number>>;

const NO_PARTS: Parts = {};

function partsOf(value: unknown, count: number): Parts {
  if (typeof value !== 'object' || value === null) return NO_PARTS;
  return (value as Parts).x !== undefined || (isList(value) && value.length === count) ? (value as Parts) : NO_PARTS;
}

function refuse(value: unknown, name: 'position' | 'rotation'): never {
  if (name === 'position') checkVector(value, name, LIMIT, false);
  else checkRotation(value, name, false);
  throw wrongType(name, 'the same each time it is read', value);
}

/** For a target that is too far from the body. One that was held is behind, and its target counts from the last one. */
function checkSpeed(locator: Locator, address: number, square: number, x: number, y: number, z: number): void {
  const { link } = locator;
  const missed = missedTargetOf(link, address);
  const step = missed && lengthOf(addScaled({ x, y, z }, missed, -LENGTH_UNIT));
  if (step !== undefined && step * link.tickRate <= FASTEST_MOVE) return;
  const speed = ((step ?? Math.sqrt(square)) / LENGTH_UNIT) * link.tickRate;
  const cause = `move_to would move body ${locator.id} at ${speed} m/s, over the limit of ${SPEED_LIMIT} m/s`;
  throw new SurefootError('out_of_range', `${cause}; use teleport for a jump.`);
}

/** Checks and queues a `move_to` or a `teleport` for the body at an address. */
export function queuePose(locator: Locator, address: number, kind: number, position: unknown, rotation: unknown): void {
  const { link } = locator;
  const { isYUp } = link;
  const p = partsOf(position, 3);
  const isNamed = p.x !== undefined;
  const px = isNamed ? p.x : p[0];
  const py = isNamed ? p.y : p[1];
  const pz = isNamed ? p.z : p[2];
  if (typeof px !== 'number' || typeof py !== 'number' || typeof pz !== 'number') refuse(position, 'position');
  if (!(Math.abs(px) <= LIMIT && Math.abs(py) <= LIMIT && Math.abs(pz) <= LIMIT)) refuse(position, 'position');
  const x = px * LENGTH_UNIT;
  const y = (isYUp ? -pz : py) * LENGTH_UNIT;
  const z = (isYUp ? py : pz) * LENGTH_UNIT;

  let turnX = 0;
  let turnY = 0;
  let turnZ = 0;
  let turnW = 0;
  if (rotation !== undefined) {
    const q = partsOf(rotation, 4);
    const hasNames = q.x !== undefined;
    const qx = hasNames ? q.x : q[0];
    const qy = hasNames ? q.y : q[1];
    const qz = hasNames ? q.z : q[2];
    const qw = hasNames ? q.w : q[3];
    if (typeof qx !== 'number' || typeof qy !== 'number' || typeof qz !== 'number' || typeof qw !== 'number')
      refuse(rotation, 'rotation');
    if (!(Math.abs(qx * qx + qy * qy + qz * qz + qw * qw - 1) <= SLACK)) refuse(rotation, 'rotation');
    // The same rounding as `toUnit`.
    turnX = (qx * ROTATION_UNIT + (qx < 0 ? -0.5 : 0.5)) | 0;
    turnY = (qy * ROTATION_UNIT + (qy < 0 ? -0.5 : 0.5)) | 0;
    turnZ = (qz * ROTATION_UNIT + (qz < 0 ? -0.5 : 0.5)) | 0;
    turnW = (qw * ROTATION_UNIT + (qw < 0 ? -0.5 : 0.5)) | 0;
  }

  if (kind === MOVE_TO) {
    const { words } = link;
    const at = words[(address + OWN_ORIGIN) >>> 2] >>> 2;
    const travelX = x - (words[at + 1] * WORD + (words[at] >>> 0));
    const travelY = y - (words[at + 3] * WORD + (words[at + 2] >>> 0));
    const travelZ = z - (words[at + 5] * WORD + (words[at + 4] >>> 0));
    const square = travelX * travelX + travelY * travelY + travelZ * travelZ;
    if (square * link.tickRate * link.tickRate > FASTEST_SQUARE) checkSpeed(locator, address, square, x, y, z);
  }

  // The same rounding as `writeLong`.
  const wholeX = Math.trunc(x + (x < 0 ? -0.5 : 0.5));
  const wholeY = Math.trunc(y + (y < 0 ? -0.5 : 0.5));
  const wholeZ = Math.trunc(z + (z < 0 ? -0.5 : 0.5));
  const command = link.queue(kind, BYTES, locator.id);
  const { words } = link;
  words[command + POSITION] = wholeX;
  words[command + POSITION + 1] = Math.floor(wholeX / WORD);
  words[command + POSITION + 2] = wholeY;
  words[command + POSITION + 3] = Math.floor(wholeY / WORD);
  words[command + POSITION + 4] = wholeZ;
  words[command + POSITION + 5] = Math.floor(wholeZ / WORD);
  words[command + ROTATION] = turnX;
  words[command + ROTATION + 1] = isYUp ? -turnZ : turnY;
  words[command + ROTATION + 2] = isYUp ? turnY : turnZ;
  words[command + ROTATION + 3] = turnW;
}
