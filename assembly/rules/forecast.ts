import { assertStage, DEBUG, Stage } from '../base/debug';
import { Block, copyRecord, List } from '../base/storage';
import { hazards, movers } from '../body/bodies';
import { Body, BodyState } from '../body/body';
import { boundRegion, boundSweep, findBodies, refitTrees } from '../body/broadphase';
import { setPerTick } from '../body/clock';
import { pointVelocity } from '../body/delta';
import { proposePose, rideSupport } from '../body/motion';
import { PolicyState } from '../body/policies';
import { FORECAST_WORK, MAX_WORK } from '../character/collide/work';
import { Character, CrushOutcome, characters, Limit } from '../character/state/character';
import { FORECAST_PERIOD } from '../character/state/crush-warnings';
import { locate } from '../character/state/position';
import { Bounds } from '../collision/bounds';
import { METRE } from '../math/fixed';
import { MAX_SPEED } from '../math/limits';
import { Vector } from '../math/vector';
import { repose } from '../world/registry';
import { world } from '../world/state';
import { forgetCrush, harmfulCloser, warn } from './harm';
import { resolveCarries } from './holds';

// Runs the platforms' part of the coming ticks for the harmful bodies, the characters in their way and the movers
// near those, to warn ahead of contact. Then it puts all back. It is only advice: what guarantees the warning is
// that a body holds until it has run. So it can stop at its bounds in silence.

/** Movers and hazards this near (1 m) to a character's way may push it or pinch it. */
const NEAR: i64 = METRE;
/** It looks at most this many ticks ahead. */
const LONGEST_HORIZON = 1024;
/** Each of those ticks costs something for every mover, so with over 128 movers it looks less far, down to the shortest. */
const MAX_MOVER_TICKS = 128 * LONGEST_HORIZON;
const SHORTEST_HORIZON = 64;

/** A body's state follows these bounds of all its coming poses, and then its policies. */
const SAVED_STATE: usize = offsetof<Bounds>();
const SAVED_POLICIES: usize = SAVED_STATE + offsetof<BodyState>();
const SAVED_BYTES: usize = SAVED_POLICIES + offsetof<PolicyState>();

/** What a forecast changes of a character. It starts with the anchor. */
@unmanaged
class SavedCharacter extends Vector {
  character: Character;
  limit: Limit;
}

/** The bodies that are run ahead, parents first. */
const previewed = List.create<Body>();
const savedBodies = Block.reserve();
/** The characters whose fate is still open. */
const watched = List.create<Character>();
const savedCharacters = Block.reserve();

const region = Bounds.scratch();
const way = Vector.scratch();
const velocity = Vector.scratch();

export function makeRoomForForecast(characterCount: i32, bodyCount: i32): void {
  previewed.makeRoom(bodyCount);
  savedBodies.ensure(<usize>bodyCount * SAVED_BYTES);
  watched.makeRoom(characterCount);
  savedCharacters.ensure(<usize>characterCount * offsetof<SavedCharacter>());
}

/** Hazards take turns, which spreads the cost over the ticks. */
function isDue(body: Body): bool {
  const isHazard = body.isScripted && body.policies.isHarmful && body.isSolid;
  return isHazard && (world.tick + <i64>body.id) % FORECAST_PERIOD === 0;
}

function horizonOf(hazard: Body): i32 {
  return hazard.policies.warningTicks + FORECAST_PERIOD;
}

function markWithAncestors(body: Body | null): void {
  if (!body || !body.isMobile || body.isMarked) return;
  body.isMarked = true;
  markWithAncestors(body.prop ? body.support : body.parent);
}

function savedAt(index: i32): usize {
  if (DEBUG) assert(<usize>(index + 1) * SAVED_BYTES <= savedBodies.capacity, 'No room was made for a forecast');
  return savedBodies.start + <usize>index * SAVED_BYTES;
}

/** Lists the marked bodies in `previewed`, and saves their state. */
function savePreviewed(withChildren: bool): void {
  previewed.count = 0;
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    const parent = body.parent;
    if (withChildren && parent && parent.isMarked) body.isMarked = true;
    if (!body.isMarked) continue;
    const saved = savedAt(previewed.count);
    changetype<Bounds>(saved).copy(body.bounds);
    copyRecord<BodyState>(changetype<BodyState>(saved + SAVED_STATE), body);
    copyRecord(changetype<PolicyState>(saved + SAVED_POLICIES), body.policies);
    previewed.push(body);
  }
  for (let index = 0; index < previewed.count; index++) previewed.at(index).isMarked = false;
}

function restorePreviewed(): void {
  for (let index = 0; index < previewed.count; index++) {
    const body = previewed.at(index);
    copyRecord<BodyState>(body, changetype<BodyState>(savedAt(index) + SAVED_STATE));
    copyRecord(body.policies, changetype<PolicyState>(savedAt(index) + SAVED_POLICIES));
    repose(body);
  }
}

