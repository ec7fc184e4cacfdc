import { create_world, type WorldEvent } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { range } from '../../support/fixtures.js';
import { GRAVITY, JUMP_SPEED, STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about, toLocal } from '../../support/poses.js';
import { RADIUS } from '../../support/readings.js';
import { distance, radians, toVec, type Vec, Y } from '../../support/vectors.js';
import { addWater } from './modes.js';
import type { Rig } from './rig.js';
import { anchored, between, flight, incline, LEVEL } from './scenery.js';
import { atMost, check, type Fault, grid, near, SHEER, sweep } from './sweep.js';

type Hit = Extract<WorldEvent, { type: 'hit' }>;

const hitsOf = (rig: Rig) => rig.events.filter((event): event is Hit => event.type === 'hit');
const WALL = between([0, -20, -1], [1, 20, 5]);
/** The speed, in m/s, by which a ship's roll can part the velocities that are found for two of its bodies. */
const slackOf = (rig: Rig) => 1e-3 + 0.1 * rig.rollRate;

/** Runs, and gives each hit in the ship's axes. */
function collect(rig: Rig, seconds: number) {
  const found: (Omit<Hit, 'point' | 'normal'> & { point: Vec; normal: Vec })[] = [];
  rig.run(seconds, (_, events) => {
    for (const event of events) {
      if (event.type !== 'hit') continue;
      const [point, normal] = [toLocal(rig.pose(), toVec(event.point)), rig.toShipAxes(toVec(event.normal))];
      found.push({ ...event, point, normal });
    }
  });
  return found;
}

function isOneHit(rig: Rig, hits: ReturnType<typeof collect>, normal: Vec, speed: number): Fault[] {
  if (hits.length !== 1) return [near('hits', hits.length, 1, 0)];
  return [
    atMost('turn of the normal', distance(hits[0].normal, normal), 1e-3),
    near('speed', hits[0].speed, speed, slackOf(rig)),
  ];
}

describe('one who walks into a wall', () => {
  test('has one hit, at the closing speed, however long it slides along it', () =>
    sweep(
      (rig, { degrees, gap, isInPieces }) => {
        rig.addGround(LEVEL);
        const pieces = range(20).map((index) => between([0, 0.5 * index - 2, -1], [1, 0.5 * index - 1.5, 5]));
        for (const block of isInPieces ? pieces : [WALL]) rig.addBlock(block);
        const walker = rig.addStanding(-RADIUS - gap, 0, { hit_speed: 1 });
        walker.set_move(1, 0, radians(degrees));
        const hits = collect(rig, 1.5);
        return [
          ...isOneHit(rig, hits, [-1, 0, 0], WALK_SPEED * Math.cos(radians(degrees))),
          near('x of the point', hits[0]?.point[0], 0, 1e-3),
        ];
      },
      grid({ degrees: [0, 30, 60], gap: [0.2, 0.33], isInPieces: [false, true] }),
      SHEER,
    ));

  test('has none below its hit_speed, nor when it then presses harder', () =>
    sweep(
      (rig) => {
        rig.addGround(LEVEL);
        rig.addBlock(WALL);
        const walker = rig.addStanding(-0.6, 0, { hit_speed: 3 });
        for (const pace of [0.5, 0, 1]) {
          walker.set_move(pace, 0);
          rig.run(0.3);
        }
        return [near('hits', rig.count('hit'), 0, 0)];
      },
      [{}],
      SHEER,
    ));

  test('has another after it has stepped back, and one more in a corner', () =>
    check((rig) => {
      rig.addGround(LEVEL);
      const [first, second] = [rig.addBlock(WALL), rig.addBlock(between([-9, 1, -1], [0, 2, 5]))];
      const walker = rig.addStanding(-0.6, 0, { hit_speed: 1 });
      for (const [x, y] of [
        [1, 0],
        [-0.2, 0],
        [1, 0],
        [1, 1],
      ]) {
        walker.set_move(x, y);
        rig.run(0.5);
      }
      expect(hitsOf(rig).map(({ body }) => body)).toEqual([first.id, first.id, second.id]);
      return [];
    }, {}));

  test('has the normal of a wall that leans', () =>
    sweep(
      (rig, { degrees }) => {
        rig.addBlock(between([-9, -5, -1], [9, 5, 0]));
        rig.addGround(incline(radians(degrees)));
        rig.addStanding(-1, 0, { hit_speed: 1 }).set_move(1, 0);
        const [sine, cosine] = [Math.sin(radians(degrees)), Math.cos(radians(degrees))];
        return isOneHit(rig, collect(rig, 1), [-sine, 0, cosine], WALK_SPEED * sine);
      },
      grid({ degrees: [60, 80] }),
    ));
});

