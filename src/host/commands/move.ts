import { CommandKind, MoveCommandLayout, ONE } from '../../generated/layout.js';
import { checkAngle, checkNumber } from '../encoding/values.js';
import { toTurns } from '../fixed.js';
import type { Locator } from '../locator.js';

// `set_move` runs for every character on every tick. It is kept short, with local constants, so that engines inline it
// and box none of its numbers.

const KIND = CommandKind.SetMove;
const BYTES = MoveCommandLayout.BYTES;
const X = MoveCommandLayout.x / 4;
const Y = MoveCommandLayout.y / 4;
const YAW = MoveCommandLayout.yaw / 4;
const UNUSED = MoveCommandLayout.unused / 4;
const UNIT = ONE;

/** Dividing by the larger part keeps the direction; the core then caps the length. */
function queueLongMove(locator: Locator, x: number, y: number, yaw: number): void {
  const larger = Math.max(Math.abs(checkNumber(x, 'x')), Math.abs(checkNumber(y, 'y')));
  queueMove(locator, x / larger, y / larger, yaw);
}

export function queueMove(locator: Locator, x: number, y: number, yaw: number): void {
  if (!(typeof x === 'number' && typeof y === 'number' && Math.abs(x) <= 1 && Math.abs(y) <= 1)) {
    queueLongMove(locator, x, y, yaw);
    return;
  }
  const turns = yaw === 0 ? 0 : toTurns(checkAngle(yaw, 'yaw'));
  const command = locator.queue(KIND, BYTES);
  const { words } = locator.link;
  // The same rounding as `toUnit`.
  words[command + X] = x * UNIT + (x < 0 ? -0.5 : 0.5);
  words[command + Y] = y * UNIT + (y < 0 ? -0.5 : 0.5);
  words[command + YAW] = turns;
  words[command + UNUSED] = 0;
}
