import { describe, expect, test } from 'vitest';
import { type Triangle, triangleNormal } from '../../support/distances.js';
import type { Random } from '../../support/random.js';
import { addScaled, distance, dot, length, normalize, subtract, type Vec } from '../../support/vectors.js';
import { anyDirection, forScenes, logUniform } from '../harness/draw.js';
import { fromUnits, snap, snapPoint, snapUnit, toLength, toMetres, toUnits } from '../harness/exact.js';
import { core, long, place, read } from '../harness/module.js';
import { expectWithin } from '../harness/within.js';
import { type Piece, placePoint, SOLIDS, TRIANGLES } from './pieces.js';

const RUNS = 2500;
/** Metres: the rounding of a few lengths, and the checker's own search. */
const ROUNDING = 1e-6;
/** Metres for each metre from the origin, since directions are held to 2^-30. */
const ROUNDING_PER_METRE = 4e-9;
/** Metres. Nearer than this to a piece's core, the answer is a way out, which need not be the shortest. */
const TOUCHING = 4e-6;
/** Metres. The search stops at this pull, where the distance may still fall at a slope of pull over distance. */
const SETTLED = 3 / 2 ** 24;
/** Units of 2^-30: a normal is normalised, and a triangle's is then rotated. */
const NORMAL_TOLERANCE = 6;
/** Metres: the longest axis that a character can have. */
const LONGEST_AXIS = 32;
/** Metres. No character is thinner, so an axis that is nearer to a piece is an overlap. */
const SMALLEST_RADIUS = 0.01;
const SIZES = [4, 200, 10_000];

interface Query {
  start: Vec;
  axis: Vec;
  span: number;
  reach: number;
}

/** A segment that passes near a point of the piece, or through it; often almost parallel to an edge or face. */
function queryNear(piece: Piece, random: Random): Query {
  const target = piece.point(random);
  const chord = subtract(piece.point(random), target);
  const rough = random.chance(0.25) && length(chord) > 0 ? normalize(chord) : anyDirection(random);
  const tilt = random.pick([0, 0, logUniform(random, 1e-8, 0.1)]);
  const axis = snapUnit(normalize(addScaled(rough, random.vector(1), tilt)));
  const span = snap(random.pick([0, 1.2, 1.2, logUniform(random, 0.01, LONGEST_AXIS)]));
  const gap = random.pick([0, logUniform(random, 1e-7, 0.01), logUniform(random, 0.01, 16), random.next()]);
  const passing = addScaled(target, anyDirection(random), gap);
  const start = snapPoint(addScaled(passing, axis, -span * random.pick([0, 1, random.next()])));
  return { start, axis, span, reach: snap(random.pick([32, 32, logUniform(random, 0.01, 32)])) };
}

const PIECES = { ...SOLIDS, ...TRIANGLES };

const toleranceOf = (piece: Piece) => ROUNDING + ROUNDING_PER_METRE * piece.extent;

/** The core's answer, if it found the piece within reach. */
function ask(name: string, piece: Piece, { start, axis, span, reach }: Query) {
  const closest = name in TRIANGLES ? core.closestToTriangle : core.closestToSolid;
  const out = core.nearestRecord();
  const isNear = closest(out, piece.address, placePoint(start), place(toUnits(axis)), toLength(span), toLength(reach));
  if (!isNear) return undefined;
  const [distance, height] = [long.nearestDistance(), long.nearestHeight()].map(toMetres);
  return { normal: fromUnits(read(out, 3)), distance, height };
}

function forQueries(name: keyof typeof PIECES, most: number, check: (piece: Piece, query: Query) => void): void {
  forScenes(name in TRIANGLES ? 2 * RUNS : RUNS, (random) => {
    const piece = PIECES[name](random, most);
    if (piece.address === 0) {
      expectWithin(
        'the width of a refused triangle',
        widthOf(piece.given as Triangle),
        toleranceOf(piece),
        piece.given,
      );
      return;
    }
    check(piece, queryNear(piece, random));
    if (name in SOLIDS) core.freeShape(piece.address);
  });
}

