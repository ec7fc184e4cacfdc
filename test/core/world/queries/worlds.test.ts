import { type CastOptions, create_world, load_world, verify_replay, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { bad, expectRefusal } from '../../../api/refusals.js';
import { pointToSegment, segmentToSegment } from '../../../support/distances.js';
import { expectNear } from '../../../support/expect.js';
import { block, floor, moving, range, standingAt } from '../../../support/fixtures.js';
import { about } from '../../../support/poses.js';
import { Random } from '../../../support/random.js';
import { HALF_HEIGHT, positionOf, RADIUS } from '../../../support/readings.js';
import { addScaled, dot, normalize, subtract, toVec, type Vec, X, Y, Z, ZERO } from '../../../support/vectors.js';
import { KINDS, randomShape } from './specimens.js';

const BALL = { type: 'sphere', radius: 1 } as const;
/** More queries than it takes for the characters to be put in a tree. */
const MANY = 40;

describe('among many', () => {
  test('a ray meets the nearest of thousands of balls, still or moving', async () => {
    const random = new Random(1);
    const world = await create_world();
    const balls = range(3000).map((index) =>
      world.add_body({
        shape: BALL,
        position: random.vector(60),
        motion: index % 3 ? undefined : moving(random.vector(60)),
      }),
    );
    for (const _ of range(5)) world.step();
    for (const ball of balls.splice(0, 100)) ball.remove();
    const centers = balls.map(positionOf);
    for (const _ of range(300)) {
      const [origin, radius] = [random.vector(80), random.pick([0, 0.5])];
      const direction = random.pick([X, [0, -1, 0] as const, normalize(subtract(random.vector(40), origin))]);
      const distances = centers.map((center) => {
        const offset = subtract(center, origin);
        const passing = dot(offset, direction);
        const halfChord = Math.sqrt((1 + radius) ** 2 - dot(offset, offset) + passing ** 2);
        return passing + halfChord > 0 ? Math.max(passing - halfChord, 0) : Infinity;
      });
      const nearest = Math.min(...distances);
      const hit = world.sphere_cast(origin, direction, radius);
      expect(hit?.body).toBe(nearest === Infinity ? undefined : balls[distances.indexOf(nearest)].id);
      if (hit) expectNear(hit.distance, nearest, 1e-4);
    }
  });

  test('casts and overlaps find the right characters of a crowd as it walks', async () => {
    const random = new Random(2);
    const world = await create_world();
    const ground = world.add_body(floor());
    const crowd = range(300).map(() =>
      world.add_character(standingAt(random.between(-30, 30), random.between(-30, 30))),
    );
    for (const _ of range(4)) {
      for (const _ of range(10)) world.step();
      const axes = crowd.map((one) => [-HALF_HEIGHT, HALF_HEIGHT].map((up) => addScaled(positionOf(one), Z, up)));
      for (const walker of crowd.slice(0, MANY)) {
        const [eye, direction] = [positionOf(walker), normalize([random.between(-1, 1), random.between(-1, 1), 0.02])];
        const hit = world.raycast(eye, direction, { characters: true, ignore: [walker] });
        const crossed = (distance: number) =>
          crowd.filter((other, index) => {
            const gap = segmentToSegment(eye, addScaled(eye, direction, distance), axes[index][0], axes[index][1]);
            return other !== walker && gap < RADIUS;
          });
        expect(crossed((hit?.distance ?? 200) + 1e-4)[0]?.id).toBe(hit?.character);
        if (hit?.distance) expect(crossed(hit.distance - 1e-4)).toEqual([]);
        const near = crowd.filter((_, index) => pointToSegment(eye, axes[index][0], axes[index][1]) < 5 + RADIUS);
        const found = world.overlap({ type: 'sphere', radius: 5 }, eye);
        expect(found).toEqual({ bodies: [ground.id], characters: near.map(({ id }) => id) });
        walker.set_move(direction[0], direction[1]);
      }
    }
  });

  test('every change to a character shows in the next query, however many came before', async () => {
    const world = await create_world();
    const raft = world.add_body({ ...floor(2), motion: { type: 'driven' } });
    const rider = world.add_character(standingAt(0, 0));
    world.step();
    const saved = world.save();
    const expectOnlyAt = (x: number, ids: number[]) => {
      for (const _ of range(MANY)) expect(world.overlap(BALL, [x, 0, 1.5]).characters).toEqual(ids);
    };
    expectOnlyAt(0, [1]);
    raft.teleport([10, 0, -0.1]);
    expectOnlyAt(10, [1]);
    raft.move_to([15, 0, -0.1]);
    expectOnlyAt(10, [1]);
    world.step();
    expectOnlyAt(15, [1]);
    rider.teleport([20, 0, 1.2]);
    expectOnlyAt(20, [1]);
    world.add_character(standingAt(20, 0));
    expectOnlyAt(20, [1, 2]);
    rider.remove();
    expectOnlyAt(20, [2]);
    world.restore(saved);
    expectOnlyAt(0, [1]);
    expectOnlyAt(20, []);
  });

  test('a character is as tall as it stands or crouches', async () => {
    const world = await create_world();
    world.add_body(floor());
    const player = world.add_character(standingAt(0, 0, { crouch_half_height: 0.25 }));
    for (const halfHeight of [0.25, HALF_HEIGHT]) {
      player.set_crouch(halfHeight < HALF_HEIGHT);
      world.step();
      for (const _ of range(MANY))
        expectNear(world.raycast([0, 0, 5], [0, 0, -1], { characters: true })?.point.z ?? 0, 2 * (halfHeight + RADIUS));
    }
  });

  test('a child of a moving body is met where it is now', async () => {
    const world = await create_world();
    const parent = world.add_body({ shape: BALL, motion: moving(ZERO, [0, 0, Math.PI]) });
    const child = world.add_body({ shape: BALL, parent, position: [10, 0, 0] });
    for (const _ of range(30)) world.step();
    expectNear(world.raycast([0, 20, 0], [0, -1, 0])?.distance ?? 0, 9);
    parent.teleport([50, 0, 0]);
    expect(world.overlap(BALL, child.get_position()).bodies).toEqual([child.id]);
  });

  test('a character lies along the up of its frame', async () => {
    const world = await create_world();
    const ship = world.add_body({ shape: BALL, position: [0, 0, -50], rotation: about(Y, Math.PI / 2) });
    const sailor = world.add_character();
    sailor.set_reference_frame(ship);
    sailor.teleport(ZERO);
    for (const _ of range(MANY)) {
      expectNear(world.raycast([-5, 0, 0], X, { characters: true })?.distance ?? 0, 5 - HALF_HEIGHT - RADIUS, 1e-6);
      expectNear(world.raycast([0.7, -5, 0], Y, { characters: true })?.distance ?? 0, 5 - RADIUS, 1e-6);
    }
  });
});

describe('filters', () => {
  test('choose what is met', async () => {
    const world = await create_world();
    const player = world.add_character({ position: [2, 0, 0] });
    const [first, second] = [5, 8].map((x) => world.add_body({ shape: BALL, position: [x, 0, 0] }));
    const met = (options?: CastOptions) => world.raycast(ZERO, X, options);
    expect(met()).toMatchObject({ body: first.id, distance: 4 });
    expect(Object.keys(met({ characters: true }) ?? {})).toEqual(['character', 'distance', 'point', 'normal']);
    expect(met({ characters: true, ignore: [first, player] })?.body).toBe(second.id);
    expect([met({ ignore: [first, second] }), met({ mask: 0 })]).toEqual([undefined, undefined]);
    const all = { type: 'sphere', radius: 20 } as const;
    expect(world.overlap(all, ZERO)).toEqual({ bodies: [1, 2], characters: [1] });
    expect(world.overlap(all, ZERO, { characters: false, ignore: [first] })).toEqual({ bodies: [2], characters: [] });
  });

  test('go by layers, and leave out triggers and the dead but not one-way bodies', async () => {
    const world = await create_world();
    const player = world.add_character({ position: [2, 0, 0], layers: 4 });
    world.add_body({ shape: BALL, position: [5, 0, 0], trigger: true, layers: 2 });
    world.add_body({ shape: BALL, position: [8, 0, 0], one_way: true });
    world.add_body({ shape: BALL, position: [11, 0, 0], layers: 1 << 31 });
    const met = (options?: CastOptions) => world.raycast(ZERO, X, options)?.body;
    expect([met(), met({ triggers: true }), met({ triggers: true, mask: ~2 }), met({ mask: ~1 })]).toEqual([
      2, 1, 2, 3,
    ]);
    const near = (mask: number) => world.overlap({ type: 'sphere', radius: 20 }, ZERO, { mask, triggers: true });
    expect([6, 2 ** 31 + 1].map(near)).toEqual([
      { bodies: [1], characters: [1] },
      { bodies: [2, 3], characters: [] },
    ]);
    player.set_health(0);
    expect(near(4).characters).toEqual([]);
    player.revive([2, 0, 0]);
    expect(near(4).characters).toEqual([1]);
  });
});

describe('determinism', () => {
  const random = new Random(3);
  const plans = range(80).map((index) => ({
    id: index + 1,
    shape: randomShape(KINDS[index % KINDS.length], random, 2),
    position: random.vector(10),
    rotation: random.rotation(),
    motion: index % 3 ? undefined : moving(random.vector(30), random.vector(3)),
  }));

  function ask(world: World) {
    const random = new Random(4);
    return range(200).map(() => [
      world.sphere_cast(random.vector(12), random.vector(1), random.pick([0, 0.3]), { characters: true }),
      world.overlap({ type: 'capsule', radius: 1, half_height: 2 }, random.vector(12), { rotation: random.rotation() }),
    ]);
  }

  async function play(
    order: typeof plans,
    afterAdding: (world: World) => unknown,
    afterStep: (world: World) => unknown,
  ) {
    const world = await create_world();
    for (const plan of order) {
      world.add_body(plan);
      afterAdding(world);
    }
    for (const x of range(6)) world.add_character({ position: [4 * x - 10, 0, 13] });
    const recorder = world.record();
    const hashes = range(12).map(() => {
      world.step();
      afterStep(world);
      return world.hash();
    });
    return { world, hashes, replay: recorder.finish() };
  }

  test('answers do not depend on the history of the trees, and asking changes nothing', async () => {
    const quiet = await play(plans, Boolean, Boolean);
    const asked = await play(plans.toReversed(), (world) => world.raycast(ZERO, X), ask);
    expect(asked.hashes).toEqual(quiet.hashes);
    expect(asked.replay.length).toBe(quiet.replay.length);
    expect((await verify_replay(asked.replay)).ok).toBe(true);
    const answers = ask(quiet.world);
    expect(ask(asked.world)).toEqual(answers);
    expect(ask(await load_world(quiet.world.serialize()))).toEqual(answers);
  });

  test.each([[[1, 2, 3]], [[3, 2, 1]]])(
    'a tie goes to the squarer surface, then the lower id: added %j',
    async (ids) => {
      const world = await create_world();
      const origin: Vec = [0, 0, 2];
      const slope = { type: 'mesh', vertices: [-1, -1, -1, 1, -1, -1, 0, 1, 1], indices: [0, 1, 2] } as const;
      for (const id of ids)
        world.add_body(id === 1 ? { id, shape: slope } : { id, ...block('box', [-1, -1, -1], [1, 1, 0]) });
      const hits = [[], [2], [2, 3]].map((skipped) => {
        const ignore = world.get_bodies().filter(({ id }) => skipped.includes(id));
        return world.raycast(origin, [0, 0, -1], { ignore });
      });
      expect(hits.map((hit) => hit?.distance)).toEqual([2, 2, 2]);
      expect(hits.map((hit) => hit?.body)).toEqual([2, 3, 1]);
      expectNear(toVec(hits[2]?.normal ?? ZERO), normalize([0, -1, 1]), 1e-7);
    },
  );
});

test('bad arguments are refused by name', async () => {
  const [world, other] = await Promise.all([create_world(), create_world()]);
  const [body, gone, kept] = [world.add_body({ shape: BALL }), world.add_character(), world.add_character()];
  gone.remove();
  const strangers = [other.add_body({ shape: BALL }), other.add_character(), other.add_character()];
  const cast = (options: unknown) => () => world.raycast(ZERO, X, bad(options));
  expectRefusal(() => world.raycast(bad([0, 0]), X), 'wrong_type', 'origin');
  expectRefusal(() => world.raycast([2e8, 0, 0], X), 'out_of_range', 'origin.x');
  expectRefusal(() => world.raycast(ZERO, ZERO), 'invalid_value', 'direction must not be zero');
  expectRefusal(() => world.raycast(ZERO, [1, NaN, 0]), 'not_finite', 'direction.y');
  expectRefusal(() => world.sphere_cast(ZERO, X, -1), 'out_of_range', 'radius');
  expectRefusal(() => world.sphere_cast(ZERO, X, bad(undefined)), 'wrong_type', 'radius');
  expectRefusal(cast(10), 'wrong_type', 'raycast');
  expectRefusal(cast({ maxDistance: 1 }), 'unknown_option', "Did you mean 'max_distance'");
  expectRefusal(cast({ max_distance: -1 }), 'out_of_range', 'max_distance');
  expectRefusal(cast({ max_distance: NaN }), 'not_finite', 'max_distance');
  expectRefusal(cast({ mask: 2 ** 32 }), 'out_of_range', 'mask');
  expectRefusal(cast({ triggers: 1 }), 'wrong_type', 'triggers');
  expectRefusal(cast({ ignore: body }), 'wrong_type', 'ignore must be an array');
  expectRefusal(cast({ ignore: [kept, 1] }), 'wrong_type', 'ignore[1]');
  expectRefusal(cast({ ignore: [gone] }), 'stale_handle', 'character 1');
  expectRefusal(cast({ ignore: new Array(1025).fill(body) }), 'limit_exceeded', '1024');
  for (const stranger of strangers) expectRefusal(cast({ ignore: [stranger] }), 'foreign_handle');
  expectRefusal(() => world.overlap(bad({ type: 'mesh' }), ZERO), 'invalid_value', 'a query is convex');
  expectRefusal(() => world.overlap(bad({ type: 'capsule', radius: 1 }), ZERO), 'missing_option', 'half_height');
  expectRefusal(() => world.overlap(BALL, ZERO, { rotation: [0, 0, 0, 2] }), 'invalid_value', 'rotation');
  expect(world.raycast(ZERO, X, { ignore: new Array(1024).fill(body) })).toBeUndefined();
  world.dispose();
  expectRefusal(cast({}), 'world_disposed');
  expectRefusal(() => world.overlap(BALL, ZERO), 'world_disposed');
});
