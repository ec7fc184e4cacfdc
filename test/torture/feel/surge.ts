// True speed, which is the change of position, is no more than input, gravity, carry, pushes and knocks explain.
import { MAX_OVERLAP, POSITION_TOLERANCE } from '../../support/tolerances.js';
import { dot, length } from '../../support/vectors.js';
import { LEANING_SHARE, PERCH_SLACK, SINKING_SHARE, slideOf } from '../rules/turn.js';
import { stairGain } from './climb.js';
import { figure, mayBeShoved, PASSED, type Stride, UNJUDGED, type Verdict } from './stride.js';

/** Only a surface that faces its head can push a capsule that swings. */
function swingPush({ swing, terrain, end, up }: Stride): number {
  return swing && terrain.touches(end, swing).some(({ normal }) => dot(normal, up) <= 0) ? swing : 0;
}

function slideDownFace({ terrain, end, up, rise, reach, build, isUpright }: Stride): number {
  const isSteep = terrain.touches(end, MAX_OVERLAP).some(({ normal }) => dot(normal, up) < Math.cos(build.maxSlope));
  return isSteep ? slideOf(-rise, reach, build.maxSlope, isUpright) : 0;
}

/** In a corner, the ledge on one side may be the stair to the ledge on the other. */
function cornerGain({ terrain, start, level, up, build }: Stride): number {
  const sides = terrain
    .touches(start, length(level))
    .filter(({ normal }) => dot(normal, up) < Math.cos(build.maxSlope));
  const isCorner = sides.some(({ normal }) => dot(normal, sides[0].normal) < Math.SQRT1_2);
  return isCorner ? build.stepHeight : 0;
}

export function judgeSurge(stride: Stride): Verdict {
  const { build, seconds, push, crowd, end } = stride;
  if (push === Infinity || mayBeShoved(stride)) return UNJUDGED;
  // Those who push another take it along no faster than they walk, together.
  const pushers = crowd.filter((one) => one !== stride && one.build.pushes);
  const pushed = pushers.reduce((sum, one) => sum + length(one.wish), 0);
  const sidestep = crowd.length > 1 ? (build.walkSpeed + pushed) * seconds : 0;
  const slack = POSITION_TOLERANCE + SINKING_SHARE * end.radius + LEANING_SHARE * stride.reach;
  const most = stride.reach + sidestep + (push > 0 ? stride.leverage * push : 0) + swingPush(stride) + slack;
  const highest = most * Math.max(1, Math.tan(build.maxSlope)) + build.stepHeight + PERCH_SLACK;
  const tell = (metres: number, way: string, limit: number) =>
    `${figure(metres / seconds)} m/s ${way} where ${figure(limit / seconds)} is explained${push > 0 ? ', pushed' : ''}`;
  if (length(stride.level) > most && length(stride.level) > most + slideDownFace(stride))
    return tell(length(stride.level), 'across', most);
  const isTooHigh = stride.rise > highest && stride.rise > highest + Math.max(stairGain(stride), cornerGain(stride));
  return isTooHigh ? tell(stride.rise, 'up', highest) : PASSED;
}