function widthOf([a, b, c]: Triangle): number {
  return length(triangleNormal([a, b, c])) / Math.max(distance(a, b), distance(b, c), distance(c, a));
}

/** Judges the plane of one answer, and says how the two lay. */
function checkPlane(name: string, piece: Piece, query: Query): string {
  const { start, axis, span, reach } = query;
  const end = addScaled(start, axis, span);
  const input = { piece: piece.given, ...query };
  const wanted = piece.distance([start, end]);
  const tolerance = toleranceOf(piece);
  const answer = ask(name, piece, query);
  if (!answer) {
    expectWithin(`${name}: a miss`, reach - wanted, tolerance, input);
    return 'out of reach';
  }
  const { normal, distance, height } = answer;
  expectWithin(`${name}: a hit`, Math.max(wanted, distance) - reach, tolerance, input);
  expectWithin(`${name}: the height`, Math.max(-height, height - span), 0, input);
  expectWithin(`${name}: the normal's length`, Math.abs(length(normal) - 1) * 2 ** 30, NORMAL_TOLERANCE, input);

  // A normal between two near points is off by their rounding over their distance, and a plane tilts with it.
  const measured = distance + piece.rounding;
  const tilt = measured > TOUCHING / 4 ? tolerance / measured : 0;
  const plane = dot(addScaled(start, axis, height), normal) - distance;
  const lowest = Math.min(dot(start, normal), dot(end, normal));
  expectWithin(`${name}: behind`, piece.support(normal) - plane, tolerance + tilt * 2 * piece.extent, input);
  expectWithin(`${name}: in front`, plane + distance - lowest, tolerance + tilt * span, input);
  if (wanted > TOUCHING + tolerance) return 'apart';
  return distance < -0.001 ? 'deep' : 'touching';
}

/** Only if the segment's true distance from the piece's core is at least `from` and under `to`. */
function checkDistance(name: string, piece: Piece, query: Query, from: number, to: number): void {
  const wanted = piece.distance([query.start, addScaled(query.start, query.axis, query.span)]);
  const fromCore = wanted + piece.rounding;
  const answer = ask(name, piece, query);
  if (!answer || fromCore < from || fromCore >= to) return;
  const slack = (query.span * SETTLED) / Math.max(fromCore, TOUCHING);
  const tolerance = toleranceOf(piece) + (fromCore >= SMALLEST_RADIUS ? slack : 0);
  // Where the axis all but touches the piece, rounding hides its tilt. The answer may then be too small by what
  // that tilt could amount to, or be a way out, but it is never too large.
  const doubt = fromCore >= SMALLEST_RADIUS ? 0 : (query.span * toleranceOf(piece)) / Math.max(fromCore, TOUCHING);
  const shortfall = fromCore > TOUCHING + tolerance + doubt ? wanted - answer.distance - doubt : 0;
  const error = Math.max(answer.distance - wanted, shortfall);
  expectWithin(`${name}: the distance`, error, tolerance, { piece: piece.given, ...query });
}

describe('closest features', () => {
  const names = Object.keys(PIECES) as (keyof typeof PIECES)[];

  describe.each(SIZES)('at sizes up to %d m', (most) => {
    test.each(names)('the plane has the whole %s behind it, and the segment in front', (name) => {
      const states = new Set<string>();
      forQueries(name, most, (piece, query) => states.add(checkPlane(name, piece, query)));
      expect(states).toEqual(new Set(['out of reach', 'apart', 'touching', 'deep']));
    });

    test.each(names)("the distance to a %s is the checker's, where a capsule can rest", (name) => {
      forQueries(name, most, (piece, query) => checkDistance(name, piece, query, SMALLEST_RADIUS, Infinity));
    });
  });

  test("the distance is the checker's, or a way out, when the segment grazes or enters a piece", () => {
    for (const most of SIZES) {
      for (const name of names) {
        forQueries(name, most, (piece, query) => checkDistance(name, piece, query, -Infinity, SMALLEST_RADIUS));
      }
    }
  });
});
