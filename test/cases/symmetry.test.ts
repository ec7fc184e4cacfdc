import fc from 'fast-check';
import { type Character, create_world, type Vector } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expect_near, expect_position } from '../support/expect.js';
import { body_of, character_of, fairground, give_input, input_at, populate, SHIP_ID } from '../support/fairground.js';
import { range } from '../support/fixtures.js';
import { jump_height, STANDING, standing_on_slope, TICK, WALK_SPEED } from '../support/formulas.js';
import { Random } from '../support/random.js';
import { change_level, change_rotation, MIRROR_X, TO_Y_UP } from '../support/reflect.js';
import { create_scene } from '../support/scene.js';
import { ANGLE_TOLERANCE } from '../support/tolerances.js';
import { to_vec, type Vec, Y } from '../support/vectors.js';

const TICKS = 300;

/** Exact equality, except that zero has no sign. */
function expect_same(actual: readonly number[], expected: readonly number[], label: string): void {
  if (actual.some((value, index) => value !== expected[index])) expect(actual, label).toEqual(expected);
}

test('hashes and events do not depend on the order of creation or of input', async () => {
  async function run(seed: number, order: Random | undefined) {
    const arrange = <Item>(items: Item[]) => order?.shuffled(items) ?? items;
    const [world, { bodies, characters }] = [await create_world(), fairground(seed)];
    const additions = [
      ...bodies.map((body) => () => world.add_body(body)),
      ...characters.map((character) => () => world.add_character(character)),
    ];
    for (const addition of arrange<() => unknown>(additions)) addition();
    character_of(world, 3).set_reference_frame(body_of(world, SHIP_ID), true);
    const history = range(TICKS).map((tick) => {
      for (const { id } of arrange(characters)) give_input(world, id, input_at(seed, tick, id));
      return JSON.stringify([world.step(), world.hash()]);
    });
    world.dispose();
    return history;
  }
  const property = fc.asyncProperty(fc.nat(), fc.nat(), async (seed, order) => {
    expect(await run(seed, new Random(order))).toEqual(await run(seed, undefined));
  });
  await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
});

test.each(range(6))(
  'W10 a box level and its inputs mirrored in X give exactly mirrored positions, draw %d',
  async (seed) => {
    const [scene, mirrored] = [await create_scene(), await create_world()];
    const level = fairground(seed, { only_boxes: true });
    populate(scene, level);
    populate(mirrored, change_level(MIRROR_X, level));
    for (const tick of range(TICKS)) {
      for (const { id } of level.characters) {
        const { move, jump } = input_at(seed, tick, id);
        give_input(scene.world, id, { move, jump });
        give_input(mirrored, id, { move: move && [-move[0], move[1]], jump });
      }
      scene.step();
      mirrored.step();
      for (const { id } of level.characters) {
        const [original, image] = [scene.world, mirrored].map((world) =>
          to_vec(character_of(world, id).get_position()),
        );
        expect_same(image, MIRROR_X.point(original), `character ${id} on tick ${tick + 1}`);
      }
    }
  },
);

describe("up: 'y'", () => {
  const vectors_of = (character: Character): Vector[] => [
    character.get_position(),
    character.get_velocity(),
    character.get_relative_velocity(),
    character.get_up(),
    character.get_ground_velocity(),
    character.get_world_move_velocity(),
    character.get_reference_frame_velocity(),
    character.get_reference_frame_angular_velocity(),
    ...(character.is_grounded() ? [character.get_ground_normal()] : []),
  ];

  test.each(range(4))("gives exactly the swapped results of up: 'z', draw %d", async (seed) => {
    const [z_up, scene] = [await create_world(), await create_scene({ up: 'y' })];
    const [level, y_up] = [fairground(seed), scene.world];
    populate(z_up, level);
    populate(scene, change_level(TO_Y_UP, level));
    const worlds = [z_up, y_up];
    for (const tick of range(TICKS)) {
      for (const world of worlds) {
        const swap = (vector: Vec) => (world === y_up ? TO_Y_UP.point(vector) : vector);
        for (const { id } of level.characters) give_input(world, id, input_at(seed, tick, id));
        if (tick === 5) character_of(world, 3).set_reference_frame(body_of(world, SHIP_ID), true);
        if (tick === 20) character_of(world, 2).set_facing(1);
        if (tick === 40) character_of(world, 4).set_move(0.3, 1, 2);
        if (tick === 60) character_of(world, 5).add_velocity(swap([1, 2, 6]));
        if (tick === 80) character_of(world, 6).teleport(swap([-12, 3, 4]));
        if (tick === 100) body_of(world, 2).set_velocity(swap([0.2, -0.4, 0.1]), swap([0, 0.05, -1]));
      }
      expect(scene.step()).toEqual(z_up.step());
      for (const { id } of level.characters) {
        const [original, swapped] = worlds.map((world) => character_of(world, id));
        const label = `character ${id} on tick ${tick + 1}`;
        expect_same(
          vectors_of(swapped).flatMap(to_vec),
          vectors_of(original).map(to_vec).flatMap(TO_Y_UP.point),
          label,
        );
        const { x, y, z, w } = swapped.get_rotation();
        expect_same([x, y, z, w], change_rotation(TO_Y_UP, original.get_rotation()), label);
      }
    }
  });

  test('walks along -Z for a +Y input, and jumps along +Y', async () => {
    const scene = await create_scene({ up: 'y' });
    scene.add_body({ shape: { type: 'cylinder', radius: 9, half_height: 1 }, position: [0, -1, 0] });
    const character = scene.add_character({ position: [0, STANDING, 0] });
    expect_near(character.get_up(), Y, ANGLE_TOLERANCE);
    character.set_move(0, 1);
    character.jump();
    scene.step(40, (tick) =>
      expect_position(character, [0, STANDING + jump_height(tick), -WALK_SPEED * tick * TICK], tick),
    );
  });

  test("a heightfield's rows run along +Z", async () => {
    const scene = await create_scene({ up: 'y' });
    scene.add_body({ shape: { type: 'heightfield', heights: [0, 0, 2, 2, 4, 4], columns: 2, spacing: [3, 4] } });
    const resting = (z: number): Vec => [1, z / 2 + standing_on_slope(Math.atan(0.5)), z];
    const character = scene.add_character({ position: resting(1) });
    character.set_move(0, -1);
    scene.step(90, (tick) => expect_position(character, resting(1 + WALK_SPEED * tick * TICK), tick));
  });
});
