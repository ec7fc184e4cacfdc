import type { Character, CharacterOptions } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../support/expect.js';
import { block, blockingAt, deck, floor, moving, pairs, ramp, range, ride, wallAt } from '../../support/fixtures.js';
import { GRAVITY, HEAD_HEIGHT, jumpHeight, LANDING_TICK, STANDING, TICK, WALK_SPEED } from '../../support/formulas.js';
import { Random } from '../../support/random.js';
import { positionOf, RADIUS, spotOn } from '../../support/readings.js';
import { MIRROR_X } from '../../support/reflect.js';
import { createScene } from '../../support/scene.js';
import { DRIFT_TOLERANCE, MAX_HOVER, SPEED_TOLERANCE } from '../../support/tolerances.js';
import { distance, heading, radians, scale, subtract, type Vec, ZERO } from '../../support/vectors.js';

/** Metres between the axes of two that touch. */
const TOUCHING = 2 * RADIUS;
const STRIDE = WALK_SPEED * TICK;

async function gather(people: CharacterOptions[], ground = floor()) {
  const scene = await createScene();
  scene.add_body(ground);
  return { scene, crowd: people.map((options) => scene.add_character(options)) };
}

function steerTo(character: Character, goal: Vec): void {
  const [x, y] = subtract(goal, positionOf(character));
  character.set_move(x / STRIDE, y / STRIDE);
}

