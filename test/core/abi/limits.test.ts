import {
  type Body,
  type BodyOptions,
  type CharacterOptions,
  create_world,
  type Motion,
  rotation_about,
  type Shape,
  type World,
  type WorldEvent,
} from 'surefoot';
import { describe, expect, test } from 'vitest';
import { coreBytes } from '../../../bench/memory.js';
import { BOX, HULL, readEverything } from '../../api/sample.js';
import { expectNear } from '../../support/expect.js';
import { block, DECK_KINDS, deck, floor, moving, range, standingAt } from '../../support/fixtures.js';
import { STANDING } from '../../support/formulas.js';
import { Random } from '../../support/random.js';

/** Metres: how far above its ground a character may rest. */
const RESTING_GAP = 0.005;
/** Metres from the origin, along any axis. */
const EDGE = 120_000_000;
const MEBIBYTE = 1 << 20;

const run = (world: World, ticks: number): WorldEvent[] => range(ticks).flatMap(() => world.step());

/** Steps, and checks that each state on the way is one that a snapshot may hold. */
function expectSimulates(world: World, ticks = 12): void {
  for (let tick = 0; tick < ticks; tick++) {
    world.restore(world.save());
    readEverything(world);
    world.step();
  }
}

describe('the promised range', () => {
  test('a ride 100,000 km out is the ride at the origin', async () => {
    const ends = [];
    for (const far of [0, 1e8, -1e8]) {
      const world = await create_world();
      world.add_body({ ...deck('box', 8, [far, far, far]), motion: moving([1, 0, 0], [0, 0, 1]) });
      const rider = world.add_character({ position: [far + 3, far, far + STANDING] });
      rider.set_move(0, 0.3);
      run(world, 120);
      const { x, y, z } = rider.get_position();
      ends.push([x - far, y - far, z - far]);
    }
    for (const end of ends) expectNear(end, ends[0]);
  });

  test.each(DECK_KINDS)('a %s 10 km across is walked on near its rim', async (kind) => {
    const world = await create_world();
    world.add_body(deck(kind, 5000));
    const walker = world.add_character(standingAt(4990, 7));
    walker.set_move(1, 0);
    run(world, 60);
    expectNear(walker.get_position(), [4994, 7, STANDING], RESTING_GAP);
    expect(walker.is_grounded()).toBe(true);
  });

  describe.each([10, 360])('at %i ticks a second', (tick_rate) => {
    test('a deck at 1,000 m/s and 30 rad/s keeps its rider', async () => {
      const world = await create_world({ tick_rate });
      world.add_body({ ...deck('box', 8), motion: moving([1000, 0, 0], [0, 0, 30]) });
      const rider = world.add_character(standingAt(3, 0));
      run(world, tick_rate);
      expectNear(rider.get_position(), [1000 + 3 * Math.cos(30), 3 * Math.sin(30), STANDING], RESTING_GAP);
    });

    test('a thin wall stops a character at 1,000 m/s', async () => {
      const world = await create_world({ tick_rate });
      world.add_body(block('mesh', [250, -5, -5], [250.01, 5, 5]));
      const shot = world.add_character({ gravity: 0 });
      shot.set_velocity([1000, 0, 0]);
      run(world, tick_rate);
      expectNear(shot.get_position(), [249.6, 0, 0], RESTING_GAP);
    });
  });

  test('a recorded 8-player match with rollback needs under 1 MiB, and does not grow', async () => {
    const world = await create_world();
    world.add_body(deck('heightfield', 100));
    for (const index of range(30)) {
      world.add_body({
        shape: index % 2 ? BOX : HULL,
        position: [5 * index - 75, 5, 0.5],
        motion: moving([0, 0, 0], [0, 0, 1]),
      });
    }
    const players = range(8).map((index) => world.add_character(standingAt(2 * index, 0)));
    const random = new Random(1);
    world.record();
    const sizes = range(3800).map(() => {
      const saved = world.save();
      world.add_body({
        shape: { type: 'compound', children: [{ shape: HULL, position: random.vector(1) }] },
        position: [0, 0, 50],
      });
      world.step();
      world.restore(saved);
      world.prune_geometry();
      for (const player of players) player.set_move(random.between(-1, 1), random.between(-1, 1));
      world.step();
      return coreBytes(world);
    });
    expect(sizes[3799]).toBeLessThan(MEBIBYTE);
    // The recording's first keyframe, in tick 1,800, needs room once.
    expect([sizes[1790], sizes[3799]]).toEqual([sizes[10], sizes[1810]]);
  });

  test('1,000 worlds live in one process, apart', async () => {
    const worlds = await Promise.all(range(1000).map(() => create_world()));
    for (const [index, world] of worlds.entries()) {
      world.add_body(floor());
      world.add_character(standingAt(0, 0)).set_move((index % 500) / 500, 0);
    }
    for (const world of worlds) run(world, 3);
    expect(new Set(worlds.map((world) => world.hash())).size).toBe(500);
    for (const world of worlds) world.dispose();
  });
});

