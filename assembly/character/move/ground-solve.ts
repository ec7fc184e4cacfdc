import { clamp, dot, ONE, ratio, roundProduct, scale } from '../../math/fixed';
import { UP, Vector } from '../../math/vector';
import { Contact, ContactList } from '../collide/contact';
import { PLANE_SET_BYTES, Plane, PlaneSet } from '../collide/plane-solver';
import { Stance } from '../state/character';
import { NOISE, OVERLAP, PLACEMENT_SNAP, TOUCH } from '../state/tolerances';
import { findCrease } from './crease';
import { MoveContext } from './move-context';
import { Support } from './support';

// What the rounds of one ground move have learnt, and the solve for the best place on its floor plane.

/** It starts with the normal of the floor's plane. Its vectors, support and walls follow these fields. */
@unmanaged
export class GroundSolve extends Vector {
  /** How far the target must shift along that normal. */
  floorShift: i64;
  /** The height of the move, if it is a landing. */
  fallHeight: i64;
  /** The height of the point that the move began on. */
  baseHeight: i64;
  /** Of the edge that it has stepped up to, and of its last hop towards that. */
  climbedHeight: i64;
  climbedRise: i64;
  /** How far from the probe contacts are looked for. It is short but for a search for the floor, which is mostly near. */
  range: i64;
  /** How many walls it had met by `firstFree`. */
  firstFreeWalls: i32;
  /** Whether it began in a wedge, or has come into one. */
  isWedged: bool;
  /** Whether it began on level ground, or on the edge of a step. */
  isOnLevelGround: bool;
  isPerched: bool;
  hasClimbed: bool;
  hasBeenFree: bool;
  isStill: bool;

  @inline static create(): GroundSolve {
    return changetype<GroundSolve>(memory.data(<i32>(WALLS + PLANE_SET_BYTES), 8));
  }

  @inline get floor(): Vector {
    return this;
  }

  /** The move seen from above. */
  @inline get levelMove(): Vector {
    return Vector.inside(this, LEVEL_MOVE);
  }

  @inline get target(): Vector {
    return Vector.inside(this, TARGET);
  }

  /** Where the capsule was last collided. */
  @inline get probe(): Vector {
    return Vector.inside(this, PROBE);
  }

  /** From the target to the probe. */
  @inline get shift(): Vector {
    return Vector.inside(this, SHIFT);
  }

  /** From the probe to the next one. */
  @inline get correction(): Vector {
    return Vector.inside(this, CORRECTION);
  }

  /** The first probe that was inside nothing. */
  @inline get firstFree(): Vector {
    return Vector.inside(this, FIRST_FREE);
  }

  /** What the answer stands on. It reaches the context only with the answer. A crease is noted here as soon as it is found. */
  @inline get found(): Support {
    return changetype<Support>(changetype<usize>(this) + FOUND);
  }

  @inline get hasCrease(): bool {
    return this.found.stance === Stance.Wedged;
  }

  @inline get walls(): PlaneSet {
    return changetype<PlaneSet>(changetype<usize>(this) + WALLS);
  }

  get hasOverhang(): bool {
    for (let index = 0; index < this.walls.count; index++) if (this.walls.at(index).z < 0) return true;
    return false;
  }
}

const LEVEL_MOVE: usize = (offsetof<GroundSolve>() + 7) & ~7;
const TARGET: usize = LEVEL_MOVE + offsetof<Vector>();
const PROBE: usize = TARGET + offsetof<Vector>();
const SHIFT: usize = PROBE + offsetof<Vector>();
const CORRECTION: usize = SHIFT + offsetof<Vector>();
const FIRST_FREE: usize = CORRECTION + offsetof<Vector>();
const FOUND: usize = FIRST_FREE + offsetof<Vector>();
const WALLS: usize = (FOUND + offsetof<Support>() + 7) & ~7;

/** What a round has come to. */
export enum Round {
  /** It has taken in a plane, and `correction` leads to the next probe. */
  Again,
  /** The answer is `probe`, on `found`. */
  Found,
  Failed,
}

/** The sides of a wedge meet on its floor. They are taken to lie this much further back, or rounding could leave no room. */
const CREASE_WIDTH: i64 = 2 * NOISE;

const crease = changetype<Plane>(memory.data(offsetof<Plane>(), 8));
const barrier = Vector.scratch();
const end = Vector.scratch();

export function nearRange(context: MoveContext): i64 {
  return context.radius >> 4;
}

export function setFloorPlane(state: GroundSolve, contact: Contact): void {
  state.found.lose();
  state.floor.copy(contact);
  state.floorShift = state.shift.along(contact) - contact.gap;
}