describe('walking', () => {
  test('two that meet head on share the gap, come to a dead stop, and walk apart at once', async () => {
    const { scene, crowd } = await gather([blockingAt(-1.03, 0), blockingAt(1.03, 0)]);
    for (const [index, side] of [1, -1].entries()) crowd[index].set_move(side, 0);
    scene.step(30, (tick) => {
      const x = Math.max(1.03 - STRIDE * tick, RADIUS);
      expectPosition(crowd[0], [-x, 0, STANDING], tick);
      expectPosition(crowd[1], [x, 0, STANDING], tick);
    });
    crowd[0].set_move(-1, 0);
    crowd[1].set_move(0, 1);
    scene.step(15);
    expectPosition(crowd[0], [-RADIUS - 1, 0, STANDING], 45);
    expectPosition(crowd[1], [RADIUS, 1, STANDING], 45);
    expect(scene.events).toEqual([]);
  });

  test.each([15, 25, 35])(
    'one that walks down a ramp of %d° gets past the head of another beside it',
    async (degrees) => {
      const run = (height: number) => height / Math.tan(radians(degrees));
      const { scene, crowd } = await gather([
        { position: [-run(3.6), 0, 5], collide_with_characters: true },
        blockingAt(-run(2), 0.55),
      ]);
      const vertices = [-run(4), -2, 4, 0, -2, 0, 0, 0.02, 0, -run(4), 0.02, 4];
      scene.add_body({ shape: { type: 'mesh', vertices, indices: [0, 1, 2, 0, 2, 3] } });
      scene.step(60);
      crowd[0].set_move(1, 0);
      scene.step(300);
      // Going round the head costs it less than a metre.
      expectNear(crowd[0].get_position().x, 300 * STRIDE - run(3.6), 1);
      expect(crowd[0].get_position().y).toBeLessThan(-0.1);
    },
  );

  test.each([0.02, 0.3, 0.7])('a walker %d m off centre gets round an idle one, and never moves it', async (offset) => {
    const { scene, crowd } = await gather([blockingAt(-1, offset), blockingAt(0, 0)]);
    crowd[0].set_move(1, 0);
    scene.step(90, (tick) => expectPosition(crowd[1], [0, 0, STANDING], tick, DRIFT_TOLERANCE));
    expect(crowd[0].get_position().x).toBeGreaterThan(1);
    expectNear(crowd[0].get_position().y, TOUCHING, STRIDE);
    expect(scene.events).toEqual([]);
  });

  test.each([0.02, 0.4])('two that meet %d m off centre get past each other', async (offset) => {
    const { scene, crowd } = await gather([blockingAt(-1, offset / 2), blockingAt(1, -offset / 2)]);
    for (const [index, side] of [1, -1].entries()) crowd[index].set_move(side, 0);
    expect(scene.step(90)).toEqual([]);
    const [x, y] = positionOf(crowd[0]);
    expect(x).toBeGreaterThan(2);
    expectPosition(crowd[1], [-x, -y, STANDING], 90, DRIFT_TOLERANCE);
  });

  test('a queue moves off at full speed, each a step behind the one ahead', async () => {
    const { scene, crowd } = await gather(range(5).map((index) => blockingAt(-index * TOUCHING, 0)));
    for (const character of crowd) character.set_move(1, 0);
    expect(scene.step(30)).toEqual([]);
    for (const [index, character] of crowd.entries()) {
      expectPosition(character, [(30 - index) * STRIDE - index * TOUCHING, 0, STANDING], 30);
    }
  });

  test('two walk side by side, touching, at full speed', async () => {
    const { scene, crowd } = await gather([blockingAt(0, 0), blockingAt(0, TOUCHING)]);
    for (const character of crowd) character.set_move(1, 0);
    scene.step(30, (tick) => expectPosition(crowd[1], [tick * STRIDE, TOUCHING, STANDING], tick));
  });

  test('a jump while pressing into another is the usual one, and nobody is stepped on', async () => {
    const { scene, crowd } = await gather([blockingAt(0, 0), blockingAt(TOUCHING, 0)]);
    crowd[0].set_move(1, 0);
    crowd[0].jump();
    scene.step(45, (tick) => expectPosition(crowd[0], [0, 0, STANDING + jumpHeight(tick)], tick));
  });

  test.each(pairs(['a wall', 'a third'], [0.2, 0.8]))(
    'a jump into the nook between another and %s, heading %d, lands as usual',
    async (side, yaw) => {
      const { scene, crowd } = await gather([blockingAt(0, -1), blockingAt(-0.1, 0)]);
      if (side === 'a wall') scene.add_body(wallAt(RADIUS));
      else scene.add_character(blockingAt(TOUCHING, -0.9));
      crowd[0].set_move(1, 0, yaw);
      crowd[0].jump();
      scene.step(45, (tick) => expectNear(crowd[0].get_position().z, STANDING + jumpHeight(tick)));
      expect(scene.ticksOf('landed')).toEqual([LANDING_TICK]);
    },
  );

  test('twelve that cross a circle all get to the other side', async () => {
    const random = new Random(1);
    const starts = range(12).map((index) =>
      scale(heading(index / 2 + random.between(-0.1, 0.1)), random.between(3, 6)),
    );
    const { scene, crowd } = await gather(starts.map(([x, y]) => blockingAt(x, y)));
    const goals = starts.map(([x, y]): Vec => [-x - y / 3, -y + x / 3, STANDING]);
    scene.step(420, () => {
      for (const [index, character] of crowd.entries()) steerTo(character, goals[index]);
    });
    for (const [index, character] of crowd.entries()) expectPosition(character, goals[index], 420, TOUCHING);
    expect(scene.events).toEqual([]);
  });
});