test('stairs, slopes and landings are no hits', () =>
  sweep(
    (rig, { isSlope }) => {
      rig.addGround(isSlope ? incline(radians(40)) : flight(0.25, 0.3, 8));
      rig.addCharacter([-1, 0, STANDING + 0.5], { hit_speed: 0.1 }).set_move(1, 0);
      rig.run(1.2);
      return [near('hits', rig.count('hit'), 0, 0), near('landings', rig.count('landed'), 1, 0)];
    },
    grid({ isSlope: [false, true] }),
    SHEER,
  ));

test('a jump into a ceiling is a hit', () =>
  sweep(
    (rig) => {
      rig.addGround(LEVEL);
      const room = 0.31;
      rig.addBlock(between([-3, -3, 2 * STANDING + room], [3, 3, 4]));
      rig.addStanding(0, 0, { hit_speed: 1 }).jump();
      let [height, speed] = [0, JUMP_SPEED];
      for (; height <= room; height += speed * rig.tick) speed -= GRAVITY * rig.tick;
      const hits = collect(rig, 1);
      return [...isOneHit(rig, hits, [0, 0, -1], speed), near('height', hits[0]?.point[2], 2 * STANDING + room, 1e-3)];
    },
    [{}],
    SHEER,
  ));

test('one that is thrown at a wall has one hit', () =>
  sweep(
    (rig, { speed }) => {
      rig.addBlock(WALL);
      rig.addCharacter([-2, 0, 3], { hit_speed: 1, gravity: 0 }).add_velocity([speed, 0, 0]);
      return isOneHit(rig, collect(rig, 0.6), [-1, 0, 0], speed);
    },
    grid({ speed: [5, 40, 300] }),
    { ...SHEER, vessels: ['land'] },
  ));

