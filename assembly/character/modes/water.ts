import { Body } from '../../body/body';
import { Bounds } from '../../collision/bounds';
import { Vector } from '../../math/vector';
import { beginCastDown, castAtBody } from '../collide/cast-down';
import { findBodiesNear } from '../collide/near-bodies';
import { Character } from '../state/character';
import { Mode } from '../state/mode';
import { getCenter } from '../state/position';
import { TOUCH } from '../state/tolerances';

// Which water a character is in, and how deep.

@unmanaged
export class Immersion {
  /** From its centre up to the surface, but no more than `fullDepthOf`. */
  depth: i64;
  /** Null if its centre is in none. */
  water: Body | null;
}

const immersion = changetype<Immersion>(memory.data(offsetof<Immersion>(), 8));
const region = Bounds.scratch();
const point = Vector.scratch();

/** The depth at which its head is under. */
export function fullDepthOf(character: Character): i64 {
  return character.halfHeight + character.radius;
}

/** It floats with a quarter of its height out of the water. */
export function floatingDepthOf(character: Character): i64 {
  return fullDepthOf(character) >> 1;
}

function holdsPoint(water: Body, character: Character, height: i64): bool {
  point.set(0, 0, height);
  const cast = beginCastDown(character, point, 0);
  castAtBody(cast, water);
  return cast.owner !== 0;
}

/** A swimmer comes out a little higher than it goes in, so that its mode does not flicker at the surface. */
function holdsCenter(water: Body, character: Character): bool {
  if (holdsPoint(water, character, character.halfHeight)) return true;
  return character.mode === Mode.Swim && holdsPoint(water, character, character.halfHeight - (character.radius >> 3));
}

/** Where waters overlap, the smaller counts, as a current does in a lake. */
function isSmaller(first: Body, second: Body): bool {
  return first.radius < second.radius || (first.radius === second.radius && first.id < second.id);
}

/** Valid until the next call. */
export function findImmersion(character: Character): Immersion {
  const reach = fullDepthOf(character);
  getCenter(point, character);
  region.setPoint(point);
  region.grow(reach);
  const nearby = findBodiesNear(character, region, true, character.mask << 32);
  let water: Body | null = null;
  for (let index = 0; index < nearby.count; index++) {
    const body = nearby.at(index);
    if (body.policies.isWater && (!water || isSmaller(body, water)) && holdsCenter(body, character)) water = body;
  }
  immersion.water = water;
  immersion.depth = 0;
  if (!water) return immersion;
  // The surface may be that of another body, on top of this one.
  point.set(0, 0, character.halfHeight + reach + TOUCH);
  const cast = beginCastDown(character, point, 2 * reach);
  for (let index = 0; index < nearby.count; index++)
    if (nearby.at(index).policies.isWater) castAtBody(cast, nearby.at(index));
  if (cast.owner !== 0) immersion.depth = reach - cast.distance;
  return immersion;
}