describe.each([
  [0, 1],
  [1, -1],
  [2, -1],
  [2, 1],
])('the edge of the world on axis %i, side %i,', (axis, side) => {
  const along = (length: number) => [0, 0, 0].with(axis, side * length);
  const reach = (object: { get_position(): object }) => side * Object.values(object.get_position())[axis];

  test('stops a character, and says so', async () => {
    const world = await create_world();
    const shot = world.add_character({ position: along(EDGE - 50), gravity: 0, max_fall_speed: Infinity });
    shot.set_velocity(along(2000));
    expect(run(world, 5)).toMatchObject([{ type: 'limit_reached', character: shot.id, limit: 'coordinates' }]);
    expect(reach(shot)).toBe(EDGE);
    expectSimulates(world);
  });

  test('holds a body, and says so', async () => {
    const world = await create_world();
    const body = world.add_body({
      shape: BOX,
      position: along(EDGE - 50),
      motion: { type: 'velocity', linear: along(2000) },
    });
    expect(run(world, 5).at(-1)).toEqual({ type: 'limit_reached', tick: 5, body: body.id, limit: 'coordinates' });
    expect(body.is_held()).toBe(true);
    expect(reach(body)).toBeGreaterThan(EDGE - 50);
    expect(reach(body)).toBeLessThanOrEqual(EDGE);
    expectSimulates(world);
  });
});