describe('a mover', () => {
  test('hits once, at the speed that the two close at', () =>
    sweep(
      (rig, { speed, pace }) => {
        rig.addGround(LEVEL);
        rig.addBlock(between([-3, -5, 0.1], [-2, 5, 3]), { motion: { type: 'velocity', linear: [speed, 0, 0] } });
        rig.addStanding(0.03, 0, { hit_speed: 1 }).set_move(pace, 0);
        return isOneHit(rig, collect(rig, 1.1), [1, 0, 0], speed - pace * WALK_SPEED);
      },
      grid({ speed: [6, 25], pace: [-1, 0, 1] }),
      SHEER,
    ));

  test('that comes out of the wall that one leans on is a new contact', () =>
    check((rig) => {
      rig.addGround(LEVEL);
      const wall = rig.addBlock(WALL);
      const piston = rig.addBlock(between([3, -1, 0.1], [6, 1, 3]), {
        motion: { type: 'velocity', linear: [-5, 0, 0] },
      });
      rig.addStanding(-0.6, 0, { hit_speed: 1 }).set_move(1, 0);
      rig.run(1);
      expect(hitsOf(rig).map(({ body }) => body)).toEqual([wall.id, piston.id]);
      return [];
    }, {}));

  test('that only clips a head in the middle of a tick hits too', () =>
    check((rig) => {
      const motion = { type: 'velocity', linear: [300, 0, 0] } as const;
      rig.addBody({ shape: { type: 'sphere', radius: 0.1 }, position: [-2.5, 0.45, 0], motion });
      rig.addCharacter([0, 0, 0], { hit_speed: 1, gravity: 0 });
      rig.run(0.1);
      return [near('hits', rig.count('hit'), 1, 0)];
    }, {}));

  function sweeper(rig: Rig, { runners }: { runners: number }) {
    rig.addGround(LEVEL);
    const bar = rig.addBlock(between([-14, -0.15, 0.2], [14, 0.15, 1.6]), {
      motion: { type: 'velocity', angular: [0, 0, 3] },
    });
    const field = range(runners).map((index) => {
      const [reach, angle] = [3 + (7 * index) / runners, 0.3 + 0.4 * ((index * 0.618) % 1)];
      const runner = rig.addStanding(reach * Math.cos(angle), reach * Math.sin(angle), {
        hit_speed: 1,
        collide_with_characters: false,
      });
      runner.set_move(0, 1, angle);
      return { runner, angle, firstPush: 0, last: rig.placeOf(runner) };
    });
    rig.run(0.7, () => {
      for (const one of field) {
        const place = rig.placeOf(one.runner);
        const pace = WALK_SPEED * rig.tick;
        const unpushed: Vec = [
          one.last[0] - pace * Math.sin(one.angle),
          one.last[1] + pace * Math.cos(one.angle),
          one.last[2],
        ];
        if (!one.firstPush && distance(place, unpushed) > 5e-5) one.firstPush = rig.world.tick;
        one.last = place;
      }
    });
    const wrong = field.filter(({ runner, firstPush }) => {
      const hits = hitsOf(rig).filter(({ character }) => character === runner.id);
      return hits.length !== 1 || hits[0].tick !== firstPush || hits[0].body !== bar.id;
    });
    return [near('runners without one hit at the first push', wrong.length, 0, 0)];
  }

  test('a bar at 3 rad/s gives each of 100 runners one hit, in the tick of the first push', () =>
    check(sweeper, { runners: 100 }));
  test('and so on every shape, and aboard', () => sweep(sweeper, grid({ runners: [7, 12] }), SHEER));
});

test('a rider that walks into a wall of its own turntable closes at its own pace', () =>
  check((rig) => {
    const table = rig.addBlock(between([-9, -9, -1], [9, 9, 0]), {
      motion: { type: 'velocity', linear: [20, 0, 0], angular: [0, 0, 0.01] },
    });
    rig.world.add_body({ shape: { type: 'box', half_extents: [0.5, 5, 3] }, position: [4.5, 0, 0], parent: table });
    rig.addStanding(3, 0, { hit_speed: 1 }).set_move(1, 0);
    return [near('speed', collect(rig, 1)[0].speed, WALK_SPEED, 1e-3), near('hits', rig.count('hit'), 1, 0)];
  }, {}));

test.each(['z', 'y'] as const)(
  'with %s up, hits are the same after a rollback into a contact, in another world too',
  async (up) => {
    const axes = (x: number, y: number, z: number): Vec => (up === 'z' ? [x, y, z] : [x, z, -y]);
    const [world, other] = [await create_world({ up }), await create_world({ up })];
    world.add_body({ shape: { type: 'box', half_extents: [1, 1, 1] }, position: axes(0, 2, 0) });
    world
      .add_character({ hit_speed: 1, gravity: 0, half_height: 0, position: axes(0.5, 0, 0.25), air_control: Infinity })
      .set_move(0, 1);
    const steps = range(20).map(() => ({ before: world.save(), events: world.step() }));
    const [hit, ...more] = steps.flatMap(({ events }) => events) as Hit[];
    expect(more).toEqual([]);
    expect(distance(toVec(hit.point), axes(0.5, 1, 0.25))).toBeLessThan(1e-4);
    expect(distance(toVec(hit.normal), axes(0, -1, 0))).toBe(0);
    for (const { before, events } of steps.reverse()) {
      other.restore(before);
      expect(other.step()).toEqual(events);
    }
  },
);

