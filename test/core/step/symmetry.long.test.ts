import fc from 'fast-check';
import { type Character, create_world, type Vector } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../support/expect.js';
import { bodyOf, characterOf, fairground, giveInput, inputAt, populate, SHIP_ID } from '../../support/fairground.js';
import { range } from '../../support/fixtures.js';
import { jumpHeight, STANDING, standingOnSlope, TICK, WALK_SPEED } from '../../support/formulas.js';
import { Random } from '../../support/random.js';
import { changeLevel, changeRotation, MIRROR_X, TO_Y_UP } from '../../support/reflect.js';
import { createScene } from '../../support/scene.js';
import { ANGLE_TOLERANCE } from '../../support/tolerances.js';
import { toVec, type Vec, Y } from '../../support/vectors.js';

const TICKS = 300;

/** Exact equality, except that zero has no sign. */
function expectSame(actual: readonly number[], expected: readonly number[], label: string): void {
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
    characterOf(world, 3).set_reference_frame(bodyOf(world, SHIP_ID), true);
    const history = range(TICKS).map((tick) => {
      for (const { id } of arrange(characters)) giveInput(world, id, inputAt(seed, tick, id));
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
    const [scene, mirrored] = [await createScene(), await create_world()];
    const level = fairground(seed, { onlyBoxes: true });
    populate(scene, level);
    populate(mirrored, changeLevel(MIRROR_X, level));
    for (const tick of range(TICKS)) {
      for (const { id } of level.characters) {
        const { move, jump } = inputAt(seed, tick, id);
        giveInput(scene.world, id, { move, jump });
        giveInput(mirrored, id, { move: move && [-move[0], move[1]], jump });
      }
      scene.step();
      mirrored.step();
      for (const { id } of level.characters) {
        const [original, image] = [scene.world, mirrored].map((world) => toVec(characterOf(world, id).get_position()));
        expectSame(image, MIRROR_X.point(original), `character ${id} on tick ${tick + 1}`);
      }
    }
  },
);

describe("up: 'y'", () => {
  const vectorsOf = (character: Character): Vector[] => [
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
    const [zUp, scene] = [await create_world(), await createScene({ up: 'y' })];
    const [level, yUp] = [fairground(seed), scene.world];
    populate(zUp, level);
    populate(scene, changeLevel(TO_Y_UP, level));
    const worlds = [zUp, yUp];
    for (const tick of range(TICKS)) {
      for (const world of worlds) {
        const swap = (vector: Vec) => (world === yUp ? TO_Y_UP.point(vector) : vector);
        for (const { id } of level.characters) giveInput(world, id, inputAt(seed, tick, id));
        if (tick === 5) characterOf(world, 3).set_reference_frame(bodyOf(world, SHIP_ID), true);
        if (tick === 20) characterOf(world, 2).set_facing(1);
        if (tick === 40) characterOf(world, 4).set_move(0.3, 1, 2);
        if (tick === 60) characterOf(world, 5).add_velocity(swap([1, 2, 6]));
        if (tick === 80) characterOf(world, 6).teleport(swap([-12, 3, 4]));
        if (tick === 100) bodyOf(world, 2).set_velocity(swap([0.2, -0.4, 0.1]), swap([0, 0.05, -1]));
      }
      expect(scene.step()).toEqual(zUp.step());
      for (const { id } of level.characters) {
        const [original, swapped] = worlds.map((world) => characterOf(world, id));
        const label = `character ${id} on tick ${tick + 1}`;
        expectSame(vectorsOf(swapped).flatMap(toVec), vectorsOf(original).map(toVec).flatMap(TO_Y_UP.point), label);
        const { x, y, z, w } = swapped.get_rotation();
        expectSame([x, y, z, w], changeRotation(TO_Y_UP, original.get_rotation()), label);
      }
    }
  });

  test('walks along -Z for a +Y input, and jumps along +Y', async () => {
    const scene = await createScene({ up: 'y' });
    scene.add_body({ shape: { type: 'cylinder', radius: 9, half_height: 1 }, position: [0, -1, 0] });
    const character = scene.add_character({ position: [0, STANDING, 0] });
    expectNear(character.get_up(), Y, ANGLE_TOLERANCE);
    character.set_move(0, 1);
    character.jump();
    scene.step(40, (tick) =>
      expectPosition(character, [0, STANDING + jumpHeight(tick), -WALK_SPEED * tick * TICK], tick),
    );
  });

  test("a heightfield's rows run along +Z", async () => {
    const scene = await createScene({ up: 'y' });
    scene.add_body({ shape: { type: 'heightfield', heights: [0, 0, 2, 2, 4, 4], columns: 2, spacing: [3, 4] } });
    const resting = (z: number): Vec => [1, z / 2 + standingOnSlope(Math.atan(0.5)), z];
    const character = scene.add_character({ position: resting(1) });
    character.set_move(0, -1);
    scene.step(90, (tick) => expectPosition(character, resting(1 + WALK_SPEED * tick * TICK), tick));
  });
});
