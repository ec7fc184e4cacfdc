// A character that has a free way along its input makes progress, among other characters too.
import { range } from '../../support/fixtures.js';
import { about, rotate } from '../../support/poses.js';
import { MAX_HOVER } from '../../support/tolerances.js';
import {
  add,
  cross,
  distance,
  dot,
  length,
  normalize,
  radians,
  scale,
  subtract,
  type Vec,
  ZERO,
} from '../../support/vectors.js';
import type { CharacterView } from '../../support/view.js';
import { isWalking, PASSED, type Stride, UNJUDGED, type Verdict } from './stride.js';

/** Seconds of getting nowhere: alone, and in a crowd, which may take a while to sort itself out. */
const STALL_SECONDS = 0.5;
const JAM_SECONDS = 3;
/** Radii. Going this far from where it stood is progress, and a free way is this many such stretches. */
const PROGRESS = 0.25;
const STRETCHES = 6;
/** Radii that its input must ask for in `STALL_SECONDS`. A free way gives at least half of them. */
const LEAST_WISH = 1.5;
/** A way is along the input within this angle, at which sliding leaves half the speed. */
const WIDEST_TURN = radians(60);
const TURNS = range(9).map((index) => ((index - 4) * WIDEST_TURN) / 4);
/** An input is the same one while it stays within this share of itself. Steering for a place wavers. */
const SAME_WISH = 0.1;
/** A crowd is going one way if every input is within this angle of their mean. */
const ONE_WAY = radians(75);
/** Radii of level ground on every side that leave room to walk round another. */
const ELBOW_ROOM = 4;

/** Follows the input for some stretches, each in the free direction that is nearest to it, and gives the whole way. */
function findFreeWay({ terrain, end, wish, up, build }: Stride, stretches: number): Vec | undefined {
  const ahead = normalize(wish);
  const fan = TURNS.map((turn) => rotate(about(up, turn), ahead));
  let here: CharacterView | undefined = end;
  for (let count = 0; here && count < stretches; count++) {
    const from: CharacterView = here;
    const walls = terrain.touches(from, MAX_HOVER).map(({ normal }) => cross(normal, up));
    const along = walls
      .filter((way) => length(way) > 0)
      .map((way) => normalize(scale(way, Math.sign(dot(way, ahead)))));
    const ways = build.isInPlane
      ? [ahead]
      : [...fan, ...along.filter((way) => dot(way, ahead) > Math.cos(WIDEST_TURN))];
    for (const way of ways.sort((a, b) => dot(b, ahead) - dot(a, ahead))) {
      here = terrain.walk(from, way, PROGRESS * end.radius, up, build);
      if (here) break;
    }
  }
  return here && subtract(here.axis[0], end.axis[0]);
}

/** Walkers make room for each other by whole steps. */
function stretchesInTick({ wish, seconds, end }: Stride): number {
  return Math.ceil((length(wish) * seconds) / (PROGRESS * end.radius));
}

function isInTheOpen({ terrain, end, wish, up, build }: Stride): boolean {
  const ways = range(8).map((eighth) => rotate(about(up, (eighth * Math.PI) / 4), normalize(wish)));
  return ways.every((way) => terrain.walk(end, way, ELBOW_ROOM * end.radius, up, build));
}

/** Whether they are going one way, and the foremost could go on that way. A wall can turn it back on the others. */
function hasWayOut(crowd: Stride[]): boolean {
  const ways = crowd.map(({ wish }) => normalize(wish));
  const mean = normalize(ways.reduce(add));
  const [foremost] = crowd.toSorted((a, b) => dot(subtract(b.end.axis[0], a.end.axis[0]), mean));
  if (!ways.every((way) => dot(way, mean) > Math.cos(ONE_WAY))) return false;
  return dot(findFreeWay(foremost, STRETCHES) ?? ZERO, mean) > 0;
}

function isTrying(stride: Stride): boolean {
  const { wish, build, end } = stride;
  const asked = Math.min(length(wish) * STALL_SECONDS, (build.acceleration * STALL_SECONDS ** 2) / 2);
  return isWalking(stride) && stride.push === 0 && stride.thrown === 0 && asked >= LEAST_WISH * end.radius;
}

/** Watches one character for as long as it asks for the same thing and stays in the same place. */
export class Progress {
  private seconds = 0;
  private secondsAlone = 0;
  private travel = ZERO;
  private wish: Vec = ZERO;
  /** The first stride of `secondsAlone`. */
  private first?: Stride;

  /** Call for everyone, before anyone is judged. */
  follow(stride: Stride): void {
    this.travel = add(this.travel, stride.level);
    const isSameWish = distance(stride.wish, this.wish) <= SAME_WISH * length(this.wish);
    if (isTrying(stride) && isSameWish && length(this.travel) < PROGRESS * stride.end.radius) {
      this.seconds += stride.seconds;
      this.secondsAlone = stride.crowd.length > 1 ? 0 : this.secondsAlone + stride.seconds;
    } else {
      [this.seconds, this.secondsAlone, this.travel, this.wish] = [0, 0, ZERO, stride.wish];
    }
    if (this.secondsAlone <= stride.seconds) this.first = stride;
  }

  judgeStall(stride: Stride): Verdict {
    if (!isTrying(stride) || stride.crowd.length > 1) return UNJUDGED;
    if (!hasJustPassed(this.secondsAlone, STALL_SECONDS, stride)) return PASSED;
    // One that creeps round a corner may have had no way at first.
    if (![this.first ?? stride, stride].every((one) => findFreeWay(one, STRETCHES))) return PASSED;
    return `it has stood for ${STALL_SECONDS} s before a free way`;
  }

  /** One who stands still, or walks into a wall, rightly holds up the rest. So do two who meet in a passage. */
  judgeJam(stride: Stride, progressOf: (id: number) => Progress): Verdict {
    const { crowd } = stride;
    if (crowd.length === 1 || crowd.some(({ build }) => build.isInPlane) || !crowd.every(isTrying)) return UNJUDGED;
    if (!hasJustPassed(this.seconds, JAM_SECONDS, stride)) return PASSED;
    if (crowd.some(({ id }) => progressOf(id).seconds < this.seconds)) return PASSED;
    if (!crowd.every((one) => findFreeWay(one, stretchesInTick(one)))) return UNJUDGED;
    const place = hasWayOut(crowd) ? 'going one way' : crowd.every(isInTheOpen) ? 'in the open' : undefined;
    return place && `${crowd.length} have stood for ${JAM_SECONDS} s, ${place}`;
  }
}

function hasJustPassed(seconds: number, limit: number, stride: Stride): boolean {
  return seconds >= limit && seconds - stride.seconds < limit;
}