describe('one with no ground', () => {
  const SPEEDS = { fly_speed: 5, swim_speed: 5, hit_speed: 1 };

  test('hits a wall or a floor once, as it flies or swims', () =>
    sweep(
      (rig, { isSwimming, isDiving }) => {
        rig.addBlock(isDiving ? between([-20, -20, -9], [20, 20, -6]) : between([6, -20, -20], [9, 20, 20]));
        if (isSwimming) addWater(rig, [-30, -30, -30], [30, 30, 30]);
        const mover = rig.addCharacter([0, 0, 0], SPEEDS);
        if (!isSwimming) mover.set_mode('fly');
        if (isDiving) mover.set_rise(-1);
        else mover.set_move(1, 0);
        return isOneHit(rig, collect(rig, 2.5), isDiving ? [0, 0, 1] : [-1, 0, 0], 5);
      },
      grid({ isSwimming: [false, true], isDiving: [false, true] }),
      SHEER,
    ));

  test('is thrown back by a bumper that it flies into', () =>
    check((rig) => {
      rig.addBlock(WALL, { bounce: { speed: 12 } });
      const flyer = rig.addCharacter([-2, 0, 2], SPEEDS);
      flyer.set_mode('fly');
      flyer.set_move(1, 0);
      rig.run(1, (_, events) => events.some(({ type }) => type === 'hit'));
      return [near('speed', flyer.get_velocity().x, -12, 1e-3)];
    }, {}));

  test('hits a wall that overhangs', () =>
    sweep(
      (rig, { degrees }) => {
        const lean = radians(degrees);
        rig.addBlock(anchored([1, 20, 20], about(Y, -lean), [-1, 0, 0], [2, 0, 0]));
        rig.addCharacter([0, 0, 0], { hit_speed: 1, gravity: 0, air_control: Infinity }).set_move(1, 0);
        return isOneHit(rig, collect(rig, 1), [-Math.cos(lean), 0, -Math.sin(lean)], WALK_SPEED * Math.cos(lean));
      },
      grid({ degrees: [5, 20, 40] }),
      SHEER,
    ));
});

describe('among other characters', () => {
  const PUSHER = { pushes_characters: true, mass: 210, strength: Infinity };
  /** That of the pusher and one of 70 kg together. */
  const SHARED_SPEED = 0.75 * WALK_SPEED;

  test('one who is pushed hits a wall or a third, once, at the speed of the push', () =>
    sweep(
      (rig, { isWall }) => {
        rig.addGround(LEVEL);
        if (isWall) rig.addBlock(WALL);
        else rig.addStanding(RADIUS, 0, { hit_speed: 1 });
        rig.addStanding(-2.03, 0, isWall ? { hit_speed: 1 } : {});
        rig.addStanding(-2.03 - 2 * RADIUS, 0, PUSHER).set_move(1, 0);
        return isOneHit(rig, collect(rig, 1), [isWall ? -1 : 1, 0, 0], SHARED_SPEED);
      },
      grid({ isWall: [true, false] }),
      { kinds: ['box'] },
    ));

  test('one whom a mover shoves by way of others hits a wall, once, at the speed of the mover', () =>
    sweep(
      (rig, { others }) => {
        rig.addGround(LEVEL);
        rig.addBlock(WALL);
        const row = range(others + 1).map((place) => -1.03 - 2 * RADIUS * place);
        for (const x of row) rig.addStanding(x, 0, x === row[0] ? { hit_speed: 1 } : {});
        const back = row[others] - RADIUS - 0.1;
        rig.addBlock(between([back - 1, -5, 0.1], [back, 5, 3]), { motion: { type: 'velocity', linear: [3, 0, 0] } });
        return isOneHit(rig, collect(rig, 0.5), [-1, 0, 0], 3);
      },
      grid({ others: [1, 3] }),
      { kinds: ['box'] },
    ));

  test('a runner hits one who is walking on the spot against a wall', () =>
    sweep(
      (rig, { gap }) => {
        rig.addGround(LEVEL);
        rig.addBlock(WALL);
        rig.addStanding(-RADIUS, 0, { walk_speed: 7 }).set_move(1, 0);
        rig.addStanding(-3 * RADIUS - gap, 0, { hit_speed: 1 }).set_move(1, 0);
        return isOneHit(rig, collect(rig, 0.5), [-1, 0, 0], WALK_SPEED);
      },
      grid({ gap: [0.5, 0.77] }),
      { kinds: ['box'] },
    ));
});
