import type { BodyOptions } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../support/expect.js';
import {
  BLOCK_KINDS,
  block,
  DECK_KINDS,
  deck,
  floor,
  moving,
  range,
  ride,
  standingAt,
} from '../../support/fixtures.js';
import { distanceFromFoot, fallDepth, STANDING, TICK, WALK_SPEED } from '../../support/formulas.js';
import { MeshBuilder } from '../../support/mesh-builder.js';
import { about } from '../../support/poses.js';
import { Random } from '../../support/random.js';
import { HALF_HEIGHT, RADIUS, spotOn } from '../../support/readings.js';
import { createScene } from '../../support/scene.js';
import { DRIFT_TOLERANCE } from '../../support/tolerances.js';
import { heading, scale, X, Y } from '../../support/vectors.js';

/** Metres. The radius of the round floors. */
const CURVE = 6;
const lying = { position: [0, 0, -CURVE], rotation: about(X, Math.PI / 2) };
/** The height of a capsule's centre `offset` metres from the crest of a round floor. */
const overCurve = (offset: number) => Math.sqrt((CURVE + RADIUS) ** 2 - offset ** 2) - CURVE + HALF_HEIGHT;

/** Each has its top at the origin. `height` is where the centre of a capsule rests over (x, y). */
const grounds: { name: string; body: BodyOptions; height(x: number, y: number): number }[] = [
  ...DECK_KINDS.map((kind) => ({ name: kind, body: deck(kind, 6), height: () => STANDING })),
  {
    name: 'sphere',
    body: { shape: { type: 'sphere', radius: CURVE }, position: [0, 0, -CURVE] },
    height: (x, y) => overCurve(Math.hypot(x, y)),
  },
  {
    name: 'lying capsule',
    body: { shape: { type: 'capsule', radius: CURVE, half_height: 5 }, ...lying },
    height: overCurve,
  },
  {
    name: 'lying cylinder',
    body: { shape: { type: 'cylinder', radius: CURVE, half_height: 5 }, ...lying },
    height: overCurve,
  },
  {
    name: 'upright capsule',
    body: { shape: { type: 'capsule', radius: CURVE, half_height: 2 }, position: [0, 0, -CURVE - 2] },
    height: (x, y) => overCurve(Math.hypot(x, y)),
  },
  {
    name: 'compound of a turned cylinder',
    body: {
      shape: { type: 'compound', children: [{ shape: { type: 'cylinder', radius: CURVE, half_height: 5 }, ...lying }] },
    },
    height: overCurve,
  },
];

describe.each(grounds)('a $name', ({ body, height }) => {
  test.each([0, 3])('is walked on at full speed while it moves at %d m/s', async (speed) => {
    const { scene, rider } = await ride({ ...body, motion: moving([speed, -speed, speed]) });
    rider.set_move(1, 0, 0.5);
    scene.step(50, (tick) => {
      const [x, y] = scale(heading(0.5), WALK_SPEED * tick * TICK);
      const moved = speed * tick * TICK;
      expectPosition(rider, [x + moved, y - moved, height(x, y) + moved], tick);
      expectGrounded(rider, tick);
    });
  });

  test('is landed on', async () => {
    const { scene, rider } = await ride(body, { position: [0, 0, 5] });
    scene.step(60);
    expectPosition(rider, [0, 0, STANDING], 60);
    expect(scene.events).toMatchObject([{ type: 'landed' }]);
  });

  test('is ridden without drift while it travels, spins and tips', async () => {
    const motion = moving([7, -3, 2], [0.1, 0.05, 1.5]);
    const { scene, platform, rider } = await ride({ ...body, motion }, { position: [1, 1.5, height(1, 1.5)] });
    const spot = spotOn(platform, rider);
    scene.step(180, (tick) => {
      expectNear(spotOn(platform, rider), spot, DRIFT_TOLERANCE, `spot on tick ${tick}`);
      expectGrounded(rider, tick);
    });
  });
});