export function setLevelFloorPlane(state: GroundSolve, rise: i64): void {
  state.floor.copy(UP);
  state.floorShift = state.shift.z + rise;
}

/** How far across one in a wedge may slide down a side in a substep, to keep to the crease. */
export function longestSlide(context: MoveContext): i64 {
  return context.radius >> 5;
}

/**
 * A landing may turn its fall into a slide down to the floor. A wall that leans back pushes out one who steps down, and
 * one that overhangs one who goes up.
 */
function longestMove(state: GroundSolve, context: MoveContext): i64 {
  end.set(state.levelMove.x, state.levelMove.y, state.fallHeight);
  const length = end.length();
  if (state.isWedged) return length + longestSlide(context);
  if (!context.character.isGrounded) return length + PLACEMENT_SNAP;
  const mostPushedOut = clamp(context.radius >> 6, length >> 4, length >> 2);
  const shift = state.hasClimbed || state.hasOverhang ? abs(state.floorShift) : -state.floorShift;
  return length + max(min(shift, mostPushedOut), OVERLAP);
}

/** Sets `correction` to the way from the probe to the floor, at a level shift from the target. */
export function aimAtFloor(state: GroundSolve, context: MoveContext, x: i64, y: i64): void {
  const minShift = state.floorShift - dot(x, y, 0, state.floor.x, state.floor.y, 0);
  const rise = (state.floor.z === ONE ? minShift : ratio(minShift, state.floor.z)) - state.shift.z;
  // The axis overlaps its last place, so no surface can be crossed between two rounds.
  const longestHop = (context.radius >> 1) + context.character.halfHeight;
  state.correction.set(x - state.shift.x, y - state.shift.y, clamp(rise, -longestHop, longestHop));
}

/** Cuts the walls with the floor, and sets `correction` to the best level shift from the target. */
function solveBarriers(state: GroundSolve, context: MoveContext): bool {
  const barriers = context.barriers;
  const slack = state.hasCrease ? CREASE_WIDTH : 0;
  barriers.count = 0;
  barriers.binding = 0;
  state.correction.clear();
  for (let index = 0; index < state.walls.count; index++) {
    const wall = state.walls.at(index);
    barrier.set(
      roundProduct(wall.x * state.floor.z - wall.z * state.floor.x),
      roundProduct(wall.y * state.floor.z - wall.z * state.floor.y),
      0,
    );
    const sine = barrier.setDirection(barrier);
    const minShift = scale(wall.minShift - slack, state.floor.z) - scale(state.floorShift, wall.z);
    if (sine === 0 && minShift > NOISE) return false;
    if (sine === 0) continue;
    const line = barriers.add(
      barrier,
      clamp(ratio(minShift, sine), -2 * context.radius, 2 * context.radius),
      wall.body,
      wall.height,
    );
    line.minSpeed = wall.minSpeed;
    line.isOverhang = wall.z < 0;
    line.wallIndex = wall.wallIndex;
  }
  return barriers.count === 0 || barriers.solveMove(state.correction, state.levelMove, longestMove(state, context));
}

/**
 * Sets `correction` to the way from the probe to the best place on the floor. Walls that close in on it may make a floor
 * of their own. False if they leave no place.
 */
export function solveOnFloor(state: GroundSolve, context: MoveContext): bool {
  let isSolved = solveBarriers(state, context);
  // Among many sides, the first few that close may meet below where the others do. Each pass raises the floor.
  for (let pass = 0; pass < state.walls.count && (pass === 0 || !isSolved); pass++) {
    const body = findCrease(crease, context, state.walls, state.isWedged);
    if (!body) break;
    state.isWedged = true;
    state.found.restOn(Stance.Wedged, body, crease);
    state.floor.copy(crease);
    state.floorShift = crease.minShift;
    isSolved = solveBarriers(state, context);
  }
  if (isSolved) aimAtFloor(state, context, state.correction.x, state.correction.y);
  return isSolved;
}

/** Whether the contacts at the probe already prove that `correction` ends free, and on the floor. */
export function isCorrectionProven(state: GroundSolve, context: MoveContext, contacts: ContactList): bool {
  if (state.correction.span() > min(state.range, context.radius >> 1) - NOISE) return false;
  // Slipping along the floor's plane by s lifts the capsule off a corner by at most s² / 2r.
  const pressed = state.correction.along(state.floor);
  const slip =
    state.correction.x * state.correction.x +
    state.correction.y * state.correction.y +
    state.correction.z * state.correction.z -
    pressed * pressed;
  if (slip > context.radius * (TOUCH >> 2)) return false;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (contact.gap + state.correction.along(contact) < -TOUCH) return false;
  }
  end.setSum(state.probe, state.correction);
  return context.constraints.crossedAt(end) === null;
}