const nest = (depth: number): Shape => (depth ? { type: 'compound', children: [{ shape: nest(depth - 1) }] } : BOX);
const FAR = 16_000;
const ball = range(2048).map((index) => {
  const z = (index + 0.5) / 1024 - 1;
  return [Math.cos(2.4 * index) * Math.sqrt(1 - z * z), Math.sin(2.4 * index) * Math.sqrt(1 - z * z), z].map(
    (part) => part * FAR,
  );
});
const SHAPES: Shape[] = [
  ...[1e-6, FAR].flatMap((size): Shape[] => [
    { type: 'box', half_extents: [size, size, size] },
    { type: 'sphere', radius: size },
    { type: 'capsule', radius: size, half_height: size },
    { type: 'cylinder', radius: size, half_height: size },
    { type: 'mesh', vertices: [-size, -size, size, size, -size, -size, 0, size, 0], indices: [0, 1, 2] },
    { type: 'heightfield', heights: [0, size, -size, 0], columns: 2, spacing: size },
  ]),
  { type: 'heightfield', heights: new Float32Array(16), columns: 4, spacing: FAR / 3 },
  { type: 'hull', points: ball.filter((_, index) => index % 200 === 0) },
  nest(8),
];
const MOTIONS: Motion[] = [
  moving([2000, 0, 0], [0, 0, 31]),
  moving([0, 0, -2000], [-31, 0, 0]),
  { type: 'oscillate', offset: [0, 0, FAR], axis: [1e-300, 0, 0], angle: 1608, period: 1e6, phase: 1e7 },
  { type: 'oscillate', offset: [0, 0, 1 / Math.PI], period: 0.001 },
  {
    type: 'path',
    points: [{ position: [0, 0, 2000], rotation: rotation_about([0, 1, 0], 3.1), seconds: 1 }],
    ease: 'smooth',
  },
  {
    type: 'path',
    points: [{ position: [0, 0, 0], rotation: rotation_about([0, 1, 0], 3.1), seconds: 0.1 }],
    repeat: 'ping_pong',
  },
  { type: 'path', points: [{ position: [EDGE, EDGE, -EDGE], seconds: 1e6 }], repeat: 'loop' },
  {
    type: 'path',
    points: range(4096).map((index) => ({ position: [index % 2, 0, 0], seconds: 0.0005 })),
    repeat: 'loop',
  },
  { type: 'path', points: [{ position: [0, 0, 0], seconds: 0 }], repeat: 'loop' },
  { type: 'path', points: [{ position: [0, 0, 0], seconds: 0 }], repeat: 'ping_pong' },
];
const BODIES: BodyOptions[] = [
  ...SHAPES.map((shape) => ({ shape, motion: moving([1, 0, 0], [0.1, 0, 0.1]) })),
  ...MOTIONS.map((motion) => ({ shape: BOX, motion })),
  { shape: BOX, center_of_mass: [FAR, -FAR, FAR], motion: MOTIONS[1], transfer: { max_speed: 2000 } },
  { shape: BOX, motion: MOTIONS[0], carry: 0.5, surface_velocity: [0, 2000, 0], detach_acceleration: 0 },
  { shape: BOX, motion: MOTIONS[1], center_of_mass: [FAR, -FAR, FAR], up_field: 'radial', one_way: true },
  { shape: BOX, motion: MOTIONS[0], up_field: 'axial', trigger: true },
  { shape: BOX, motion: MOTIONS[3], crush: { response: 'damage', warning_ticks: 60, damage: 1e8, interval_ticks: 1 } },
  {
    shape: BOX,
    motion: { type: 'path', points: [{ position: [0, 0, 0], seconds: 0 }] },
    lift: { riders: 'contained', exit: { launch: [0, 0, 2000] } },
  },
  { shape: BOX, id: 2 ** 32 - 1, position: [EDGE, -EDGE, EDGE], center_of_mass: [FAR, -FAR, FAR], motion: MOTIONS[0] },
];
const SMALLEST: CharacterOptions = {
  radius: 0.01,
  half_height: 0,
  walk_speed: 0,
  jump_speed: 0,
  gravity: 0,
  air_control: 0,
  max_fall_speed: 0,
  max_slope: 0,
  step_height: 0,
  snap_distance: 0,
  coyote_ticks: 0,
  jump_buffer_ticks: 0,
  knockback_friction: 0,
  acceleration: 0,
  jump_cut: 0,
  crouch_half_height: 0,
  crouch_speed: 0,
};
const LARGEST: CharacterOptions = {
  radius: 16,
  half_height: 16,
  walk_speed: 2000,
  jump_speed: 2000,
  gravity: 1e6,
  air_control: 1e6,
  max_fall_speed: 2000,
  max_slope: (89 * Math.PI) / 180,
  step_height: 16,
  snap_distance: 16,
  coyote_ticks: 60_000,
  jump_buffer_ticks: 60_000,
  knockback_friction: Infinity,
  acceleration: 1e6,
  jump_cut: 1,
  crouch_half_height: 16,
  crouch_speed: 2000,
  health: 1e8,
};

