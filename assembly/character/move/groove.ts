import { Body } from '../../body/body';
import { ONE } from '../../math/fixed';
import { UP, Vector } from '../../math/vector';
import { Contact } from '../collide/contact';
import { probeCapsule } from '../collide/find-contacts';
import { PlaneSet } from '../collide/plane-solver';
import { TOUCH, WALL_LEAN } from '../state/tolerances';
import { MoveContext } from './move-context';

// A groove is two steep faces that lean against each other, with a line between them that can be walked.

/** The cosine of 120°. Seen from above, sides that face each other less squarely make a corner, which stops a walker. */
const FACING: i64 = -ONE >> 1;

const first = Vector.scratch();
const second = Vector.scratch();

function faceEachOther(one: Vector, other: Vector): bool {
  first.set(one.x, one.y, 0);
  second.set(other.x, other.y, 0);
  first.setDirection(first);
  second.setDirection(second);
  return first.along(second) < FACING;
}

function isBetweenSides(barriers: PlaneSet): bool {
  for (let index = 1; index < barriers.count; index++)
    if (barriers.at(index).along(barriers.at(0)) < FACING) return true;
  return false;
}

function isSide(context: MoveContext, contact: Contact): bool {
  return contact.isFace && contact.z > WALL_LEAN && !context.isWalkable(contact);
}

/** After a ground move: a body of the groove whose sides have stopped it, if any. Sets `normal` to that of the line between them. */
export function findGroove(normal: Vector, context: MoveContext): Body | null {
  if (context.lift || !context.support.isGround || !isBetweenSides(context.barriers)) return null;
  const touched = probeCapsule(context, context.position, 2 * TOUCH);
  let side: Contact | null = null;
  for (let contact = touched.after(null); contact; contact = touched.after(contact)) {
    if (!isSide(context, contact)) continue;
    if (!side) side = contact;
    if (!faceEachOther(side, contact)) continue;
    first.setCross(side, contact);
    first.setDirection(first);
    normal.copy(UP);
    normal.flatten(first);
    normal.setDirection(normal);
    return context.isWalkable(normal) ? side.body : null;
  }
  return null;
}
