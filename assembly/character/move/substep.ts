import { DEBUG } from '../../base/debug';
import { Vector } from '../../math/vector';
import { Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { mayFeelImpacts } from '../state/impacts';
import { NOISE } from '../state/tolerances';
import { slideAndPress, substepAloft, substepInAir } from './air-substep';
import { clipGroundVelocity } from './clip-velocity';
import { enterGroove, substepInWedge } from './groove-substep';
import { groundMove } from './ground-move';
import { MoveContext } from './move-context';
import { MoveIntent } from './move-intent';
import { noteBarriers } from './note-impacts';

// One substep of a move, by its kind of support. Each `substep` function returns false if the character is stuck.

/** Where no ground move finds a way, as in a tight squeeze, the plainer rules of an air move always do. */
function substepOnGround(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const snap = intent.snapDistance;
  const formerGround = context.support.body;
  if (!(intent.mayStep && groundMove(context, move, snap, true)) && !groundMove(context, move, snap, false))
    return slideAndPress(context, intent, move);
  if (context.support.isGround && !isPressedOn(context.character, context.support)) context.support.lose();
  if (context.barriers.count === 0 || enterGroove(context, intent, move)) return true;
  if (mayFeelImpacts(context.character)) noteBarriers(context, formerGround);
  clipGroundVelocity(context.character, context.barriers, context.position);
  return true;
}

/** Moves by about `move`, which is at most half a radius long, and clips the character's velocity to what it meets. */
export function substep(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  if (DEBUG) assert(move.length() <= (context.radius >> 1) + NOISE, 'A substep this long could cross a surface');
  context.substepStart.copy(context.position);
  const stance = context.support.stance;
  if (stance === Stance.Ground) return substepOnGround(context, intent, move);
  if (intent.staysAloft) return substepAloft(context, move);
  return stance === Stance.Wedged ? substepInWedge(context, intent, move) : substepInAir(context, intent, move);
}
