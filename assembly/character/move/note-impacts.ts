import { Body } from '../../body/body';
import { ONE } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Plane } from '../collide/plane-solver';
import { addImpact, isWallOrCeiling, measureImpact } from '../state/impacts';
import { isOverhangingWall } from './clip-velocity';
import { wallBehind } from './ground-move';
import { MoveContext } from './move-context';

// Notes what has stopped a substep of a character's own move. `ground` is what its velocity is relative to, if not its frame.

const center = Vector.scratch();

function notePlane(context: MoveContext, plane: Plane, ground: Body | null): void {
  const character = context.character;
  const body = plane.body;
  if (!body || !isWallOrCeiling(character, plane)) return;
  center.set(context.positionX, context.positionY, context.positionZ + plane.height);
  const impact = addImpact(character, body, plane, character.position, center, ONE);
  if (impact) measureImpact(character, impact, ground);
}

/** After an air move. An overhanging wall that has cut the move short comes first, and binds no more. */
export function noteObstacles(context: MoveContext, ground: Body | null): void {
  const obstacles = context.obstacles;
  for (let index = 0; index < obstacles.count; index++)
    if (obstacles.isBinding(index) || (index === 0 && isOverhangingWall(context.character, obstacles.at(0))))
      notePlane(context, obstacles.at(index), ground);
}

/** After a ground move. */
export function noteBarriers(context: MoveContext, ground: Body | null): void {
  const barriers = context.barriers;
  for (let index = 0; index < barriers.count; index++)
    if (barriers.isBinding(index)) notePlane(context, wallBehind(barriers.at(index)), ground);
}
