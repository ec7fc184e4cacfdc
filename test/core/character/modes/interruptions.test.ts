// What the game does to a character, or to what carries it, in the middle of play.
import { describe, expect, test } from 'vitest';
import { BLOCK_KINDS, block, deck, floor, moving, ride, standingAt } from '../../../support/fixtures.js';
import { STANDING } from '../../../support/formulas.js';
import { about } from '../../../support/poses.js';
import { createScene } from '../../../support/scene.js';
import { X } from '../../../support/vectors.js';

describe('a knock', () => {
  test.each([30, 0, -3])('of %d m/s up still ends in a fall at max_fall_speed', async (rise) => {
    const scene = await createScene();
    const character = scene.add_character({ max_fall_speed: 5 });
    character.add_velocity([0, 0, rise]);
    scene.step(240);
    expect(character.get_velocity().z).toBeCloseTo(-5, 4);
  });

  test('in flight does not make a platform’s momentum into a skid', async () => {
    const { scene, rider, platform } = await ride({ ...deck('box', 1, [0, 0, 0.01]), motion: moving([20, 0, 0]) });
    scene.add_body(floor());
    scene.step(5);
    rider.jump();
    scene.step(5);
    platform.remove();
    rider.add_velocity([0, 2, 0]);
    scene.step(31);
    expect(rider.is_grounded()).toBe(true);
    expect(rider.get_velocity()).toMatchObject({ x: 0, y: 2 });
  });

  test.each([true, false])('upwards adds to a jump of the same tick; knock first: %s', async (isKnockFirst) => {
    const { scene, rider } = await ride(floor());
    scene.step();
    if (!isKnockFirst) rider.jump();
    rider.add_velocity([0, 0, 2]);
    if (isKnockFirst) rider.jump();
    scene.step();
    expect(rider.get_velocity().z).toBeCloseTo(2 + 5.5 - 18 / 60, 4);
  });

  test('upwards opens no coyote window', async () => {
    const { scene, rider } = await ride(floor());
    scene.step();
    rider.add_velocity([0, 0, 8]);
    scene.step();
    rider.jump();
    scene.step(10);
    expect(scene.eventsOf('jumped')).toEqual([]);
  });
});

test('set_velocity does not count the walk twice', async () => {
  const { scene, rider } = await ride(floor());
  rider.set_move(1, 0);
  scene.step(30, () => rider.set_velocity(rider.get_velocity()));
  expect(rider.get_position().x).toBeCloseTo(2, 4);
  rider.set_velocity({ ...rider.get_velocity(), z: 8 });
  scene.step(30);
  expect(rider.get_position().x).toBeCloseTo(4, 4);
});

describe('framed to a ship and standing on a crate', () => {
  async function aboard() {
    const scene = await createScene();
    const ship = scene.add_body({ ...deck('box', 9), motion: moving([10, 0, 0]), transfer: 0 });
    const crate = scene.add_body({ ...deck('box', 1, [0, 0, 1]), motion: moving([10, 0, 0]) });
    const character = scene.add_character({ position: [0, 0, 1 + STANDING] });
    character.set_reference_frame(ship);
    scene.step(6);
    return { scene, character, bodies: [ship, crate] };
  }

  test.each([0, 1])('it goes along when only body %d is teleported', async (index) => {
    const { character, bodies } = await aboard();
    bodies[index].teleport({ ...bodies[index].get_position(), x: 101 });
    expect(character.get_position().x).toBeCloseTo(101, 4);
  });

  test('it goes along once when both are, in either order', async () => {
    const hashes = [];
    for (const isReversed of [false, true]) {
      const { scene, character, bodies } = await aboard();
      for (const body of isReversed ? bodies.toReversed() : bodies) body.teleport({ ...body.get_position(), x: 101 });
      expect(scene.step(6)).toEqual([]);
      expect(character.get_position().x).toBeCloseTo(102, 4);
      hashes.push(scene.world.hash());
    }
    expect(hashes[0]).toBe(hashes[1]);
  });

  test.each([false, true])('it keeps the crate’s share when both are removed; crate first: %s', async (isReversed) => {
    const { character, bodies } = await aboard();
    for (const body of isReversed ? bodies.toReversed() : bodies) body.remove();
    expect(character.get_velocity().x).toBeCloseTo(10, 4);
  });
});

describe.each(BLOCK_KINDS)('a character stays on its side of a %s', (kind) => {
  test('when it grows under it', async () => {
    const { scene, rider } = await ride(floor(), standingAt(0, 0, { half_height: 0.3, position: [0, 0, 0.7] }));
    scene.add_body(block(kind, [-3, -3, 1.6], [3, 3, 1.8]));
    scene.step();
    scene.configureCharacter(rider, { half_height: 0.8 });
    scene.step(5);
    expect(rider.get_position().z).toBeCloseTo(STANDING, 3);
    expect(scene.eventsOf('overlap').length).toBeGreaterThan(0);
  });

  test('when its frame is cleared under it, upside down', async () => {
    const scene = await createScene();
    const ship = scene.add_body({ ...block(kind, [-9, -9, -0.25], [9, 9, 0.25]), rotation: about(X, Math.PI) });
    const character = scene.add_character();
    character.set_reference_frame(ship, true);
    character.teleport([0, 0, -0.25 - STANDING]);
    scene.step();
    character.clear_reference_frame();
    scene.step(5);
    expect(character.get_position().z).toBeLessThan(-0.25 - STANDING);
  });
});
