import { type Body, type Character, create_world, verify_replay, type WorldOptions } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { moving, range } from '../support/fixtures.js';
import { Random } from '../support/random.js';
import { bad, expectRefusal } from './refusals.js';

/** A turning deck with riders whose ids have gaps, and some far-off bodies. */
async function createCrowd(count: number, up: WorldOptions['up'] = 'z') {
  const random = new Random(count);
  const world = await create_world({ up });
  const place = (x: number, y: number, height: number) => (up === 'z' ? [x, y, height] : [x, height, y]);
  world.add_body({
    shape: { type: 'box', half_extents: place(50, 50, 1) },
    motion: moving([1, 0, 0], [0, 0.02, 0.03]),
  });
  for (const _ of range(70)) {
    const position = place(random.between(1e3, 1e8), random.between(-1e8, 1e8), 0);
    world.add_body({ shape: { type: 'sphere', radius: 1 }, position, rotation: random.rotation() });
  }
  const crowd = range(count).map((index) =>
    world.add_character({
      id: index === count - 1 ? 2 ** 32 - 1 : 3 * index + 1,
      position: place(random.between(-40, 40), random.between(-40, 40), 2.2),
      collide_with_characters: false,
    }),
  );
  return { world, crowd };
}

describe('set_inputs', () => {
  test('gives the hashes of the same calls on the handles, and replays', async () => {
    // More input than the first inbox holds.
    const [bulk, single] = await Promise.all([createCrowd(900), createCrowd(900)]);
    const recorder = bulk.world.record();
    const random = new Random(1);
    for (const tick of range(8)) {
      const chosen = tick % 4 === 3 ? random.shuffled(single.crowd).slice(300) : single.crowd;
      const ids = Uint32Array.from(chosen, ({ id }) => id);
      const moves = range(2 * ids.length).map(() => random.between(-1, 1) * random.pick([0, 1, 3, 1e300]));
      const yaws = tick % 2 ? Float32Array.from(ids, () => random.between(-5e6, 5e6)) : undefined;
      const jumps = Uint8Array.from(ids, () => Number(random.chance(0.1)));
      bulk.world.set_inputs({ ids, moves: tick === 4 ? undefined : moves, yaws, jumps });
      for (const [index, character] of chosen.entries()) {
        if (tick !== 4) character.set_move(moves[2 * index], moves[2 * index + 1], yaws?.[index]);
        if (jumps[index]) character.jump();
      }
      expect(bulk.world.step()).toEqual(single.world.step());
      expect(bulk.world.hash()).toBe(single.world.hash());
    }
    expect(await verify_replay(recorder.finish())).toEqual({
      ok: true,
      judged: 'hashes',
      ticks: 8,
      hash: single.world.hash(),
    });
  });

  test('changes nothing if one element is bad', async () => {
    const { world, crowd } = await createCrowd(3);
    const good = { ids: [1, 4], moves: [1, 0, 0, 1], yaws: [0, 1], jumps: [1, 1] };
    const hash = world.hash();
    const send = (changes: object) => () => world.set_inputs({ ...good, ...changes });
    expectRefusal(send({ ids: [1, 5] }), 'stale_handle', 'ids[1] is 5');
    expectRefusal(send({ ids: [1, 0] }), 'out_of_range', 'ids[1]');
    expectRefusal(send({ ids: [1, 4.5] }), 'invalid_value', 'ids[1]');
    expectRefusal(send({ ids: [1, crowd[1]] }), 'wrong_type', 'ids[1]');
    expectRefusal(send({ ids: undefined }), 'missing_option', 'ids');
    expectRefusal(send({ moves: [1, 0, 0, NaN] }), 'not_finite', 'moves[3]');
    expectRefusal(send({ moves: [1, 0] }), 'invalid_value', '2 ids need 4');
    expectRefusal(send({ moves: undefined }), 'missing_option', 'moves');
    expectRefusal(send({ yaws: [0, 1e9] }), 'out_of_range', 'yaws[1]');
    expectRefusal(send({ jumps: [1, 2] }), 'out_of_range', 'jumps[1]');
    expectRefusal(send({ jumps: 1 }), 'wrong_type', 'jumps');
    expectRefusal(send({ jump: [1, 1] }), 'unknown_option', "Did you mean 'jumps'");
    expect(world.hash()).toBe(hash);
  });

  test('notices that an id it was given before has gone', async () => {
    const { world, crowd } = await createCrowd(3);
    const inputs = { ids: [1, 4], jumps: [0, 1] };
    world.set_inputs(inputs);
    crowd[1].remove();
    world.set_inputs({ ids: [1] });
    expectRefusal(() => world.set_inputs(inputs), 'stale_handle', 'ids[1] is 4');
    world.dispose();
    expectRefusal(() => world.set_inputs({ ids: [1] }), 'world_disposed');
  });
});

