import { Body } from '../../body/body';
import { fixedRootOf, isDescendant } from '../../body/hierarchy';
import { ONE } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { toAxesOf } from './axes';
import { Character } from './character';
import { locate } from './position';

// An attached character keeps its own up, and its centre keeps to a place on its seat. So its anchor is worked out
// afresh from that place whenever either has turned, and no error adds up.

/** The anchor that puts its centre in its place, for the poses that end the tick. */
export function getSeatAnchor(out: Vector, character: Character): void {
  out.set(0, 0, -character.halfHeight);
  toAxesOf(character.mount, out, character, ONE);
  out.add(character.rare.seat);
}

/** For after a change of its size or its up. */
export function reseat(character: Character): void {
  getSeatAnchor(character.anchor, character);
  locate(character);
}

/** How many levels above the seat's own fixed root that of a body is, or -1 if it is not fixed to an ancestor of the seat. */
export function levelAboveSeat(character: Character, body: Body): i32 {
  const seat = fixedRootOf(changetype<Body>(character.mount));
  const root = fixedRootOf(body);
  return isDescendant(seat, root) ? <i32>seat.depth - <i32>root.depth : -1;
}

/** Whether a body is not solid to an attached character: it is one-way, or part of the vehicle. */
export function passesSitter(character: Character, body: Body): bool {
  return body.policies.isOneWay !== 0 || <u32>levelAboveSeat(character, body) <= <u32>character.rare.vehicleLevels;
}
