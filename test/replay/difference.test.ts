import { type Body, type Character, create_world, rotation_about, type Vector, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { describeDifference, findDifference } from '../../src/storage/difference.js';
import { expectRefusal, unlessRefused } from '../api/refusals.js';
import { BOX, createSample, HULL, MESH } from '../api/sample.js';
import { SNAPSHOT_HEADER_BYTES } from '../storage/files.js';

interface Cast {
  world: World;
  deck: Body;
  player: Character;
}

async function differenceAfter(change: (cast: Cast) => unknown, up: 'y' | 'z' = 'z') {
  const world = await create_world({ up });
  const cast = { world, deck: world.add_body({ id: 4, shape: BOX }), player: world.add_character({ id: 7 }) };
  const before = world.save();
  change(cast);
  return findDifference(before, world.save());
}

const xyz = (x: number, y: number, z: number) => ({ x, y, z });

describe.each(['z', 'y'] as const)("with up '%s'", (up) => {
  test.each<[string, (cast: Cast) => unknown, unknown, unknown, string?]>([
    ['position', ({ player }) => player.teleport([1, 2, 3]), xyz(0, 0, 0), xyz(1, 2, 3), 'm'],
    ['walk_speed', ({ player }) => player.configure({ walk_speed: 8 }), 4, 8, 'm/s'],
    ['acceleration', ({ player }) => player.configure({ acceleration: 2 }), Infinity, 2, 'm/s²'],
    ['mask', ({ player }) => player.configure({ mask: 5 }), 2 ** 32 - 1, 5],
    ['health', ({ player }) => player.set_health(12.5), 100, 12.5],
    ['move.x', ({ player }) => player.set_move(0.5, 0), 0, 0.5],
    ['rise', ({ player }) => player.set_rise(-0.5), 0, -0.5],
    ['mode', ({ player }) => player.set_mode('fly'), 'walk', 'fly'],
    ['wants_crouch', ({ player }) => player.set_crouch(true), false, true],
    ['exists', ({ player }) => player.remove(), true, false],
  ])("a character's %s is named", async (field, change, first, second, unit) => {
    const near = (value: unknown) =>
      typeof value === 'object'
        ? Object.fromEntries(Object.entries(value as Vector).map(([axis, part]) => [axis, expect.closeTo(part, 6)]))
        : value;
    const expected = { object: 'character', id: 7, field, first: near(first), second: near(second), unit };
    expect(await differenceAfter(change, up)).toEqual(expected);
  });

  test.each<[string, Parameters<Body['configure']>[0], unknown, unknown]>([
    ['water', { water: {} }, false, true],
    ['climbable', { climbable: true }, false, true],
    ['transfer.horizontal', { transfer: 0.25 }, 1, 0.25],
    ['motion.type', { motion: { type: 'driven' } }, 'static', 'driven'],
    ['shape.type', { shape: HULL }, 'box', 'hull'],
    ['shape.half_extents', { shape: { type: 'box', half_extents: [1, 2, 3] } }, xyz(2, 2, 0.25), xyz(1, 2, 3)],
    ['carry', { carry: 0.5 }, 1, 0.5],
    ['surface_velocity', { surface_velocity: [1, 2, 3] }, xyz(0, 0, 0), xyz(1, 2, 3)],
    ['crush.response', { crush: { response: 'kill' } }, 'stop', 'kill'],
    ['crush.damage', { crush: { response: 'stop', damage: 3 } }, 10, 3],
  ])("a body's %s is named", async (field, settings, first, second) => {
    const difference = await differenceAfter(({ deck }) => deck.configure(settings), up);
    expect(difference).toMatchObject({ object: 'body', id: 4, field, first, second });
  });
});

test('the world itself comes first, and its counters last', async () => {
  expect(await differenceAfter(() => {})).toBeUndefined();
  expect(await differenceAfter(({ world }) => world.step())).toEqual({
    object: 'world',
    field: 'tick',
    first: 0,
    second: 1,
  });
  expect(await differenceAfter(({ world }) => world.add_character())).toMatchObject({ id: 8, field: 'exists' });
  expect(await differenceAfter(({ world }) => world.add_character().remove())).toMatchObject({
    field: 'highest_character_id',
    first: 7,
    second: 8,
  });
});

test('a path point and a mesh are named as the user gave them', async () => {
  const build = async (height: number, size: number) => {
    const world = await create_world();
    const points = [1, height].map((z) => ({ position: [0, 0, z], seconds: 1 }));
    const shape = { ...MESH, vertices: MESH.vertices.map((value) => value * size) };
    world.add_body({ shape, motion: { type: 'path', points }, one_way: true });
    return world.save();
  };
  expect(findDifference(await build(2, 1), await build(3, 1))).toMatchObject({
    field: 'motion.points[1].position',
    first: xyz(0, 0, 2),
    second: xyz(0, 0, 3),
  });
  expect(findDifference(await build(2, 1), await build(2, 2))?.field).toBe('shape.content_hash');
});

test('the position of a rider in a tilted frame is what get_position gives', async () => {
  const world = await create_world();
  const ship = world.add_body({
    shape: BOX,
    position: [10, 20, 30],
    rotation: rotation_about([1, 2, 3], 1),
    center_of_mass: [1, 0, 0.1],
    up_field: 'radial',
  });
  const player = world.add_character({ position: [12, 21, 33] });
  player.set_reference_frame(ship, true);
  const states = [0, 1].map((shift) => {
    player.teleport([12 + shift, 21, 33]);
    return { snapshot: world.save(), position: player.get_position() };
  });
  const { field, first, second } = findDifference(states[0].snapshot, states[1].snapshot) ?? expect.fail();
  expect(field).toBe('position');
  for (const [index, value] of [first, second].entries()) {
    for (const axis of ['x', 'y', 'z'] as const)
      expect((value as Vector)[axis]).toBeCloseTo(states[index].position[axis], 5);
  }
});

test('a change to any byte of a snapshot gives two values that differ, or a named refusal', async () => {
  const snapshot = (await createSample()).world.save();
  let named = 0;
  for (let at = SNAPSHOT_HEADER_BYTES; at < snapshot.length; at += 4) {
    const found = await unlessRefused(() => [findDifference(snapshot, snapshot.with(at, snapshot[at] ^ 1))]);
    if (!found) continue;
    const { first, second, field } = found[0] ?? expect.fail(`Byte ${at} went unseen.`);
    expect(second, `${field} at ${at}`).not.toEqual(first);
    expect(field).toMatch(/^[a-z][a-z_.[\]\d]*$/);
    named++;
  }
  expect(named).toBeGreaterThan((0.98 * snapshot.length) / 4);
  for (let length = 8; length < snapshot.length; length += 97)
    expectRefusal(() => findDifference(snapshot, snapshot.subarray(0, length)), 'damaged_data');
});

test('a description has as many decimals as it takes', () => {
  const describe = (first: number, second: number) =>
    describeDifference({ object: 'character', id: 3, field: 'radius', first, second, unit: 'm' });
  expect(describe(0.4 + 2 ** -25, 0.5)).toBe('character 3: radius is 0.4 m, not 0.5 m');
  expect(describe(0.5 + 2 ** -24, 0.5)).toBe('character 3: radius is 0.5000001 m, not 0.5 m');
});
