// No drift at rest, and nothing goes through a character that stays where it was.
import { boundsOf } from '../../support/bounds.js';
import { toLocal } from '../../support/poses.js';
import { DRIFT_TOLERANCE, MAX_HOVER, POSITION_TOLERANCE } from '../../support/tolerances.js';
import { distance, dot, length, scale, type Vec } from '../../support/vectors.js';
import { type CharacterView, existsFor, moved } from '../../support/view.js';
import { type Course, carriedTo } from './course.js';
import {
  type Finding,
  isAgainstSteepFace,
  isLoose,
  isTipped,
  lengthOf,
  mayBePushed,
  mayTouch,
  ownMove,
  PERCH_SLACK,
  SINKING_SHARE,
  SNAP_DISTANCE,
  STEP_HEIGHT,
  TURN_ROUNDING,
  type Turn,
  travelSeenFrom,
} from './turn.js';

/** A body this share of the radius deep in a capsule has not just grazed it. */
const THROUGH_SHARE = 0.25;
/** A character can come to rest a little short of the bottom of a wedge, and has this many ticks to sink the rest. */
const SETTLING_TICKS = 4;
/** Moments at which one body is looked at in one tick. Past this a blade can go unseen. */
const MOST_MOMENTS = 200;

/** The body, if any, that was deep inside a capsule at some moment of a tick in which the capsule only rode. */
function findIntruder(turn: Turn): Course | undefined {
  const { tick, from, to, ground, frame } = turn;
  const depth = THROUGH_SHARE * to.radius;
  const around = boundsOf(to.axis);
  // One that a body lifts as it passes under is snapped back onto its ground.
  const raised = moved(from, scale(turn.gait.up, turn.settings.snap_distance ?? SNAP_DISTANCE));
  const sweep = (ground?.travel(to.axis[0], 0) ?? 0) + (frame?.angle ?? 0) * lengthOf(to);
  return tick.movers.find((body) => {
    if (body === ground || body.to.kind !== 'solid' || !existsFor(to, body.to)) return false;
    if (!body.mayReach(around, to.radius + sweep)) return false;
    const moments = Math.min(MOST_MOMENTS, Math.floor(travelSeenFrom(turn, body) / depth));
    for (let moment = 1; moment < moments; moment++) {
      const time = moment / moments;
      const isDeep = (capsule: CharacterView) => body.gapAt(time, carriedTo(time, capsule, ground, frame), 0) < -depth;
      if (isDeep(from) && isDeep(raised)) return true;
    }
    return false;
  });
}

function isSinking(turn: Turn, metres: number): boolean {
  const isDown = dot(ownMove(turn), turn.gait.up) < 0;
  return isDown && metres <= SINKING_SHARE * turn.to.radius + POSITION_TOLERANCE && isAgainstSteepFace(turn);
}

/** A landing may end just over an edge. The next tick takes it straight down by that gap. */
function isPutDown(turn: Turn, metres: number): boolean {
  return metres <= MAX_HOVER && dot(ownMove(turn), turn.gait.up) + metres <= DRIFT_TOLERANCE;
}

/** A steep edge holds a character for as long as there is footing within a step or a snap below it. */
function mayLoseFooting(turn: Turn): boolean {
  const { step_height = STEP_HEIGHT, snap_distance = SNAP_DISTANCE } = turn.settings;
  const reach = Math.max(step_height, snap_distance) + PERCH_SLACK;
  return turn.tick.movers.some((body) => body !== turn.ground && mayTouch(turn, body, reach));
}

/** Watches one character for as long as it has no reason to move. */
export class Rest {
  /** Where its lower cap came to rest, in its ground's space. Kept, so that the smallest creep adds up. */
  private mark: Vec | undefined;
  /** Since it last had a reason to move. */
  private ticks = 0;

  judge(turn: Turn, isIdle: boolean): Finding | undefined {
    const { from, to, ground, events } = turn;
    if (!isIdle || !ground || to.ground !== ground.id || events.length > 0 || turn.isUpset || isLoose(turn, ground)) {
      this.mark = undefined;
      this.ticks = 0;
      return undefined;
    }
    // Tipping can take it off one side of a wedge without moving its lower cap.
    this.ticks = isTipped(turn) ? 0 : this.ticks + 1;
    this.mark ??= toLocal(ground.from.pose, from.axis[0]);
    const metres = distance(this.mark, toLocal(ground.to.pose, to.axis[0]));
    if (metres <= DRIFT_TOLERANCE + TURN_ROUNDING * length(this.mark)) {
      const intruder = findIntruder(turn);
      return intruder && { rule: 'pass_through', body: intruder.id, detail: 'it stood still meanwhile' };
    }
    this.mark = undefined;
    if (mayBePushed(turn, 0)) this.ticks = 0;
    else if (this.ticks === 1 && isPutDown(turn, metres)) return undefined;
    else if ((this.ticks > SETTLING_TICKS && !mayLoseFooting(turn)) || !isSinking(turn, metres))
      return { rule: 'drift', body: ground.id, detail: `${metres} m` };
    return undefined;
  }
}
