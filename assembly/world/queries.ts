import { Block } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { beginBodyWalk, refreshTrees } from '../body/broadphase';
import { Character, CharacterFlag, characters } from '../character/state/character';
import { getCenter } from '../character/state/position';
import { TOUCH } from '../character/state/tolerances';
import { Cast, castAt } from '../collision/cast';
import { Convex } from '../collision/convex';
import { slackAfter } from '../collision/ray';
import { Shape, ShapeKind, ShapeSource } from '../collision/shape';
import { Sweep } from '../collision/sweep';
import { TREE_WALK_BYTES, TreeWalk } from '../collision/tree-walk';
import { Records } from '../dynamics/contact';
import { clamp, METRE } from '../math/fixed';
import { Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { UP, Vector } from '../math/vector';
import { CHARACTER_CELL_BITS, makeRoomForCharacterTree, takeCharacterTree } from './character-tree';
import { readQueryShape } from './query-shape';

// Casts and overlaps. Nothing here changes state. An overlap is a cast too: a capsule is the path of a sphere, and
// any other shape is cast nowhere.

/** Longer than the world's diagonal, and under the 2^33 cells that a walk of its trees allows. */
export const MAX_CAST_DISTANCE: i64 = 500_000_000 * METRE;
/** Every candidate is compared with each of them. */
export const MAX_IGNORED: i32 = 1024;
/** A shape that reaches no deeper than this (0.12 mm) only touches, as a resting character does. */
const GRAZE: i64 = 2 * TOUCH;
/** A smaller sphere (0.5 mm) is cast as a ray: the direction from a surface to its centre would be noise. */
const LEAST_RADIUS: i64 = 4 * GRAZE;
/** A thinner shape (0.5 mm) could pass through a mesh without ever reaching deeper than a graze. */
const LEAST_WIDTH: i64 = 4 * GRAZE;
/** Added to a character's id to make it an owner, so that bodies win ties. */
const CHARACTER_OWNER: u64 = 0x1_0000_0000;

/** What the facade asks, and then the answer to a cast. The addresses of the ignored records follow it. */
@unmanaged
export class Query {
  /** Where the ray starts, or the shape's origin is. */
  originX: i64;
  originY: i64;
  originZ: i64;
  /** A cast's direction, of any length, and how far it goes. */
  directionX: i64;
  directionY: i64;
  directionZ: i64;
  length: i64;
  rotationX: i64;
  rotationY: i64;
  rotationZ: i64;
  rotationW: i64;
  /** Of a sphere or a capsule. */
  radius: i64;
  halfHeight: i64;
  mask: u32;
  withCharacters: u32;
  withTriggers: u32;
  ignoredCount: i32;
  pointX: i64;
  pointY: i64;
  pointZ: i64;
  normalX: i64;
  normalY: i64;
  normalZ: i64;
  distance: i64;
  /** Where an overlap has listed its `Found` records. */
  foundStart: usize;
  unused: u32;

  @inline get origin(): Vector {
    return changetype<Vector>(this);
  }

  @inline get direction(): Vector {
    return Vector.inside(this, offsetof<Query>('directionX'));
  }

  @inline get rotation(): Quaternion {
    return Quaternion.inside(this, offsetof<Query>('rotationX'));
  }

  @inline get point(): Vector {
    return Vector.inside(this, offsetof<Query>('pointX'));
  }

  @inline get normal(): Vector {
    return Vector.inside(this, offsetof<Query>('normalX'));
  }
}

/** Something that a query has met: the two halves of an owner. */
@unmanaged
export class Found {
  id: u32;
  isCharacter: u32;
}

/** The facade writes to this. */
const query = changetype<Query>(memory.data(<i32>offsetof<Query>() + MAX_IGNORED * <i32>sizeof<usize>(), 8));

const cast = Cast.reserve();
const ray = Sweep.create();
const convex = Convex.reserve();
const middle = Vector.scratch();
const walk = changetype<TreeWalk>(memory.data(<i32>TREE_WALK_BYTES, 8));
const pose = Pose.reserve();
const capsule = changetype<Shape>(memory.data(offsetof<Shape>(), 8));
const capsuleSource = changetype<ShapeSource>(memory.data(offsetof<ShapeSource>(), 8));
const nearest = Vector.scratch();
const found = Block.reserve();
let foundCount = 0;
let length: i64 = 0;
let graze: i64 = 0;
let isOverlap = false;

export function queryRecord(): Query {
  return query;
}

/** For all that is in the world now, so that a query never allocates. */
export function makeRoomForQueries(): void {
  found.ensure(<usize>(bodies.count + characters.count) * offsetof<Found>());
  makeRoomForCharacterTree();
}

function isWanted(record: usize, layers: u64): bool {
  const ignored = changetype<usize>(query) + offsetof<Query>();
  for (let index = 0; index < query.ignoredCount; index++) {
    if (load<usize>(ignored + <usize>index * sizeof<usize>()) === record) return false;
  }
  return (layers & query.mask) !== 0;
}

/** A host may have written over the whole query. */
function forgetFound(): void {
  foundCount = 0;
  query.foundStart = found.start;
}

function keep(owner: u64): void {
  store<u64>(changetype<usize>(found.recordAt<Found>(foundCount)), owner);
  foundCount++;
}

function keepHit(): void {
  if (cast.owner !== 0) keep(cast.owner);
}

function visit(shape: Shape, shapePose: Pose, owner: u64): void {
  castAt(cast, shape, shapePose, owner);
  if (!isOverlap) return;
  keepHit();
  cast.begin(ray, length, graze, true);
}

function visitBody(body: Body): void {
  if ((!body.isSolid && !query.withTriggers) || !isWanted(changetype<usize>(body), body.layers)) return;
  visit(body.shape, body.pose, body.id);
}

function visitCharacter(character: Character): void {
  const passing = clamp(ray.distanceToPass(character.position), 0, cast.distance);
  nearest.setAdvanced(ray.start, ray.direction, passing);
  nearest.subtract(character.position);
  const reach = 2 * character.halfHeight + character.radius + ray.radius + slackAfter(passing);
  if (!nearest.isWithin(reach)) return;
  if (!character.isAlive || !isWanted(changetype<usize>(character), character.layers)) return;
  capsuleSource.kind = ShapeKind.Capsule;
  capsuleSource.size.set(character.radius, 0, character.halfHeight);
  capsule.setPrimitive(capsuleSource);
  pose.copy(character.basis);
  getCenter(pose.origin, character);
  visit(capsule, pose, CHARACTER_OWNER + character.id);
}

function visitBodies(): void {
  for (let tree = 0; beginBodyWalk(walk, tree, ray, length); tree++) {
    for (let item = walk.next(cast.distance); item; item = walk.next(cast.distance)) visitBody(changetype<Body>(item));
  }
}

function visitCharacters(): void {
  const tree = takeCharacterTree();
  if (!tree) {
    for (let index = 0; index < characters.count; index++) visitCharacter(characters.at(index));
    return;
  }
  walk.begin(tree, CHARACTER_CELL_BITS, ray, length);
  for (let item = walk.next(cast.distance); item; item = walk.next(cast.distance))
    visitCharacter(changetype<Character>(item));
}

function search(): void {
  forgetFound();
  refreshTrees();
  cast.begin(ray, length, graze, isOverlap);
  visitBodies();
  if (query.withCharacters) visitCharacters();
}

function takeSphere(radius: i64): void {
  ray.setSphere(radius < LEAST_RADIUS ? 0 : radius);
}

/** Puts the shape at the start of the ray. */
function takeConvex(source: ShapeSource): void {
  readQueryShape(convex, middle, source, LEAST_WIDTH);
  query.rotation.normalize();
  ray.rotation.setRotation(query.rotation);
  ray.rotation.rotate(middle, middle);
  ray.start.add(middle);
  ray.setConvex(convex);
}

/**
 * Casts the shape of a source that has been checked, or with none the query's sphere. Returns 1 if something is
 * met, which is then listed, and described in `query`; otherwise 0.
 */
export function runCast(source: ShapeSource | null): i32 {
  ray.start.copy(query.origin);
  ray.direction.setDirection(query.direction);
  length = query.length;
  graze = GRAZE;
  isOverlap = false;
  if (source) takeConvex(source);
  else takeSphere(query.radius);
  search();
  keepHit();
  query.distance = cast.distance;
  query.normal.copy(cast.normal);
  query.point.setAdvanced(query.origin, ray.direction, cast.distance);
  if (cast.isInside) return foundCount;
  if (source) query.point.copy(cast.point);
  else query.point.advance(cast.normal, -ray.radius);
  return foundCount;
}

/** Lists what reaches into the shape of a source, or else the query's capsule, in no set order. Returns how many. */
export function runOverlap(source: ShapeSource | null): i32 {
  ray.start.copy(query.origin);
  isOverlap = true;
  if (source) {
    ray.direction.clear();
    length = 0;
    graze = GRAZE;
    takeConvex(source);
  } else {
    query.rotation.normalize();
    pose.setRotation(query.rotation);
    pose.rotate(ray.direction, UP);
    ray.start.advance(ray.direction, -query.halfHeight);
    length = 2 * query.halfHeight;
    graze = 0;
    takeSphere(query.radius - GRAZE);
  }
  search();
  return foundCount;
}

/** Lists those that the last step left in a trigger, and returns how many. `visits` are the props'. */
export function listOccupants(trigger: Body, visits: Records): i32 {
  forgetFound();
  for (let at = visits.start; at < visits.end; at += 8)
    if (load<u32>(at) === trigger.id && bodies.find(load<u32>(at, 4))) keep(load<u32>(at, 4));
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (character.has(CharacterFlag.InTrigger) && character.extras.isInTrigger(trigger.id))
      keep(CHARACTER_OWNER + character.id);
  }
  return foundCount;
}