describe('W7 at 600 m/s a character stops at another', () => {
  test.each(pairs(['walking', 'knocked', 'flying', 'knocked in the air'], [5, 13.3]))(
    '%s, from %d m',
    async (how, start) => {
      const isAloft = how === 'flying' || how === 'knocked in the air';
      const height = isAloft ? 9 : STANDING;
      const settings = { gravity: isAloft ? 0 : undefined, air_control: Infinity, walk_speed: 600 };
      const { scene, crowd } = await gather([-start, 0].map((x) => ({ position: [x, 0, height], ...settings })));
      scene.step();
      if (how.startsWith('knocked')) crowd[0].add_velocity([600, 0, 0]);
      else crowd[0].set_move(1, 0);
      expect(scene.step(5)).toEqual([]);
      expectPosition(crowd[0], [-TOUCHING, 0, height], 5, MAX_HOVER);
      expectPosition(crowd[1], [0, 0, height], 5);
    },
  );

  test.each(['set_move', 'add_velocity'])('that comes the other way, by %s', async (how) => {
    const { scene, crowd } = await gather([-7, 7].map((x) => blockingAt(x, 0, { walk_speed: 600 })));
    for (const [index, side] of [1, -1].entries()) {
      if (how === 'set_move') crowd[index].set_move(side, 0);
      else crowd[index].add_velocity([600 * side, 0, 0]);
    }
    expect(scene.step(5)).toEqual([]);
    expectPosition(crowd[0], [-RADIUS, 0, STANDING], 5, MAX_HOVER);
    expectPosition(crowd[1], [RADIUS, 0, STANDING], 5, MAX_HOVER);
  });
});

test.each(['added', 'teleported'])('one that is shot at another just %s stops at it, with no event', async (how) => {
  const { scene, crowd } = await gather([-5, 0].map((x) => ({ position: [x, 0, 9], gravity: 0 })));
  if (how === 'teleported') {
    scene.step();
    crowd[1].teleport([0, 0, 9]);
  }
  crowd[0].add_velocity([600, 0, 0]);
  expect(scene.step()).toEqual([]);
  expectPosition(crowd[1], [0, 0, 9], scene.world.tick);
});

describe('a head is not ground', () => {
  test.each([0, 0.01, 0.3])('one that lands on it %d m off centre slides off', async (offset) => {
    const { scene, crowd } = await gather([blockingAt(0, 0), { position: [offset, 0, HEAD_HEIGHT + 2] }]);
    scene.step(150, (tick) => expectPosition(crowd[0], [0, 0, STANDING], tick));
    expect(scene.events).toMatchObject([{ type: 'landed', character: crowd[1].id, body: 1 }]);
    expectNear(crowd[1].get_position().z, STANDING);
  });

  test('one that is held between a steep face and another character can jump, and falls once that one leaves', async () => {
    const { scene, crowd } = await gather([{ position: [0.5, 0, 3] }, blockingAt(-0.3, 0)]);
    scene.add_body(ramp('hull', radians(60), 5));
    scene.step(120);
    expectNear(crowd[0].get_velocity(), ZERO, GRAVITY * TICK);
    crowd[0].jump();
    expect(scene.step()).toMatchObject([{ type: 'jumped' }]);
    crowd[1].set_move(-1, 0);
    scene.step(90);
    expectNear(crowd[0].get_position().z, STANDING);
  });

  test('one that lands among three heads can get off them', async () => {
    const below = range(3).map((index) => scale(heading((2 * Math.PI * index) / 3), 0.5));
    const { scene, crowd } = await gather([{ position: [0, 0, 4] }, ...below.map(([x, y]) => blockingAt(x, y))]);
    scene.step(40);
    expect(scene.findStuck()).toEqual([]);
    for (const character of crowd.slice(1)) character.set_move(character.get_position().x, character.get_position().y);
    scene.step(60);
    expectGrounded(crowd[0], 100);
  });
});

