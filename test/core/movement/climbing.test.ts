import type { BodyOptions, Character } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../../support/expect.js';
import { block } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { positionOf, RADIUS, spotOn } from '../../support/readings.js';
import { createScene } from '../../support/scene.js';
import { radians, Y } from '../../support/vectors.js';
import { addWater, CLIMB_SPEED, modesWere } from './modes.js';
import { lastOf, type Rig, solesOf } from './rig.js';
import { anchored, between, LEVEL } from './scenery.js';
import { allNear, atLeast, atMost, EVERY_VESSEL, grid, near, SHEER, sweep, within } from './sweep.js';

const HEIGHT = 4;
const CLIMBABLE = { climbable: true };

/** A wall at X = 0 with a floor on top, and a ladder that stands `depth` out of it and ends `shortfall` below that. */
function addTower(rig: Rig, depth = 0.1, shortfall = 0): void {
  rig.addGround(LEVEL);
  rig.addBlock(between([0, -9, -1], [12, 9, HEIGHT]));
  rig.addBlock(between([-depth, -0.35, 0], [0, 0.35, HEIGHT - shortfall]), CLIMBABLE);
}

/** It has climbed 2 m, and is idle. */
function addClimber(rig: Rig): Character {
  const climber = rig.addStanding(-1, 0);
  climber.set_move(1, 0);
  rig.follow(climber, 3, (sample) => solesOf(sample) > 2);
  climber.set_move(0, 0);
  rig.step();
  return climber;
}

