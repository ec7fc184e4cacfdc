import { List } from '../../base/storage';
import { bodies } from '../../body/bodies';
import { Body } from '../../body/body';
import { listFamily } from '../../body/hierarchy';
import { Bounds } from '../../collision/bounds';
import { Cast, castAt } from '../../collision/cast';
import { ShapeKind } from '../../collision/shape';
import { Sweep } from '../../collision/sweep';
import { ONE } from '../../math/fixed';
import { Character, CharacterFlag, characters } from '../state/character';
import { getCenter } from '../state/position';
import { passesSitter } from '../state/seat';

// A mesh is hollow, so it may be a rock or a room. One that a character is put into is a room, and so is one that turns
// the front of a face to it. Any other that comes around a character encloses it, which `overlap` events tell until the
// character is out. Nobody is moved, because a room may be wound either way, and the way out of it is through its wall.

const OPEN: i64 = -1;

const cast = Cast.reserve();
const ray = Sweep.create();
const center = Bounds.scratch();

function canEnclose(body: Body): bool {
  const kind = body.shape.kind;
  return (kind === ShapeKind.Mesh || kind === ShapeKind.Compound) && !body.policies.isOneWay;
}

/** From the character's centre to the nearest of six hits, both ways along each of the body's axes. `OPEN` unless all are on the backs of faces. */
function distanceToWalls(character: Character, body: Body): i64 {
  if ((body.presence & character.mask) === 0) return OPEN;
  getCenter(ray.start, character);
  center.setPoint(ray.start);
  if (!body.bounds.contains(center)) return OPEN;
  let nearest = i64.MAX_VALUE;
  // Up comes first, since most that is not closed is open to the sky.
  for (let side = 5; side >= 0; side--) {
    const axis = side >> 1;
    const sign = side & 1 ? ONE : -ONE;
    ray.direction.set(axis === 0 ? sign : 0, axis === 1 ? sign : 0, axis === 2 ? sign : 0);
    body.pose.rotate(ray.direction, ray.direction);
    cast.begin(ray, 2 * body.shape.reach, 0, false);
    castAt(cast, body.shape, body.pose, body.id);
    if (cast.owner === 0 || !cast.isBackFace) return OPEN;
    nearest = min(nearest, cast.distance);
  }
  return nearest;
}

export function setEnclosure(character: Character, body: Body | null): void {
  character.extras.enclosureId = body ? body.id : 0;
  character.mark(CharacterFlag.Enclosed, body !== null);
}

/** One that was put where it is since the last step is in a room, whichever came first. */
function mayBeEnclosed(character: Character): bool {
  return !character.has(CharacterFlag.Placed | CharacterFlag.Dead);
}

function isTighter(first: Body, second: Body): bool {
  return first.radius < second.radius || (first.radius === second.radius && first.id < second.id);
}

/** The tightest of these bodies that is all around the character. */
function findEnclosure(character: Character, family: List<Body>): Body | null {
  let tightest: Body | null = null;
  for (let index = 0; index < family.count && mayBeEnclosed(character); index++) {
    const body = family.at(index);
    if (!canEnclose(body) || (tightest && isTighter(tightest, body))) continue;
    if (character.isAttached && passesSitter(character, body)) continue;
    if (distanceToWalls(character, body) !== OPEN) tightest = body;
  }
  return tightest;
}

/** A part of its vehicle that will enclose an attached character once it is detached. */
export function findVehicleAround(character: Character): Body | null {
  let head = changetype<Body>(character.mount);
  while (head.parent) head = changetype<Body>(head.parent);
  const family = listFamily(head);
  let tightest: Body | null = null;
  for (let index = 0; index < family.count; index++) {
    const body = family.at(index);
    if (!canEnclose(body) || !passesSitter(character, body) || (tightest && isTighter(tightest, body))) continue;
    if (distanceToWalls(character, body) !== OPEN) tightest = body;
  }
  return tightest;
}

function canAnyEnclose(family: List<Body>): bool {
  for (let index = 0; index < family.count; index++) if (canEnclose(family.at(index))) return true;
  return false;
}

/** Before bodies jump or change: notes who is inside them already, and so is not enclosed by the change. False if none can be. */
export function noteOccupants(family: List<Body>): bool {
  if (!canAnyEnclose(family)) return false;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    const room = findEnclosure(character, family);
    character.roomId = room ? room.id : 0;
  }
  return true;
}

/** After bodies have come, jumped or changed. Of two enclosures a character keeps the tighter, as a rock in a room is. */
export function encloseCharacters(family: List<Body>, hadRooms: bool): void {
  if (!canAnyEnclose(family)) return;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    const body = findEnclosure(character, family);
    if (!body || (hadRooms && body.id === character.roomId)) continue;
    const other = bodies.find(character.extras.enclosureId);
    if (!other || other.radius >= body.radius || distanceToWalls(character, other) === OPEN)
      setEnclosure(character, body);
  }
}

/** At the start of a tick: frees an enclosed character, or notes the overlap, as deep as the shortest way out. */
export function updateEnclosure(character: Character): void {
  const body = bodies.find(character.extras.enclosureId);
  const distance = body && canEnclose(body) && mayBeEnclosed(character) ? distanceToWalls(character, body) : OPEN;
  if (!body || distance === OPEN) {
    setEnclosure(character, null);
    return;
  }
  character.overlapId = body.id;
  character.overlapDepth = distance + character.radius;
}