describe('piles', () => {
  test.each([2, 3, 12])('%d that start on one spot are told, and walk out of it', async (count) => {
    const { scene, crowd } = await gather(range(count).map(() => blockingAt(0, 0)));
    expect(new Set(scene.step().map((event) => event.character)).size).toBe(count);
    scene.step(10);
    for (const character of crowd)
      character.set_move(1, 0, Math.atan2(character.get_position().y, character.get_position().x));
    scene.step(120);
    expect(scene.step()).toEqual([]);
    for (const character of crowd)
      expect(distance(positionOf(character), [0, 0, STANDING])).toBeGreaterThan(WALK_SPEED);
  });

  test('two that start half inside each other are parted evenly, and gain no speed', async () => {
    const { scene, crowd } = await gather([blockingAt(-0.2, 0), blockingAt(0.2, 0)]);
    scene.step(30);
    expect(scene.step()).toEqual([]);
    expectPosition(crowd[0], [-RADIUS, 0, STANDING], 31, MAX_HOVER);
    expectPosition(crowd[1], [RADIUS, 0, STANDING], 31, MAX_HOVER);
    expectNear(crowd[0].get_velocity(), ZERO, SPEED_TOLERANCE);
  });

  test('twenty that press into one point never overlap, and all walk away again', async () => {
    const starts = range(20).map((index) => scale(heading(2.4 * index), 1 + 0.6 * Math.sqrt(index)));
    const { scene, crowd } = await gather(starts.map(([x, y]) => blockingAt(x, y)));
    scene.step(90, () => {
      for (const character of crowd) steerTo(character, ZERO);
    });
    const packed = crowd.map(positionOf);
    // Twenty discs fit loosely in a circle of seven radii.
    for (const [x, y] of packed) expect(Math.hypot(x, y)).toBeLessThan(7 * RADIUS);
    for (const [index, [x, y]] of packed.entries()) crowd[index].set_move(1, 0, Math.atan2(y, x));
    scene.step(60);
    for (const [index, character] of crowd.entries()) {
      expect(distance(positionOf(character), packed[index])).toBeGreaterThan(WALK_SPEED / 2);
    }
    expect(scene.events).toEqual([]);
  });
});

describe('with platforms', () => {
  test.each<[Vec, Vec]>([
    [[50, 0, 0], ZERO],
    [[0, 0, -20], ZERO],
    [ZERO, [0, 0, 6]],
  ])('touching riders of a deck at %j, turning at %j, keep their spots', async (linear, angular) => {
    const { scene, platform, rider } = await ride(
      { ...deck('box', 9), motion: moving(linear, angular) },
      blockingAt(5, 0),
    );
    const crowd = [
      rider,
      scene.add_character(blockingAt(5 + TOUCHING, 0)),
      scene.add_character(blockingAt(5, TOUCHING)),
    ];
    const spots = crowd.map((character) => spotOn(platform, character));
    expect(scene.step(60)).toEqual([]);
    for (const [index, character] of crowd.entries()) expectNear(spotOn(platform, character), spots[index]);
  });

  test('a jump between two others on a fast train lands on its spot', async () => {
    const train = { ...deck('box', 9), motion: moving([50, 0, 0]) };
    const { scene, crowd } = await gather(
      [0, -0.85, 0.85].map((x) => blockingAt(x, 0)),
      train,
    );
    crowd[0].jump();
    scene.step(40, (tick) => expectPosition(crowd[0], [50 * tick * TICK, 0, STANDING + jumpHeight(tick)], tick));
  });

  test('a belt leaves its rider at one who stands past its end', async () => {
    const belt = { ...block('box', [-5, -2, -1], [0, 2, 0]), surface_velocity: [3, 0, 0] };
    const { scene, crowd } = await gather([blockingAt(-2, 0), blockingAt(0.5, 0)], belt);
    scene.add_body(block('box', [0, -2, -1], [5, 2, 0]));
    expect(scene.step(60)).toEqual([]);
    expectPosition(crowd[0], [0.5 - TOUCHING, 0, STANDING], 60, MAX_HOVER);
    expectPosition(crowd[1], [0.5, 0, STANDING], 60);
  });

  test.each(pairs([2, 4], [2, 30]))('a wall pushes a row of %d on at %d m/s', async (count, speed) => {
    const { scene, crowd } = await gather(range(count).map((index) => blockingAt(index, 0)));
    scene.step();
    scene.add_body({ ...wallAt(-1 - RADIUS), motion: moving([speed, 0, 0]) });
    scene.step(60);
    for (const [index, character] of crowd.entries()) {
      expectPosition(character, [speed + index * TOUCHING, 0, STANDING], 60, count * MAX_HOVER);
    }
    expect(scene.events).toEqual([]);
  });

  test.each([0.1, 0.4])(
    'a fast wall pushes one into another %d m aside, in a corridor, with no event',
    async (aside) => {
      const { scene, crowd } = await gather([blockingAt(0, 0), blockingAt(1, aside)]);
      scene.step();
      for (const y of [aside + RADIUS, -1 - RADIUS]) scene.add_body(block('box', [-9, y, 0], [99, y + 1, 4]));
      scene.add_body({ ...wallAt(-1 - RADIUS), motion: moving([120, 0, 0]) });
      expect(scene.step(15)).toEqual([]);
      expectNear(crowd[0].get_position().x, 30);
      expect(crowd[1].get_position().x).toBeGreaterThan(30);
    },
  );

  test('two that cannot be parted are told of each other, and neither is harmed until the room is gone', async () => {
    const { scene, crowd } = await gather([blockingAt(0, 0), blockingAt(TOUCHING, 0)]);
    scene.add_body(wallAt(TOUCHING + RADIUS));
    for (const y of [RADIUS, -1 - RADIUS]) scene.add_body(block('box', [-9, y, 0], [9, y + 1, 4]));
    scene.add_body({
      ...wallAt(-1 - RADIUS),
      motion: moving([1, 0, 0]),
      crush: { response: 'kill', warning_ticks: 0 },
    });
    scene.step(20);
    const told = scene.step();
    expect(told).toMatchObject([
      { type: 'overlap', character: crowd[0].id, other: crowd[1].id },
      { type: 'overlap', character: crowd[1].id, other: crowd[0].id },
    ]);
    for (const { depth } of scene.eventsOf('overlap').slice(-2)) expectNear(depth, 21 * TICK, TICK);
    expect(scene.ticksOf('killed')).toEqual([]);
  });
});