/** Each is first touched when the capsule's centre, coming along +X, reaches `stop`. */
const obstacles: { name: string; body: BodyOptions; stop: number }[] = [
  ...BLOCK_KINDS.map((kind) => ({ name: kind, body: block(kind, [2, -2, 0], [4, 2, 3]), stop: 2 - RADIUS })),
  { name: 'sphere', body: { shape: { type: 'sphere', radius: 1 }, position: [3, 0, STANDING] }, stop: 2 - RADIUS },
  ...(['capsule', 'cylinder'] as const).flatMap((type) => [
    {
      name: `upright ${type}`,
      body: { shape: { type, radius: 1, half_height: 2 }, position: [3, 0, 1] },
      stop: 2 - RADIUS,
    },
    {
      name: `${type} across the way`,
      body: { shape: { type, radius: 0.1, half_height: 2 }, position: [2.1, 0, 1.5], rotation: about(X, Math.PI / 2) },
      stop: 2 - RADIUS,
    },
  ]),
  {
    name: "cylinder's flat end",
    body: {
      shape: { type: 'cylinder', radius: 1, half_height: 1 },
      position: [3, 0, 1.2],
      rotation: about(Y, Math.PI / 2),
    },
    stop: 2 - RADIUS,
  },
  {
    name: 'heightfield cliff',
    body: {
      shape: { type: 'heightfield', heights: [0, 5, 0, 5], columns: 2, spacing: [0.5, 6] },
      position: [2, -2, 0],
    },
    stop: 2 - distanceFromFoot(Math.atan(10)),
  },
];

describe.each(obstacles)('a $name', ({ body, stop }) => {
  test.each([4, 60])('stops a character that comes at %d m/s', async (walk_speed) => {
    const { scene, rider } = await ride(floor(), standingAt(0, 0, { walk_speed }));
    scene.add_body(body);
    rider.set_move(1, 0);
    scene.step(45, (tick) => expectPosition(rider, [Math.min(walk_speed * tick * TICK, stop), 0, STANDING], tick));
    expect(scene.events).toEqual([]);
  });

  test('pushes a character that stands in its way', async () => {
    const { scene, rider } = await ride(floor());
    scene.add_body({ ...body, motion: moving([-3, 0, 0]) });
    scene.step(60, (tick) =>
      expectNear(rider.get_position().x, Math.min(0, stop - 3 * tick * TICK), undefined, `x on tick ${tick}`),
    );
    expect(scene.eventsOf('crush')).toEqual([]);
  });
});

test.each(['sphere', 'capsule', 'cylinder'] as const)(
  'a %s is truly round: it is touched at one radius from any side',
  async (type) => {
    const scene = await createScene();
    scene.add_body(floor());
    scene.add_body({
      shape: type === 'sphere' ? { type, radius: 5 } : { type, radius: 5, half_height: 2 },
      position: [0, 0, STANDING],
    });
    const walkers = range(17).map((index) => {
      const [x, y] = scale(heading(index), 6);
      const character = scene.add_character(standingAt(x, y));
      character.set_move(-1, 0, index);
      return character;
    });
    scene.step(20);
    for (const walker of walkers) expectNear(Math.hypot(walker.get_position().x, walker.get_position().y), 5 + RADIUS);
  },
);

test('a mesh is solid from both sides, and its degenerate triangles are dropped', async () => {
  const mesh = new MeshBuilder().polygon([0, -5, -5], [0, 5, -5], [0, 0, 9]);
  mesh.polygon([1, -5, 1], [1, 0, 1], [1, 5, 1]).polygon([-1, 0, 1], [-1, 0, 1], [-1, 0, 1]);
  for (const side of [-1, 1]) {
    const { scene, rider } = await ride(floor(), standingAt(2 * side, 0));
    scene.add_body({ shape: mesh.shape() });
    rider.set_move(-side, 0);
    scene.step(60);
    expectPosition(rider, [side * RADIUS, 0, STANDING], 60);
  }
});

test('a character falls through the hole of a heightfield, and only there', async () => {
  const scene = await createScene();
  scene.add_body({
    shape: { type: 'heightfield', heights: new Array(12).fill(0), columns: 4, spacing: [2, 3], holes: [5] },
  });
  const cells = range(6).map((cell) => [1 + 2 * (cell % 3), 1.5 + 3 * Math.floor(cell / 3)]);
  const characters = cells.map(([x, y]) => scene.add_character(standingAt(x, y)));
  scene.step(40);
  cells.forEach(([x, y], cell) => {
    expectPosition(characters[cell], [x, y, STANDING - (cell === 5 ? fallDepth(40) : 0)], 40);
  });
});

test('a rough heightfield is crossed at full speed, always on the ground', async () => {
  const random = new Random(3);
  const heights = range(21 * 21).map(() => random.between(-0.25, 0.25));
  const { scene, rider } = await ride(
    { shape: { type: 'heightfield', heights, columns: 21, spacing: 1 } },
    { position: [2, 2, 2] },
  );
  scene.step(30);
  const start = rider.get_position();
  rider.set_move(1, 0, 0.6);
  scene.step(240, (tick) => expectGrounded(rider, tick));
  const [x, y] = scale(heading(0.6), 4 * WALK_SPEED);
  expectNear([rider.get_position().x, rider.get_position().y, 0], [start.x + x, start.y + y, 0]);
});
