// What a body's knock, bounce and traction allow, and what a `hit` may say.
import { MAX_OVERLAP } from '../../support/tolerances.js';
import { distance, dot, length, toVec, ZERO } from '../../support/vectors.js';
import type { Course } from './course.js';
import { carrierOf, type Finding, lengthOf, mayTouch, ownMove, STEEPEST_DESCENT, type Turn } from './turn.js';

/** The m/s² that a traction below 1 scales in place of an instant rate. */
const FULL_GRIP = 40;
/** Metres a second, and a share: a point that is mapped to the end of the tick is not quite where the capsule ends. */
const SPEED_SLACK = { speed: 0.01, share: 0.05 };

/** A rate of a grounded character, on the ground with this id. */
export function withTraction({ tick }: Turn, ground: number | undefined, rate: number): number {
  const traction = tick.bodySettings.get(ground ?? 0)?.traction ?? 1;
  return rate === Infinity && traction < 1 ? FULL_GRIP * traction : rate * traction;
}

/** The most m/s at which a body's surface near the capsule moves, seen from its frame, its water or any ground that it had. */
function approachOf(turn: Turn, body: Course): number {
  const { tick, from, to, frame } = turn;
  const size = lengthOf(to) + distance(from.axis[0], to.axis[0]);
  const speedOf = (course?: Course) =>
    course
      ? (course.travel(to.axis[0], size) * Math.max(1, course.angle)) / tick.seconds +
        length(toVec(tick.bodySettings.get(course.id)?.surface_velocity ?? ZERO))
      : 0;
  const mayFloat = from.mode === 'swim' || to.mode === 'swim';
  const waters = mayFloat ? [...tick.courses.values()].filter(({ id }) => tick.bodySettings.get(id)?.water) : [];
  const grounds = new Set([carrierOf(turn), tick.courses.get(to.ground ?? 0), frame, ...waters]);
  return [...grounds].reduce((sum, course) => sum + speedOf(course), speedOf(body));
}

/** The most m/s that the bodies which it may have touched can add to a speed. */
export function reboundOf(turn: Turn, speed: number): number {
  let gain = 0;
  for (const body of turn.tick.rebounders) {
    if (!mayTouch(turn, body, speed * turn.tick.seconds + reachOfSteps(turn))) continue;
    const { knock = 0, bounce = 0 } = turn.tick.bodySettings.get(body.id) ?? {};
    const approach = approachOf(turn, body);
    const { share = 1, upward = 0 } = typeof knock === 'number' ? { share: knock } : knock;
    if (knock) gain += share * approach + upward;
    if (bounce) gain += approach + (typeof bounce === 'number' ? bounce * (speed + gain + approach) : bounce.speed);
  }
  return gain;
}

/** Metres that a step or a snap adds to its way. */
const reachOfSteps = ({ from, to }: Turn): number => distance(from.axis[0], to.axis[0]);

/** `speed` is the most that it had by itself. */
export function judgeHits(turn: Turn, speed: number): Finding | undefined {
  const { tick, id, settings, to, gait } = turn;
  for (const event of tick.events) {
    if (event.type !== 'hit' || event.character !== id || event.body === undefined) continue;
    const body = tick.courses.get(event.body) as Course;
    const point = toVec(event.point);
    const offSurface = body.gapAt(1, { ...to, axis: [point, point], radius: 0 }, to.radius);
    // It may go off an edge and land again within a tick, with no event.
    const isDescending = turn.ground && dot(ownMove(turn), gait.up) < 0;
    const descent = isDescending ? STEEPEST_DESCENT * speed * Math.max(0, dot(toVec(event.normal), gait.up)) : 0;
    const most = (speed + descent + approachOf(turn, body)) * (1 + SPEED_SLACK.share) + SPEED_SLACK.speed;
    const fault =
      (event.speed < (settings.hit_speed ?? Infinity) && `at ${event.speed} m/s, under its hit_speed`) ||
      (event.speed > most && `at ${event.speed} m/s where ${most} is explained`) ||
      (body.to.kind === 'solid' && Math.abs(offSurface) > MAX_OVERLAP && `${offSurface} m off the surface`);
    if (fault) return { rule: 'hit', body: body.id, detail: fault };
  }
  return undefined;
}