describe('a climber', () => {
  test('in a corner goes up whichever wall it presses on', () =>
    sweep(
      (rig, { x, y }) => {
        rig.addGround(LEVEL);
        rig.addBlock(between([0, -9, 0], [1, 9, 9]), CLIMBABLE);
        rig.addBlock(between([-9, 0, 0], [0, 1, 9]), CLIMBABLE);
        const climber = rig.addStanding(-RADIUS, -RADIUS);
        climber.set_move(1, 1);
        rig.run(0.5);
        const [, , before] = rig.placeOf(climber);
        climber.set_move(x, y);
        rig.run(1);
        return [near('rise', rig.placeOf(climber)[2] - before, CLIMB_SPEED, 1e-3)];
      },
      [
        { x: 1, y: 0 },
        { x: 0, y: 1 },
      ],
      SHEER,
    ));

  test('walks into a ladder, goes up at climb_speed, and over the top without a hitch', () =>
    sweep(
      (rig, { depth, shortfall, turn }) => {
        addTower(rig, depth, shortfall);
        const climber = rig.addStanding(-1 - RADIUS - depth, -Math.tan(radians(turn)));
        climber.set_move(1, 0, radians(turn));
        const path = rig.follow(climber, 4, ({ position }) => position[0] > 1);
        const rungs = path.filter((sample) => solesOf(sample) > 0.3 && solesOf(sample) < HEIGHT - 1);
        const top = path.filter((sample) => solesOf(sample) > HEIGHT - 1);
        return [
          modesWere(rig, 'climb', 'walk'),
          ...allNear(
            'speed',
            rungs.map(({ velocity }) => velocity[2]),
            CLIMB_SPEED,
            0.02,
          ),
          atLeast('speed at the top', Math.min(...top.map(({ velocity }) => Math.hypot(...velocity))), CLIMB_SPEED / 3),
          atMost('overshoot', Math.max(...top.map(solesOf)) - HEIGHT, 0.02),
          atMost('time', lastOf(path).time, HEIGHT / CLIMB_SPEED + 3 / WALK_SPEED + 0.45),
          near('soles', solesOf(lastOf(path)), HEIGHT, 2e-3),
          atMost('landings', rig.count('landed'), 1),
        ];
      },
      grid({ depth: [0.01, 0.1], shortfall: [0, 0.25], turn: [0, 40] }),
      { ...SHEER, ...EVERY_VESSEL },
    ));

  test('climbs a pole, a leaning ladder and open rungs', () =>
    sweep(
      (rig, { form }) => {
        rig.addGround(LEVEL);
        const pole: BodyOptions = { shape: { type: 'cylinder', radius: 0.05, half_height: 9 }, ...CLIMBABLE };
        if (form === 'pole') rig.addBody(pole);
        if (form === 'leaning')
          rig.addBlock(anchored([0.05, 0.4, 6], about(Y, radians(20)), [0, 0, -6], [0, 0, 0]), CLIMBABLE);
        for (let z = 0.3; form === 'rungs' && z < 7; z += 0.3)
          rig.addBlock(between([0, -0.4, z], [0.04, 0.4, z + 0.04]), CLIMBABLE);
        const climber = rig.addStanding(-0.6, 0);
        climber.set_move(1, 0);
        const end = lastOf(rig.follow(climber, 2));
        return [modesWere(rig, 'climb'), within('height', solesOf(end), 3.4, 2 * CLIMB_SPEED)];
      },
      grid({ form: ['pole', 'leaning', 'rungs'] }),
      SHEER,
    ));

  test('hangs still, and goes to the top or the bottom by set_rise or by pressing away', () =>
    sweep(
      (rig, { way }) => {
        addTower(rig);
        const climber = addClimber(rig);
        const hang = rig.follow(climber, 0.5).map(solesOf);
        if (way === 'away') climber.set_move(-1, 0);
        else climber.set_rise(way === 'up' ? 1 : -1);
        const end = lastOf(rig.follow(climber, 1.6));
        return [
          modesWere(rig, 'climb', 'walk'),
          ...allNear('height', hang, hang[0], 1e-6),
          near('soles', solesOf(end), way === 'up' ? HEIGHT : 0, 0.015),
          end.isGrounded ? undefined : 'in the air',
        ];
      },
      grid({ way: ['up', 'down', 'away'] }),
      SHEER,
    ));

  test('jumps off, and does not catch the ladder again at once', () =>
    sweep(
      (rig, { airControl }) => {
        addTower(rig);
        const climber = addClimber(rig);
        climber.configure({ air_control: airControl });
        climber.set_move(1, 0);
        climber.jump();
        const flight = rig.follow(climber, 1, () => climber.get_mode() === 'climb');
        return [
          modesWere(rig, 'climb', 'walk', 'climb'),
          within('time', lastOf(flight).time, 0.45, 0.6),
          near('jumps', rig.count('jumped'), 1, 0),
        ];
      },
      grid({ airControl: [20, Infinity] }),
      SHEER,
    ));

  test('leaves by a knock, a drop, a step to the side, a teleport or death', () =>
    sweep(
      (rig, { cause }) => {
        addTower(rig);
        const climber = addClimber(rig);
        if (cause === 'knock') climber.add_velocity([-2, 0, 0]);
        if (cause === 'drop') climber.drop_through();
        if (cause === 'side') climber.set_move(0, 1);
        if (cause === 'teleport') rig.teleport(climber, [-3, 0, 3]);
        if (cause === 'death') climber.set_health(0);
        const end = lastOf(rig.follow(climber, 1.2));
        return [modesWere(rig, 'climb', 'walk'), cause === 'death' ? undefined : near('soles', solesOf(end), 0, 1e-3)];
      },
      grid({ cause: ['knock', 'drop', 'side', 'teleport', 'death'] }),
      SHEER,
    ));

  test('gets on from the air and from water', () =>
    sweep(
      (rig, { isWet }) => {
        addTower(rig);
        if (isWet) addWater(rig, [-9, -9, -1], [0, 9, 2.5]);
        const climber = rig.addCharacter([-1, 0, isWet ? 1.9 : 3.5]);
        climber.set_move(1, 0);
        const path = rig.follow(climber, 3, ({ position }) => position[0] > 1);
        return [
          isWet ? modesWere(rig, 'swim', 'climb', 'walk') : modesWere(rig, 'climb', 'walk'),
          near('soles', solesOf(lastOf(path)), HEIGHT, 1e-3),
          atLeast('lowest', Math.min(...path.map(solesOf)), 0.5),
        ];
      },
      grid({ isWet: [false, true] }),
      SHEER,
    ));

  test('comes to rest at the top of a ladder that leads nowhere', () =>
    sweep(
      (rig, { depth }) => {
        addTower(rig, depth, 1.5);
        const climber = rig.addStanding(-1, 0);
        climber.set_move(1, 0);
        const heights = rig.follow(climber, 4).map(solesOf);
        const rest = heights.slice(-rig.ticksIn(0.5));
        return [
          modesWere(rig, 'climb'),
          ...allNear('height', rest, rest[0], 5e-3),
          near('top', rest[0], HEIGHT - 1.5, RADIUS),
        ];
      },
      grid({ depth: [0.02, 0.08] }),
      SHEER,
    ));
});