describe.each([10, 360])('values exactly at a limit, at %i ticks a second:', (tick_rate) => {
  test.each(BODIES)('body %$ simulates under characters of every extreme', async (options) => {
    const world = await create_world({ tick_rate });
    const body = world.add_body(options);
    const { x, y, z } = body.get_position();
    for (const settings of [SMALLEST, LARGEST, { ...LARGEST, radius: 0.01, half_height: 0 }, {}]) {
      for (const height of [1.45, FAR + 1.2]) {
        const character = world.add_character({
          ...settings,
          position: [x, y, Math.min(z + height, EDGE)],
          collide_with_characters: false,
        });
        if (character.id % 3 === 0) character.set_reference_frame(body, true);
        character.set_move(Number.MAX_VALUE, -Number.MAX_VALUE, 1e7);
        character.jump();
      }
    }
    expectSimulates(world);
  });

  test('the longest chain of the fastest children simulates under a rider', async () => {
    const world = await create_world({ tick_rate });
    let parent: Body | undefined;
    for (const _ of range(17))
      parent = world.add_body({ shape: BOX, parent, position: [1e5, 0, 0], motion: MOTIONS[0] });
    const rider = world.add_character({ position: [17e5, 0, 1.45] });
    rider.jump();
    expectSimulates(world, 1);
  });

  test('the longest warning is given in full', async () => {
    const world = await create_world({ tick_rate });
    world.add_body({ shape: BOX });
    const crush = { response: 'kill', warning_ticks: 3600 } as const;
    const press = world.add_body({ shape: BOX, position: [0, 0, 2.95], motion: moving([0, 0, -tick_rate]), crush });
    world.add_character({ position: [0, 0, 1.45] });
    const events = range(3610).flatMap(() => world.step().filter((event) => event.type !== 'crush'));
    expect(events).toMatchObject([
      { type: 'crush_warning', tick: 1 },
      { type: 'killed', tick: 3601, body: press.id },
    ]);
  });

  test('the top speed and spin are taken in any direction', async () => {
    const world = await create_world({ tick_rate });
    const spinner = world.add_body({ shape: BOX, motion: { type: 'velocity' } });
    const driven = world.add_body({ shape: BOX, motion: { type: 'driven' } });
    const random = new Random(2);
    const target = [0, 0, 0];
    for (const _ of range(200)) {
      const direction = random.vector(1);
      const scaled = (length: number) => direction.map((part) => (part / Math.hypot(...direction)) * length);
      spinner.set_velocity(scaled(2000), scaled(31));
      for (const [axis, part] of scaled(2000 / tick_rate).entries()) target[axis] += part;
      driven.move_to(target, random.rotation());
      world.step();
    }
    expectNear(driven.get_position(), target);
  });

  test('knocks that pile up do not wrap', async () => {
    const world = await create_world({ tick_rate });
    const shot = world.add_character({ gravity: 0 });
    for (const _ of range(100_000)) shot.add_velocity([2000, 0, 0]);
    expectSimulates(world, 3);
    expect(shot.get_velocity().x).toBeGreaterThanOrEqual(2000);
    expect(shot.get_position().x).toBeGreaterThan(0);
  });
});

test('a hull of the most points and the largest size is landed on', async () => {
  const world = await create_world();
  const hull = world.add_body({ shape: { type: 'hull', points: ball } });
  const lander = world.add_character({ position: [0, 0, FAR + STANDING] });
  run(world, 120);
  expect(lander.get_ground_body()).toBe(hull);
});

test('taking a fast-turning frame from across the world leaves a state that can be restored', async () => {
  const world = await create_world({ tick_rate: 360 });
  const random = new Random(3);
  const corner = [EDGE, -EDGE, EDGE];
  const frame = world.add_body({ shape: BOX, position: corner, motion: { type: 'driven' } });
  for (const _ of range(100)) {
    frame.move_to(corner, random.rotation());
    world.step();
    const stranger = world.add_character({ position: corner.map((part) => -part) });
    stranger.set_reference_frame(frame);
    world.restore(world.save());
    stranger.remove();
  }
});
