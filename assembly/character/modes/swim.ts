import { Body } from '../../body/body';
import { tickRate } from '../../body/clock';
import { clamp, METRE, ONE, ratio } from '../../math/fixed';
import { squareRoot } from '../../math/roots';
import { Vector } from '../../math/vector';
import { fromAxesOf } from '../state/axes';
import { Character, CharacterFlag } from '../state/character';
import { restoreAirJumps, takeOff } from '../state/landing';
import { Mode } from '../state/mode';
import { setMode } from '../state/mount';
import { TOUCH } from '../state/tolerances';
import { getFreeWish, steerFreely } from './free-move';
import { isAtRiser } from './grip';
import { floatingDepthOf, fullDepthOf } from './water';

// The mode `swim`. Its own velocity is its strokes, its buoyancy and the flow, so that a current takes it up no bank that it
// could not swim up. A fall or a knock is inherited velocity, which drag takes away. Where the water is too shallow to float
// in it stands, so that beaches and stairs are a ground move's work.

/** How fast it comes up with no input. */
export const FLOAT_SPEED: i64 = METRE;
/** Per second: it closes on its floating depth at this times the way left, and gains this times its speed. No tick overshoots. */
const RESPONSE: i64 = 4;
/** This near (0.24 mm) to its floating depth, and with this little (1 mm/s) left of a fall, it is at rest. */
const AFLOAT: i64 = 4 * TOUCH;
const STILL: i64 = METRE >> 10;
/** Speeds lose this many fraction bits, so that their squares fit. */
const SQUARED_BITS: i64 = 8;

const wish = Vector.scratch();
const flow = Vector.scratch();

/** Whether it is high enough to jump, or to climb out. */
export function isAtSurface(character: Character, depth: i64): bool {
  return depth <= floatingDepthOf(character) + (character.radius >> 2);
}

/** A jump that takes its centre as far above the surface as a jump from the ground rises. */
export function leapSpeedOf(character: Character, depth: i64): i64 {
  const speed = character.jumpSpeed >> SQUARED_BITS;
  const lift = 2 * (character.gravity >> SQUARED_BITS) * (max<i64>(depth, 0) >> SQUARED_BITS);
  return speed === 0 ? 0 : squareRoot(speed * speed + lift) << SQUARED_BITS;
}

/** All its velocity but what it could swim at is left to drag. */
export function startSwimming(character: Character, water: Body): void {
  if (character.isOnHead) takeOff(character);
  setMode(character, Mode.Swim, water);
  character.inherited.add(character.fall);
  character.inherited.add(character.steering);
  character.fall.clear();
  character.steering.limitLength(character.rare.swimSpeed);
  character.inherited.subtract(character.steering);
  character.mark(CharacterFlag.Rising, false);
  restoreAirJumps(character);
}

/** An implicit step, which is stable at any drag. */
function applyDrag(character: Character, water: Body): void {
  const inherited = character.inherited;
  inherited.setScaled(inherited, ratio(tickRate * METRE, tickRate * METRE + water.policies.waterDrag));
  if (inherited.span() < STILL) inherited.clear();
  character.knock.clear();
}

export function steerSwimmer(character: Character, depth: i64): void {
  const rare = character.rare;
  const water = changetype<Body>(character.mount);
  const excess = depth - floatingDepthOf(character);
  const isHigh = isAtSurface(character, depth);
  if (character.isGrounded && !isHigh) takeOff(character);
  character.mayTouchBottom = excess <= character.radius >> 3;
  const isDiving = rare.rise < 0 && !character.isGrounded;
  getFreeWish(wish, character, rare.swimSpeed, isDiving || !isHigh ? rare.rise : 0);
  let fastestRise = abs(excess) <= AFLOAT ? 0 : RESPONSE * excess;
  const isUnder = depth >= fullDepthOf(character);
  if (isUnder) fastestRise = rare.swimSpeed + FLOAT_SPEED;
  else if (isHigh && !character.isGrounded && isAtRiser(character)) fastestRise = FLOAT_SPEED;
  if (!isDiving) wish.z = clamp(fastestRise, -FLOAT_SPEED, max(wish.z, FLOAT_SPEED));
  flow.copy(water.policies.flow);
  fromAxesOf(water, flow, character, ONE);
  wish.add(flow);
  if (character.isGrounded) wish.z = 0;
  steerFreely(character, wish, RESPONSE * max(rare.swimSpeed + flow.length(), 2 * FLOAT_SPEED));
  if (!isUnder) character.fallZ = min(character.fallZ, max<i64>(fastestRise, 0));
  applyDrag(character, water);
}