test('one who brushes along a ladder does not climb it', () =>
  sweep(
    (rig, { depth, turn }) => {
      addTower(rig, depth);
      const walker = rig.addStanding(-RADIUS - 0.01, -2);
      walker.set_move(0, 1, -radians(turn));
      return [atLeast('y', lastOf(rig.follow(walker, 2)).position[1], 1), modesWere(rig)];
    },
    grid({ depth: [0.01, 0.1], turn: [0, 10, 20] }),
    SHEER,
  ));

test('a climbable step is walked up', () =>
  sweep(
    (rig) => {
      rig.addGround(LEVEL);
      rig.addBlock(between([0, -2, 0], [9, 2, 0.3]), CLIMBABLE);
      const walker = rig.addStanding(-1, 0);
      walker.set_move(1, 0);
      return [near('soles', solesOf(lastOf(rig.follow(walker, 1))), 0.3, 1e-3), modesWere(rig)];
    },
    [{}],
    SHEER,
  ));

describe('a ladder that moves', () => {
  async function onLadder(options: Partial<BodyOptions>) {
    const scene = await createScene();
    const ladder = scene.add_body({ ...block('box', [-1, -1, -9], [1, 1, 9]), ...CLIMBABLE, ...options });
    const climber = scene.add_character({ position: [-1 - RADIUS, 0, 0], air_control: Infinity });
    climber.set_move(1, 0);
    scene.step(3);
    climber.set_move(0, 0);
    scene.step(1);
    return { scene, ladder, climber };
  }

  test('carries its climber round with no drift, and gives a jump its velocity', async () => {
    const motion = { type: 'velocity', linear: [1, 2, 1], angular: [0, 0, 1] } as const;
    const { scene, ladder, climber } = await onLadder({ motion });
    const spot = spotOn(ladder, climber);
    scene.step(200);
    expectNear(spotOn(ladder, climber), spot, 1e-6);
    const carried = ladder.get_point_velocity(climber.get_position());
    expectNear(climber.get_velocity(), carried, 1e-5);
    climber.drop_through();
    scene.step(1);
    expectNear(climber.get_velocity(), [carried.x, carried.y, carried.z - 18 / 60], 0.03);
  });

  test('stops for a climber that it would crush against a wall', async () => {
    const { scene, ladder, climber } = await onLadder({ motion: { type: 'velocity', linear: [-1, 0, 0] } });
    scene.add_body(block('box', [-4, -5, -9], [-3, 5, 9]));
    scene.step(100);
    expect([ladder.is_held(), climber.get_mode()]).toEqual([true, 'climb']);
  });

  test('has room for one climber at each height', async () => {
    const { scene, climber } = await onLadder({});
    const follower = scene.add_character({ position: [-1 - RADIUS, 0, -4] });
    follower.set_move(1, 0);
    scene.step(90);
    expectNear(positionOf(climber)[2] - positionOf(follower)[2], 2 * STANDING, 1e-3);
    expect(scene.eventsOf('overlap')).toEqual([]);
  });
});
