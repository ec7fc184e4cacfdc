// A level that is one mesh from a file.
import { triangleNormal } from '../../support/distances.js';
import { STANDING } from '../../support/formulas.js';
import { meshTriangles } from '../../support/pieces.js';
import type { Random } from '../../support/random.js';
import { HALF_HEIGHT, RADIUS } from '../../support/readings.js';
import { Solid } from '../../support/solid.js';
import { addScaled, length, mix, type Vec, Z } from '../../support/vectors.js';
import { MAX_SLOPE } from '../rules/turn.js';
import { march } from './errands.js';
import { emptyYard, GENTLE, type Plan } from './plan.js';

/** With +Z up, and in plain arrays, so that a case can be written to a file. */
export interface Mesh {
  type: 'mesh';
  vertices: number[];
  indices: number[];
}

/** Metres over its floor at which a character is put, so that on a slope it starts clear. */
const CLEARANCE = 0.3;
/** At finding a place with room for a character. Many small faces are ornaments on walls. */
const MOST_TRIES = 50;

/** The faces that can be stood on, by the side that the file calls the front. */
export function floorsOf({ vertices, indices }: Mesh) {
  const faces = meshTriangles(vertices, indices).map((corners) => ({ corners, normal: triangleNormal(corners) }));
  return faces.filter(({ normal }) => normal[2] > Math.cos(MAX_SLOPE) * length(normal));
}

/** Half the cases have steady input, and half have random input and calls. */
export function onMesh(random: Random, mesh: Mesh): Plan {
  const floors = floorsOf(mesh);
  const solid = new Solid(mesh);
  // Each face is as likely as any other, since the small ones are on stairs and in corners.
  const spot = (triesLeft = MOST_TRIES): Vec => {
    const [a, b, c] = random.pick(floors).corners;
    const centre = addScaled(mix(a, mix(b, c, random.next()), Math.sqrt(random.next())), Z, STANDING + CLEARANCE);
    const gap = solid.distance([addScaled(centre, Z, -HALF_HEIGHT), addScaled(centre, Z, HALF_HEIGHT)], RADIUS);
    return gap >= RADIUS || triesLeft === 0 ? centre : spot(triesLeft - 1);
  };
  const plan = {
    ...emptyYard(random),
    bodies: [{ shape: mesh }],
    pace: GENTLE,
    tickRates: [30, 60, 60, 120],
    headcount: 24,
    spot,
  };
  if (random.chance(0.5)) return plan;
  return { ...plan, script: (level) => march(random, level, () => random.between(-Math.PI, Math.PI)) };
}