function advancePreviewed(): void {
  for (let index = 0; index < previewed.count; index++) {
    const body = previewed.at(index);
    if (body.prop) rideSupport(body);
    else proposePose(body);
    boundSweep(body);
  }
}

/** Lets searches find each hazard wherever it will be. */
function boundHazards(horizon: i32): void {
  savePreviewed(false);
  for (let step = 0; step < horizon; step++) {
    advancePreviewed();
    for (let index = 0; index < previewed.count; index++)
      changetype<Bounds>(savedAt(index)).merge(previewed.at(index).bounds);
  }
  restorePreviewed();
  for (let index = 0; index < previewed.count; index++)
    boundRegion(previewed.at(index), changetype<Bounds>(savedAt(index)));
  refitTrees();
}

function boundWay(character: Character, horizon: i32): void {
  const carrier = character.carrier;
  way.clear();
  if (!character.isGrounded) character.basis.rotate(way, character.inherited);
  if (carrier && carrier.isTransport) {
    pointVelocity(velocity, carrier, character.position);
    way.add(velocity);
    carrier.pose.rotate(velocity, carrier.policies.belt);
    way.add(velocity);
  }
  way.limitLength(MAX_SPEED);
  way.setMultiple(way, horizon);
  setPerTick(way, way);
  // A way that turns can lead anywhere within its length.
  const stray = carrier && !carrier.turn.vector.isZero() ? way.length() : 0;
  way.add(character.position);
  region.setPoint(character.position);
  if (stray > 0) region.grow(stray);
  else region.include(way);
  if (character.frame) region.grow(2 * character.halfHeight);
  else region.highZ += 2 * character.halfHeight;
  region.grow(character.radius + NEAR);
}

function watchIfNear(character: Character, horizon: i32): void {
  boundWay(character, horizon);
  const nearby = findBodies(region, false, null, character.mask);
  let isNear = character.isAttached && isDue(changetype<Body>(character.mount));
  for (let index = 0; index < nearby.count && !isNear; index++) isNear = isDue(nearby.at(index));
  if (!isNear) return;
  for (let index = 0; index < nearby.count; index++) markWithAncestors(nearby.at(index));
  markWithAncestors(character.carrier);
  markWithAncestors(character.frame);
  const place = savedCharacters.recordAt<SavedCharacter>(watched.count);
  place.copy(character.anchor);
  place.character = character;
  place.limit = character.limit;
  character.limit = Limit.None;
  character.sweepWork = MAX_WORK - FORECAST_WORK;
  watched.push(character);
}

/** Warns a character of what pinches it `step` ticks on, or else takes it along. False once its fate is known. */
function follow(character: Character, step: i32): bool {
  // Past a bound the way is unknown, and each further step would cost as much again.
  const isWithinBounds = character.limit === Limit.None && character.sweepWork < MAX_WORK;
  let isOpen = isWithinBounds && character.crushOutcome === CrushOutcome.None;
  for (let index = 0; index < <i32>character.crusherCount; index++) {
    const body = harmfulCloser(character, index);
    if (body && step < horizonOf(body)) warn(character, body, step);
    isOpen = isOpen && !body;
  }
  forgetCrush(character);
  if (character.isDisplaced) character.anchor.copy(character.displaced);
  locate(character);
  return isOpen;
}

function runAhead(horizon: i32): void {
  const savedCount = watched.count;
  savePreviewed(true);
  for (let step = 0; step < horizon && watched.count > 0; step++) {
    advancePreviewed();
    refitTrees();
    resolveCarries(previewed, watched, true);
    let kept = 0;
    for (let index = 0; index < watched.count; index++) {
      if (follow(watched.at(index), step)) watched.put(kept++, watched.at(index));
    }
    watched.count = kept;
  }
  restorePreviewed();
  for (let index = 0; index < savedCount; index++) {
    const place = savedCharacters.recordAt<SavedCharacter>(index);
    place.character.anchor.copy(place);
    place.character.limit = place.limit;
    place.character.sweepWork = 0;
    locate(place.character);
  }
}

/** What the last tick swept is not state, so nothing here may see it. */
function stillMovers(): void {
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    body.isMoving = false;
    body.isTurning = false;
    body.isSelfMoving = false;
    body.stray = 0;
    boundSweep(body);
  }
}

export function forecastCrushes(): void {
  assertStage(Stage.LookAhead);
  let horizon = 0;
  for (let index = 0; index < hazards.count; index++) {
    if (!isDue(hazards.at(index))) continue;
    horizon = max(horizon, horizonOf(hazards.at(index)));
    markWithAncestors(hazards.at(index));
  }
  if (horizon === 0) return;
  horizon = min(horizon, min(max(MAX_MOVER_TICKS / movers.count, SHORTEST_HORIZON), LONGEST_HORIZON));
  stillMovers();
  boundHazards(horizon);
  watched.count = 0;
  for (let index = 0; index < characters.count; index++) {
    if (characters.at(index).isAlive) watchIfNear(characters.at(index), horizon);
  }
  if (watched.count === 0) return;
  stillMovers();
  runAhead(horizon);
}
