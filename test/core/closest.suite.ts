import { describe, expect, test } from 'vitest';
import { type Triangle, triangle_normal } from '../support/distances.js';
import type { Random } from '../support/random.js';
import { add_scaled, distance, dot, length, normalize, subtract, type Vec } from '../support/vectors.js';
import { any_direction, for_scenes, log_uniform } from './draw.js';
import { from_units, snap, snap_point, snap_unit, to_length, to_metres, to_units } from './exact.js';
import { core, long, place, read } from './module.js';
import { type Piece, place_point, SOLIDS, TRIANGLES } from './pieces.js';
import { expect_within } from './within.js';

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
function query_near(piece: Piece, random: Random): Query {
  const target = piece.point(random);
  const chord = subtract(piece.point(random), target);
  const rough = random.chance(0.25) && length(chord) > 0 ? normalize(chord) : any_direction(random);
  const tilt = random.pick([0, 0, log_uniform(random, 1e-8, 0.1)]);
  const axis = snap_unit(normalize(add_scaled(rough, random.vector(1), tilt)));
  const span = snap(random.pick([0, 1.2, 1.2, log_uniform(random, 0.01, LONGEST_AXIS)]));
  const gap = random.pick([0, log_uniform(random, 1e-7, 0.01), log_uniform(random, 0.01, 16), random.next()]);
  const passing = add_scaled(target, any_direction(random), gap);
  const start = snap_point(add_scaled(passing, axis, -span * random.pick([0, 1, random.next()])));
  return { start, axis, span, reach: snap(random.pick([32, 32, log_uniform(random, 0.01, 32)])) };
}

const PIECES = { ...SOLIDS, ...TRIANGLES };

const tolerance_of = (piece: Piece) => ROUNDING + ROUNDING_PER_METRE * piece.extent;

/** The core's answer, if it found the piece within reach. */
function ask(name: string, piece: Piece, { start, axis, span, reach }: Query) {
  const closest = name in TRIANGLES ? core.closestToTriangle : core.closestToSolid;
  const out = core.nearestRecord();
  const is_near = closest(
    out,
    piece.address,
    place_point(start),
    place(to_units(axis)),
    to_length(span),
    to_length(reach),
  );
  if (!is_near) return undefined;
  const [distance, height] = [long.nearestDistance(), long.nearestHeight()].map(to_metres);
  return { normal: from_units(read(out, 3)), distance, height };
}

function for_queries(name: keyof typeof PIECES, most: number, check: (piece: Piece, query: Query) => void): void {
  for_scenes(name in TRIANGLES ? 2 * RUNS : RUNS, (random) => {
    const piece = PIECES[name](random, most);
    if (piece.address === 0) {
      expect_within(
        'the width of a refused triangle',
        width_of(piece.given as Triangle),
        tolerance_of(piece),
        piece.given,
      );
      return;
    }
    check(piece, query_near(piece, random));
    if (name in SOLIDS) core.freeShape(piece.address);
  });
}

function width_of([a, b, c]: Triangle): number {
  return length(triangle_normal([a, b, c])) / Math.max(distance(a, b), distance(b, c), distance(c, a));
}

/** Judges the plane of one answer, and says how the two lay. */
function check_plane(name: string, piece: Piece, query: Query): string {
  const { start, axis, span, reach } = query;
  const end = add_scaled(start, axis, span);
  const input = { piece: piece.given, ...query };
  const wanted = piece.distance([start, end]);
  const tolerance = tolerance_of(piece);
  const answer = ask(name, piece, query);
  if (!answer) {
    expect_within(`${name}: a miss`, reach - wanted, tolerance, input);
    return 'out of reach';
  }
  const { normal, distance, height } = answer;
  expect_within(`${name}: a hit`, Math.max(wanted, distance) - reach, tolerance, input);
  expect_within(`${name}: the height`, Math.max(-height, height - span), 0, input);
  expect_within(`${name}: the normal's length`, Math.abs(length(normal) - 1) * 2 ** 30, NORMAL_TOLERANCE, input);

  // A normal between two near points is off by their rounding over their distance, and a plane tilts with it.
  const measured = distance + piece.rounding;
  const tilt = measured > TOUCHING / 4 ? tolerance / measured : 0;
  const plane = dot(add_scaled(start, axis, height), normal) - distance;
  const lowest = Math.min(dot(start, normal), dot(end, normal));
  expect_within(`${name}: behind`, piece.support(normal) - plane, tolerance + tilt * 2 * piece.extent, input);
  expect_within(`${name}: in front`, plane + distance - lowest, tolerance + tilt * span, input);
  if (wanted > TOUCHING + tolerance) return 'apart';
  return distance < -0.001 ? 'deep' : 'touching';
}

/** Only if the segment's true distance from the piece's core is at least `from` and under `to`. */
function check_distance(name: string, piece: Piece, query: Query, from: number, to: number): void {
  const wanted = piece.distance([query.start, add_scaled(query.start, query.axis, query.span)]);
  const from_core = wanted + piece.rounding;
  const answer = ask(name, piece, query);
  if (!answer || from_core < from || from_core >= to) return;
  const slack = (query.span * SETTLED) / Math.max(from_core, TOUCHING);
  const tolerance = tolerance_of(piece) + (from_core >= SMALLEST_RADIUS ? slack : 0);
  // Where the axis all but touches the piece, rounding hides its tilt. The answer may then be too small by what
  // that tilt could amount to, or be a way out, but it is never too large.
  const doubt = from_core >= SMALLEST_RADIUS ? 0 : (query.span * tolerance_of(piece)) / Math.max(from_core, TOUCHING);
  const shortfall = from_core > TOUCHING + tolerance + doubt ? wanted - answer.distance - doubt : 0;
  const error = Math.max(answer.distance - wanted, shortfall);
  expect_within(`${name}: the distance`, error, tolerance, { piece: piece.given, ...query });
}

describe('closest features', () => {
  const names = Object.keys(PIECES) as (keyof typeof PIECES)[];

  describe.each(SIZES)('at sizes up to %d m', (most) => {
    test.each(names)('the plane has the whole %s behind it, and the segment in front', (name) => {
      const states = new Set<string>();
      for_queries(name, most, (piece, query) => states.add(check_plane(name, piece, query)));
      expect(states).toEqual(new Set(['out of reach', 'apart', 'touching', 'deep']));
    });

    test.each(names)("the distance to a %s is the checker's, where a capsule can rest", (name) => {
      for_queries(name, most, (piece, query) => check_distance(name, piece, query, SMALLEST_RADIUS, Infinity));
    });
  });

  test("the distance is the checker's, or a way out, when the segment grazes or enters a piece", () => {
    for (const most of SIZES) {
      for (const name of names) {
        for_queries(name, most, (piece, query) => check_distance(name, piece, query, -Infinity, SMALLEST_RADIUS));
      }
    }
  });
});
