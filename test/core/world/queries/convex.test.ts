import { type CastHit, type ConvexShape, create_world, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { pairs, range } from '../../../support/fixtures.js';
import type { UpAxis } from '../../../support/pieces.js';
import { about, compose, rotate, toPose } from '../../../support/poses.js';
import { Random } from '../../../support/random.js';
import { poseOf } from '../../../support/readings.js';
import {
  add,
  addScaled,
  length,
  normalize,
  scale,
  subtract,
  toVec,
  type Vec,
  X,
  Y,
  Z,
  ZERO,
} from '../../../support/vectors.js';
import { sized } from '../../../tiers/size.js';
import { ConvexJudge, GRAZE, Placed } from './convex-judge.js';
import { KINDS, type Kind, randomShape } from './specimens.js';

// Random casts and overlaps of each convex shape against each kind of body, judged by the float checker.

interface Setting {
  up: UpAxis;
  /** Metres from the origin to the far parts, of the query's shape and of the body. */
  size: number;
  bodySize: number;
  position: Vec;
  /** Metres. */
  tolerance: number;
}

const FAR: Vec = [1e5, -1e5, 1e5];
const SETTINGS: Record<string, Setting> = {
  'a few metres across': { up: 'z', size: 1, bodySize: 2, position: [3, -2, 1], tolerance: 5e-6 },
  'with Y up, 100 km out': { up: 'y', size: 1, bodySize: 2, position: FAR, tolerance: 5e-6 },
  'of 1 cm': { up: 'z', size: 0.01, bodySize: 0.01, position: FAR, tolerance: 5e-6 },
  'of 100 m': { up: 'z', size: 50, bodySize: 50, position: FAR, tolerance: 2e-5 },
  'of 1 cm against 100 m': { up: 'z', size: 0.01, bodySize: 50, position: ZERO, tolerance: 2e-5 },
  'of 100 m against 1 cm': { up: 'z', size: 50, bodySize: 0.01, position: ZERO, tolerance: 2e-5 },
  'of 10 km, 100,000 km out': { up: 'z', size: 2000, bodySize: 5000, position: [1e8, -1e8, 1e8], tolerance: 5e-4 },
};
/** A sphere takes the way of `sphere_cast`. */
const CONVEX_KINDS = ['box', 'capsule', 'cylinder', 'hull'] as const;
const SEEDS = sized(2, 30);

/** One shape on its way at one body. */
class Trial {
  readonly shape: ConvexShape;
  readonly rotation;
  readonly direction: Vec;
  readonly start: Vec;
  readonly far: number;

  constructor(
    readonly world: World,
    readonly body: Placed,
    readonly setting: Setting,
    kind: Kind,
    random: Random,
    isSquare: boolean,
  ) {
    const { size, bodySize } = setting;
    const flaw = random.pick([0, 0, 1e-8, 1e-6, 1e-4]);
    const quarterTurn = compose(about(random.pick([X, Y, Z]), (random.below(4) * Math.PI) / 2), random.rotation(flaw));
    this.shape = randomShape(kind, random, size) as ConvexShape;
    // Square to the body, faces and edges are parallel, or all but, and so is the cast.
    this.rotation = isSquare ? compose(body.pose.rotation, quarterTurn) : random.rotation();
    this.direction = isSquare ? rotate(this.rotation, random.pick([X, Y, Z])) : normalize(random.vector(1));
    const aim = random.chance(0.2) ? ZERO : random.vector(0.6 * (size + bodySize));
    this.start = addScaled(aim, this.direction, -random.between(0, 4) * (size + bodySize));
    this.far = length(this.start) + 4 * (size + bodySize);
  }

  /** From a distance along the way. The answer is measured from the body. */
  cast(from: number, direction = this.direction): CastHit | undefined {
    const hit = this.world.shape_cast(this.shape, this.placeAt(from), direction, { rotation: this.rotation });
    if (!hit) return undefined;
    const [x, y, z] = subtract(toVec(hit.point), this.setting.position);
    return { ...hit, point: { x, y, z } };
  }

  overlaps(at: number): boolean {
    return this.world.overlap(this.shape, this.placeAt(at), { rotation: this.rotation }).bodies.length > 0;
  }

  judge(from: number, direction = this.direction): ConvexJudge {
    const { up, tolerance } = this.setting;
    const shape = new Placed(this.shape, up, toPose(addScaled(this.start, this.direction, from), this.rotation));
    return new ConvexJudge(shape, this.body, direction, tolerance);
  }

  private placeAt(distance: number): Vec {
    return add(this.setting.position, addScaled(this.start, this.direction, distance));
  }
}

async function forEachTrial(setting: Setting, check: (trial: Trial, random: Random, name: string) => void) {
  const { up, bodySize, position } = setting;
  const world = await create_world({ up });
  for (const [bodyKind, seed] of pairs(KINDS, range(SEEDS))) {
    const random = new Random(seed, KINDS.indexOf(bodyKind), 100 * setting.size, 100 * bodySize);
    const shape = randomShape(bodyKind, random, bodySize);
    const body = world.add_body({ shape, position, rotation: random.chance(0.3) ? [0, 0, 0, 1] : random.rotation() });
    const placed = new Placed(shape, up, toPose(ZERO, poseOf(body).rotation));
    for (const kind of CONVEX_KINDS)
      check(
        new Trial(world, placed, setting, kind, random, seed % 2 === 1),
        random,
        `${kind} at ${bodyKind}, seed ${seed}`,
      );
    body.remove();
  }
}

test.each(Object.keys(SETTINGS))(
  'convex shapes meet every kind of body, %s',
  async (settingName) => {
    let hits = 0;
    const faults: string[] = [];
    const note = (fault: string | undefined, name: string) => fault && faults.push(`${name}: ${fault}`);
    await forEachTrial(SETTINGS[settingName], (trial, random, name) => {
      const hit = trial.cast(0);
      const judge = trial.judge(0);
      note(judge.cast(hit, trial.far), name);
      if (!hit) return;
      hits++;
      // From where it touches, or a little or well past there, in any direction.
      const at = hit.distance + random.pick([0, 0, GRAZE / 2, 5 * GRAZE, 0.1 * trial.setting.size]);
      const way = random.pick([
        trial.direction,
        scale(trial.direction, -1),
        rotate(trial.rotation, X),
        normalize(random.vector(1)),
      ]);
      note(judge.overlap(at, trial.overlaps(at)), name);
      note(trial.judge(at, way).cast(trial.cast(at, way), 2 * trial.far), `${name}, again`);
    });
    expect(faults).toEqual([]);
    expect(hits).toBeGreaterThan((KINDS.length * CONVEX_KINDS.length * SEEDS) / 4);
  },
  120_000,
);

describe('the checker', () => {
  const shift = (hit: CastHit, by: Vec): CastHit => {
    const [x, y, z] = add(toVec(hit.point), by);
    return { ...hit, point: { x, y, z } };
  };
  const tilt = (hit: CastHit): CastHit => {
    const [x, y, z] = normalize(add(toVec(hit.normal), [0.01, 0, 0]));
    return { ...hit, normal: { x, y, z } };
  };
  const box = (half: number, position: Vec) =>
    new Placed({ type: 'box', half_extents: [half, half, half] }, 'z', toPose(position, undefined));
  const judge = new ConvexJudge(box(1, [0, 0, 5]), box(2, ZERO), [0, 0, -1], 5e-6);
  const right: CastHit = { body: 1, distance: 2, point: { x: 0.5, y: 0, z: 2 }, normal: { x: 0, y: 0, z: 1 } };

  test.each<[string | undefined, CastHit | undefined]>([
    [undefined, right],
    ['missed hit', undefined],
    ['late hit', { ...right, distance: 2.001 }],
    ['point off the shape', { ...right, distance: 1.99998 }],
    ['point off the shape', shift(right, [1, 0, 0])],
    ['no plane between them', tilt(right)],
    ['normal not against the cast', { ...right, normal: { x: 0, y: 0, z: -1 } }],
    ['false overlap', { ...right, distance: 0, point: { x: 0, y: 0, z: 5 } }],
  ])('says %s of a cast', (fault, hit) => {
    expect(judge.cast(hit, 20)).toBe(fault);
  });

  test('tells touching from overlapping', () => {
    expect([judge.overlap(2.0001, false), judge.overlap(2.0003, true)]).toEqual([undefined, undefined]);
    expect([judge.overlap(2.0001, true), judge.overlap(2.0003, false)]).toEqual(['false overlap', 'missed overlap']);
  });
});
