import { describe, expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import { block } from '../../../support/fixtures.js';
import { fallDepth, STANDING } from '../../../support/formulas.js';
import { positionOf, RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { subtract, type Vec } from '../../../support/vectors.js';
import { flight } from '../../movement/scenery.js';
import { atMost, grid, near, sweep } from '../../movement/sweep.js';

const FLY_SPEED = 6;

async function yard(linear: Vec = [0, 0, 0]) {
  const scene = await createScene();
  const floor = scene.add_body({ ...block('box', [-40, -40, -1], [40, 40, 0]), motion: { type: 'velocity', linear } });
  const player = scene.add_character({ position: [0, 0, STANDING] });
  scene.step(1);
  return { scene, floor, player };
}

describe('fly', () => {
  test('goes at fly_speed in any direction, and hangs still with no input', () =>
    sweep(
      (rig, { x, rise }) => {
        const flyer = rig.addCharacter([0, 0, 20]);
        flyer.set_mode('fly');
        flyer.set_move(x, 0);
        flyer.set_rise(rise);
        rig.run(1);
        flyer.set_move(0, 0);
        flyer.set_rise(0);
        rig.run(1);
        const [place, speed] = [rig.placeOf(flyer), FLY_SPEED / Math.max(Math.hypot(x, rise), 1)];
        return [near('x', place[0], x * speed, 1e-4), near('z', place[2], 20 + rise * speed, 1e-4)];
      },
      grid({ x: [0, 0.5, -1], rise: [-1, 0.3, 1] }),
      { kinds: ['box'] },
    ));

  test('slides along a floor into a corner, and never lands', async () => {
    const { scene, player } = await yard();
    scene.add_body(block('mesh', [3, -5, -1], [4, 5, 9]));
    player.set_mode('fly');
    player.set_move(1, 0);
    player.set_rise(-1);
    player.jump();
    const events = scene.step(60);
    expectPosition(player, [3 - RADIUS, 0, STANDING], 60, 1e-4);
    expectNear(player.get_velocity(), [0, 0, 0]);
    expect(events).toEqual([
      { type: 'left_ground', tick: 2, character: 1, body: 1 },
      { type: 'mode_changed', tick: 2, character: 1, mode: 'fly', previous: 'walk' },
    ]);
  });

  test('loses a knock at knockback_friction, outlasts a teleport, and falls once it walks', async () => {
    const { scene, player } = await yard();
    player.set_mode('fly');
    player.teleport([0, 0, 10]);
    player.add_velocity([10, 0, 0]);
    scene.step(60);
    // v² / 2a, and half a tick at the first speed.
    expectPosition(player, [100 / 40 + 10 / 120, 0, 10], 60, 1e-4);
    player.set_mode('walk');
    scene.step(20);
    expectNear(player.get_position().z, 10 - fallDepth(20), 1e-4);
  });

  test('rests on the head of another, and death ends it', async () => {
    const { scene, player } = await yard();
    const flyer = scene.add_character({ position: [0, 0, 6] });
    flyer.set_mode('fly');
    flyer.set_rise(-1);
    scene.step(60);
    expectPosition(flyer, [0, 0, 3 * STANDING], 60, 1e-3);
    expectPosition(player, [0, 0, STANDING], 60);
    flyer.set_health(0);
    flyer.set_mode('custom');
    expect(scene.step(1).map(({ type }) => type)).toEqual(['killed', 'mode_changed']);
    expect(flyer.get_mode()).toBe('walk');
  });
});

describe('custom', () => {
  test('follows stairs up and down at the velocity that it was given, whatever its input', () =>
    sweep(
      (rig, { rise }) => {
        rig.addGround(flight(rise, 0.4, 5));
        const puppet = rig.addStanding(-1, 0);
        rig.step();
        puppet.set_mode('custom');
        puppet.set_move(0, 1);
        const path = rig.follow(puppet, 2, () => {
          puppet.set_velocity(rig.toWorldAxes([2, 0, 0]));
        });
        const [x, y, z] = path[path.length - 1].position;
        return [
          near('x', x, -1 + 2 * (2 - rig.tick), 0.01),
          near('y', y, 0, 1e-4),
          near('z', z, STANDING + 5 * rise, 1e-3),
          atMost('flights', rig.count('left_ground'), 0),
        ];
      },
      grid({ rise: [0.25, -0.25] }),
    ));

  test('is carried by its ground, and moves relative to it', async () => {
    const { scene, floor, player } = await yard([3, 1, 0.5]);
    const spot = () => subtract(positionOf(player), positionOf(floor));
    const start = spot();
    player.set_move(1, 0);
    player.set_mode('custom');
    scene.step(30);
    expectNear(spot(), start);
    player.set_velocity([0, 2, 0]);
    scene.step(60);
    expectNear(subtract(spot(), start), [0, 2, 0], 1e-5);
  });

  test.each(['ground', 'air'])('makes the same hop on a train as on land, begun from the %s', async (start) => {
    const { scene, floor, player } = await yard([20, 0, 0]);
    if (start === 'air') {
      player.jump();
      scene.step(5);
      player.add_velocity([-6, 0, 0]);
    }
    const spot = () => subtract(positionOf(player), positionOf(floor));
    const before = spot();
    player.set_mode('custom');
    for (const rise of [3, -2]) {
      for (let tick = 0; tick < 30; tick++) {
        player.set_velocity([1, 0, rise]);
        scene.step(1);
      }
    }
    expectNear(subtract(spot(), before), [1, 0, 0.5], 1e-4);
  });

  test('keeps its ground’s motion past an edge, until it is given a velocity relative to the world', async () => {
    const { scene, player } = await yard([0, 5, 0]);
    player.teleport([39.5, 0, STANDING]);
    player.set_mode('custom');
    for (let tick = 0; tick < 30; tick++) {
      player.set_velocity([4, 0, 0]);
      scene.step(1);
    }
    expect(player.is_grounded()).toBe(false);
    expectNear(player.get_velocity(), [4, 5, 0], 1e-4);
    player.set_velocity([1, 2, 3], { relative_to: 'world' });
    scene.step(9);
    expectNear(player.get_velocity(), [1, 2, 3], 1e-4);
  });

  test('keeps its velocity in the air of an up field', async () => {
    const scene = await createScene();
    const planet = scene.add_body({ shape: { type: 'sphere', radius: 5 }, up_field: 'radial' });
    const player = scene.add_character({ position: [0, 0, 8] });
    player.set_reference_frame(planet, true);
    player.set_mode('custom');
    player.set_velocity([6, 0, 2]);
    scene.step(120);
    expectNear(player.get_velocity(), [6, 0, 2], 1e-4);
  });

  test.each([true, false])('lifts off with no gravity, with the mode set first: %s', async (isFirst) => {
    const { scene, player } = await yard();
    if (isFirst) player.set_mode('custom');
    player.set_velocity([1, 0, 4]);
    player.set_mode('custom');
    scene.step(60);
    expectPosition(player, [1, 0, STANDING + 4], 60, 1e-5);
  });
});

describe('on a train, a walker', () => {
  test.each([true, false])('takes a velocity relative to its ground, steerable: %s', async (steerable) => {
    const { scene, player } = await yard([20, 0, 0]);
    player.configure({ air_control: 0, gravity: 0.001 });
    for (let tick = 0; tick < 3; tick++) {
      player.set_velocity([-5, 0, 4], { relative_to: 'ground', steerable });
      scene.step(1);
      expectNear(player.get_velocity(), [15, 0, 4], 1e-3);
    }
    expect(() => player.set_velocity([0, 0, 0], { relative_to: 'grund' as never })).toThrow('relative_to');
  });

  test.each([-6, 6])('loses a knock of %d m/s to a jump with a velocity, and keeps the train’s', async (knock) => {
    const { scene, floor, player } = await yard([20, 0, 0]);
    // This stops the knock forwards.
    scene.add_body({ ...block('box', [0.5, -5, 0], [2, 5, 9]), parent: floor });
    player.configure({ air_control: 0 });
    player.add_velocity([knock, 0, 8]);
    scene.step(10);
    player.jump({ velocity: [-1, 0, 5], force: true });
    scene.step(1);
    expectNear(player.get_velocity().x, 19, 1e-3);
  });
});