describe('no id has the right of way', () => {
  const COUNT = 10;

  /** The paths of a crowd that mills about in a pen with a rotor, by their place in the list. */
  async function mill(seed: number, ids: number[], side = 1): Promise<Vec[][]> {
    const random = new Random(seed);
    const { scene, crowd } = await gather(
      ids.map((id, index) => {
        const [x, y] = scale(heading(2.4 * index), 1.2 + 0.5 * Math.sqrt(index));
        return blockingAt(side * x, y, { id, radius: random.between(0.25, 0.4), walk_speed: random.between(2, 8) });
      }),
    );
    scene.add_body({ ...block('box', [-0.7, -0.1, 0], [0.7, 0.1, 2]), motion: moving(ZERO, [0, 0, 3 * side]) });
    return range(150).map(() => {
      for (const character of crowd) {
        const [x, y] = positionOf(character);
        if (random.chance(0.1)) character.set_move(side * random.between(-1, 1) - x, random.between(-1, 1) - y);
        if (random.chance(0.01)) character.jump();
        if (random.chance(0.01)) character.add_velocity([side * random.between(-9, 9), random.between(-9, 9), 0]);
      }
      scene.step();
      return crowd.map(positionOf);
    });
  }
  const IDS = range(COUNT).map((index) => index + 1);
  /** The first tick on which the runs differ at all. Zero has no sign here. */
  const parting = (first: Vec[][], second: Vec[][]) =>
    first.findIndex((places, tick) => places.some((place, index) => distance(place, second[tick][index]) > 0));

  test.each(range(3))('shuffled ids and a mirror give exactly the same paths, draw %d', async (seed) => {
    const paths = await mill(seed, IDS);
    expect(parting(paths, await mill(seed, new Random(seed).shuffled(IDS)))).toBe(-1);
    const mirrored = (await mill(seed, IDS, -1)).map((places) => places.map(MIRROR_X.point));
    expect(parting(paths, mirrored)).toBe(-1);
  });
});