describe('pose arrays', () => {
  const flat = (objects: object[]) => Float64Array.from(objects.flatMap(Object.values));
  const arraysFor = (count: number) => ({
    ids: new Uint32Array(count),
    positions: new Float64Array(3 * count),
    rotations: new Float64Array(4 * count),
  });
  const expectedOf = (handles: (Body | Character)[], alpha?: number) => ({
    ids: Uint32Array.from(handles, ({ id }) => id),
    positions: flat(
      handles.map((one) => (alpha === undefined ? one.get_position() : one.get_render_pose(alpha).position)),
    ),
    rotations: flat(
      handles.map((one) => (alpha === undefined ? one.get_rotation() : one.get_render_pose(alpha).rotation)),
    ),
  });

  test.each(['z', 'y'] as const)('hold what the handles give, with %s up', async (up) => {
    const { world, crowd } = await createCrowd(150, up);
    for (const character of crowd) character.set_facing(character.id % 7);
    crowd[5].set_reference_frame(world.get_bodies()[0]);
    for (const _ of range(5)) world.step();
    crowd[0].teleport([1, 20, 30]);
    const [characters, bodies] = [arraysFor(150), arraysFor(71)];
    expect([world.get_character_poses(characters), world.get_body_poses(bodies)]).toEqual([150, 71]);
    expect(characters).toEqual(expectedOf(crowd));
    expect(bodies).toEqual(expectedOf(world.get_bodies()));
    const hash = world.hash();
    for (const alpha of [0, 0.3, 1]) {
      world.get_character_poses(characters, alpha);
      world.get_body_poses(bodies, alpha);
      expect(characters).toEqual(expectedOf(crowd, alpha));
      expect(bodies).toEqual(expectedOf(world.get_bodies(), alpha));
    }
    expect(world.hash()).toBe(hash);
  });

  test('may be left out, longer than needed, or of single precision', async () => {
    const { world, crowd } = await createCrowd(2);
    const positions = new Float32Array(8).fill(7);
    expect([world.get_character_poses({}), world.get_character_poses({ positions })]).toEqual([2, 2]);
    expect(positions).toEqual(Float32Array.from([...expectedOf(crowd).positions, 7, 7]));
  });

  test('are left alone if one is refused', async () => {
    const { world } = await createCrowd(3);
    const out = arraysFor(3);
    const fill = (changes: object, alpha?: number) => () => world.get_character_poses({ ...out, ...changes }, alpha);
    expectRefusal(fill({ rotations: new Float32Array(11) }), 'out_of_range', 'room for 11 numbers, but needs 12');
    expectRefusal(fill({ positions: new Int32Array(9) }), 'wrong_type', 'a Float32Array or a Float64Array');
    expectRefusal(fill({ ids: [] }), 'wrong_type', 'a Uint32Array');
    expectRefusal(fill({ position: out.positions }), 'unknown_option', "Did you mean 'positions'");
    expectRefusal(fill({}, 1.5), 'out_of_range', 'alpha');
    expectRefusal(() => world.get_body_poses(bad(out.positions)), 'wrong_type', 'get_body_poses');
    expect(out).toEqual(arraysFor(3));
  });
});
