import { type BodySettings, type CharacterSettings, create_world, load_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../support/expect.js';
import { block, floor, moving, pathBy, standingAt } from '../support/fixtures.js';
import { STANDING } from '../support/formulas.js';
import { expectRefusal } from './refusals.js';
import { BOX, createSample, HULL, MESH } from './sample.js';

/** Metres: how far from a surface a character may rest. */
const RESTING_GAP = 0.005;
const SNAKE_CASE = /^[a-z][a-z0-9]*(_[a-z0-9]+)*$/;

const membersOf = (object: object) =>
  [object, Object.getPrototypeOf(object)].flatMap(Object.getOwnPropertyNames).filter((name) => name !== 'constructor');

async function createStanding(settings: CharacterSettings = {}) {
  const world = await create_world();
  const ground = world.add_body(floor());
  const player = world.add_character(standingAt(0, 0, settings));
  const run = (ticks: number) => Array.from({ length: ticks }, () => world.step()).flat();
  run(2);
  return { world, ground, player, run };
}

describe('names', () => {
  test('a world, a body and a character have the documented members and no others', async () => {
    const { world, still, player } = await createSample();
    const words = (text: string) => text.split(/\s+/).sort();
    expect(membersOf(world).sort()).toEqual(
      words(`tick tick_rate up data random add_body add_character get_body get_character get_bodies get_characters step advance
        set_inputs get_character_poses get_body_poses raycast sphere_cast shape_cast overlap hash save restore serialize record
        prune_geometry dispose gravity add_joint get_joint get_joints`),
    );
    expect(membersOf(still).sort()).toEqual(
      words(`id data move_to teleport set_velocity start reset is_held get_lift_state get_parent get_position get_rotation
        get_local_point get_world_point get_point_velocity get_render_pose get_occupants get_settings configure remove
        add_impulse get_velocity get_angular_velocity is_asleep`),
    );
    expect(membersOf(player).sort()).toEqual(
      words(`id data set_move jump release_jump set_crouch set_rise set_mode get_mode attach detach drop_through set_facing add_velocity set_velocity teleport
        set_health revive get_settings configure remove get_position get_rotation get_facing get_velocity get_relative_velocity is_grounded
        is_crouching is_alive get_health get_ground_state get_ground_body get_ground_character get_ground_normal get_ground_velocity
        get_contacts get_crush_warnings get_render_pose get_gravity set_gravity set_reference_frame clear_reference_frame
        get_reference_frame get_reference_frame_velocity get_reference_frame_angular_velocity
        set_reference_frame_gravity get_reference_frame_gravity get_up get_world_move_velocity`),
    );
  });

  test('every member is snake_case', async () => {
    const { world, still, player } = await createSample();
    expect([world, still, player].flatMap(membersOf).filter((name) => !SNAKE_CASE.test(name))).toEqual([]);
  });
});

describe('ids', () => {
  test('count on from the highest ever used, apart for bodies and characters', async () => {
    const world = await create_world();
    expect([world.add_body({ shape: BOX }).id, world.add_character().id]).toEqual([1, 1]);
    world.add_character({ id: 10 }).remove();
    expect([{ id: 5 }, {}, { id: 10 }].map((options) => world.add_character(options).id)).toEqual([5, 11, 10]);
    expect(world.get_characters().map(({ id }) => id)).toEqual([1, 5, 10, 11]);
    expect(world.add_body({ shape: BOX }).id).toBe(2);
    expect([world.get_body(3), world.get_character(2)]).toEqual([undefined, undefined]);
  });

  test('have a counter that is hashed, stored and restored', async () => {
    const world = await create_world();
    const [saved, hash] = [world.save(), world.hash()];
    world.add_character().remove();
    expect(world.hash()).not.toBe(hash);
    expect((await load_world(world.serialize())).add_character().id).toBe(2);
    world.restore(saved);
    expect(world.add_character().id).toBe(1);
  });

  test('use all 32 bits, and then run out by name', async () => {
    const id = 2 ** 32 - 1;
    const world = await create_world();
    const ground = world.add_body({ ...floor(), id });
    const player = world.add_character({ id, position: [0, 0, STANDING + 0.1] });
    player.set_reference_frame(ground);
    expect(Array.from({ length: 20 }, () => world.step()).flat()).toMatchObject([
      { type: 'landed', character: id, body: id },
    ]);
    expect([player.get_ground_body()?.id, player.get_reference_frame()?.id, player.get_contacts()[0].body]).toEqual([
      id,
      id,
      id,
    ]);
    expectRefusal(() => world.add_character(), 'limit_exceeded', 'highest character id');
    expectRefusal(() => world.add_body({ shape: BOX }), 'limit_exceeded', 'highest body id');
    expect(world.add_character({ id: 1 }).id).toBe(1);
  });
});

describe('handles', () => {
  test('are the same object however they are reached, even after a restore undoes a removal', async () => {
    const { world, ground, player } = await createStanding();
    const saved = world.save();
    player.remove();
    ground.remove();
    world.restore(saved);
    for (const found of [world.get_body(1), world.get_bodies()[0], player.get_ground_body()])
      expect(found).toBe(ground);
    for (const found of [world.get_character(1), world.get_characters()[0]]) expect(found).toBe(player);
  });

  test('follow their id when a restore moves the records', async () => {
    const world = await create_world();
    const later = world.add_character({ id: 9, position: [9, 0, 0] });
    const before = world.save();
    const earlier = world.add_character({ id: 2, position: [2, 0, 0] });
    const after = world.save();
    world.restore(before);
    expect(later.get_position().x).toBe(9);
    expectRefusal(() => earlier.get_position(), 'stale_handle');
    world.restore(after);
    expect([earlier.get_position().x, later.get_position().x]).toEqual([2, 9]);
  });
});

test.each(['z', 'y'] as const)(
  'with up %s, every getter of a vector or rotation fills and returns its out',
  async (up) => {
    const { spinner, player } = await createSample({ up });
    let count = 0;
    for (const handle of [spinner, player]) {
      for (const name of membersOf(handle).filter((member) =>
        /^get_.*(position|rotation|velocity|normal|up)$/.test(member),
      )) {
        const get = Reflect.get(handle, name).bind(handle, ...(name === 'get_point_velocity' ? [[1, 2, 3]] : []));
        const out = { x: Number.NaN, label: 'kept' };
        expect(get(out)).toBe(out);
        expect(out).toEqual({ ...get(), label: 'kept' });
        expect(get()).not.toBe(get());
        count++;
      }
    }
    expect(count).toBe(15);
  },
);

test('get_contacts gives the floor and a wall, and nothing in the air', async () => {
  const { world, ground, player, run } = await createStanding();
  const wall = world.add_body(block('box', [1, -5, 0], [2, 5, 3]));
  player.set_move(1, 0);
  run(30);
  const [below, ahead, ...others] = player.get_contacts();
  expect([below.body, ahead.body, others]).toEqual([ground.id, wall.id, []]);
  expectNear(below.normal, [0, 0, 1]);
  expectNear(below.point, [0.6, 0, 0], RESTING_GAP);
  expectNear(ahead.normal, [-1, 0, 0]);
  expectNear(ahead.point.x, 1);
  expectNear(ahead.distance, 0.6 - player.get_position().x);
  player.teleport([0, 0, 10]);
  expect(player.get_contacts()).toEqual([]);
});

describe('configure', () => {
  const UNUSUAL: Required<CharacterSettings> = {
    radius: 0.3,
    half_height: 0.5,
    walk_speed: 7,
    jump_speed: 3,
    gravity: 9,
    air_control: Infinity,
    max_fall_speed: 20,
    max_slope: 0.5,
    step_height: 0.1,
    snap_distance: 0.2,
    coyote_ticks: 2,
    jump_buffer_ticks: 3,
    turn_with_ground: false,
    collide_with_characters: false,
    knockback_friction: 5,
    acceleration: 1000,
    jump_cut: 0.25,
    health: 40,
    crouch_half_height: 0.1,
    crouch_speed: 1,
    layers: 6,
    mask: 5,
    air_jumps: 2,
    swim_speed: 1,
    climb_speed: 1,
    fly_speed: 3,
    air_drag: 0.5,
    lock_axis: 'y',
    hit_speed: 3,
  };

  /** A lone character's state. A new size moves its centre, so it is put back. */
  async function settingsBytes(added: CharacterSettings, configured: CharacterSettings): Promise<Uint8Array> {
    const world = await create_world();
    const character = world.add_character(added);
    character.configure(configured);
    character.teleport([0, 0, 0]);
    world.step();
    return world.save();
  }

  test.each(Object.entries(UNUSUAL))(
    "sets a character's %s as add_character does, and keeps the rest",
    async (name, value) => {
      const [others, whole] = [{ ...UNUSUAL, [name]: undefined }, await settingsBytes(UNUSUAL, {})];
      expect(await settingsBytes(others, { [name]: value })).toEqual(whole);
      expect(await settingsBytes(others, {})).not.toEqual(whole);
    },
  );

  test("a character's new size keeps its soles down, and its new speeds apply at once", async () => {
    const { player, run } = await createStanding();
    player.configure(UNUSUAL);
    player.set_move(1, 0);
    run(60);
    expectNear(player.get_position(), [7, 0, 0.8], RESTING_GAP);
    player.jump();
    run(1);
    expectNear(player.get_velocity().z, 3 - 9 / 60);
    expect(player.get_gravity()).toBe(9);
  });

  const BODY: BodySettings = {
    shape: HULL,
    center_of_mass: [1, 0, 0],
    motion: moving([1, 0, 0], [0, 0, 1]),
    transfer: { upward: 0.5 },
    carry: 0.5,
    detach_acceleration: 9,
    crush: { response: 'damage', warning_ticks: 1, yield_ticks: 2, damage: 3, interval_ticks: 4 },
    surface_velocity: [1, 2, 3],
    one_way: true,
    up_field: 'axial',
    layers: 6,
  };

  test.each(Object.entries(BODY))("sets a body's %s as add_body does, and keeps the rest", async (name, value) => {
    const [whole, changed] = [await create_world(), await create_world()];
    whole.add_body({ shape: BOX, ...BODY });
    const body = changed.add_body({ shape: BOX, ...BODY, [name]: name === 'shape' ? BOX : undefined });
    expect(changed.hash()).not.toBe(whole.hash());
    body.configure({ [name]: value });
    for (const world of [whole, changed]) world.step();
    expect(changed.hash()).toBe(whole.hash());
  });

  test("an object replaces the whole of a body's setting, and null takes one away", async () => {
    const [plain, changed] = [await create_world(), await create_world()];
    const motion = pathBy({ position: [0, 0, 0] }, [1, 0, 0], 1);
    const [parent] = [changed, plain].map((world) => world.add_body({ shape: BOX }));
    plain.add_body({ shape: BOX, motion, crush: { response: 'kill' } });
    changed
      .add_body({ shape: BOX, motion, parent, crush: BODY.crush, lift: { riders: 'locked' }, up_field: 'radial' })
      .configure({ crush: { response: 'kill' }, parent: null, lift: null, up_field: null });
    for (const world of [plain, changed]) world.step();
    expect(changed.hash()).toBe(plain.hash());
  });

  test("with nothing in it changes no body's future", async () => {
    const [{ world }, { world: untouched }] = [await createSample(), await createSample()];
    for (const body of world.get_bodies()) body.configure({ motion: undefined });
    for (const each of [world, untouched]) each.step();
    expect(world.hash()).toBe(untouched.hash());
  });
});

describe("a character's velocity", () => {
  test('add_velocity adds, and set_velocity replaces', async () => {
    const world = await create_world();
    const flier = world.add_character({ gravity: 0 });
    flier.add_velocity([1, 0, 0]);
    flier.add_velocity({ x: 2, y: 0, z: 1 });
    world.step();
    expectNear(flier.get_velocity(), [3, 0, 1]);
    flier.set_velocity(Float32Array.of(0, 6, 0));
    world.step();
    expectNear(flier.get_velocity(), [0, 6, 0]);
    expectNear(flier.get_position(), [3 / 60, 6 / 60, 1 / 60]);
  });

  test('a knock fades on the ground, and lifts off if it points up', async () => {
    const { player, run } = await createStanding();
    const [speed, friction] = [10, 20];
    player.add_velocity([speed, 0, 0]);
    expect(run(60)).toEqual([]);
    expectNear(player.get_velocity(), [0, 0, 0]);
    // Stepping in ticks is off the continuous distance by less than one tick's travel.
    expectNear(player.get_position().x, speed ** 2 / (2 * friction), speed / 60);
    player.add_velocity([0, 0, 3]);
    expect(run(1)).toMatchObject([{ type: 'left_ground' }]);
  });
});

test('prune_geometry frees only what no body has, and keeps the hash', async () => {
  const world = await create_world();
  const [first, , unique] = [HULL, HULL, MESH].map((shape) => world.add_body({ shape }));
  const withMesh = world.save();
  unique.remove();
  const withHulls = world.save();
  first.remove();
  const [hash, size] = [world.hash(), world.serialize().length];
  world.prune_geometry();
  expect(world.hash()).toBe(hash);
  expect(world.serialize().length).toBeLessThan(size);
  world.restore(withHulls);
  expectRefusal(() => world.restore(withMesh), 'missing_geometry');
});

test('save writes into an array that fits, and else makes a new one', async () => {
  const { world } = await createSample();
  const saved = world.save();
  const [exact, roomy, small] = [0, 9, -1].map((extra) => new Uint8Array(saved.length + extra).fill(7));
  expect(world.save(exact)).toBe(exact);
  expect(world.save(roomy).buffer).toBe(roomy.buffer);
  for (const into of [exact, roomy, small]) expect(world.save(into)).toEqual(saved);
  expect([...roomy.subarray(saved.length), ...small].every((byte) => byte === 7)).toBe(true);
  world.step();
  world.save();
  expect(saved).toEqual(exact);
});

test.each(['z', 'y'] as const)("a point goes to a body's space and back, with %s up", async (up) => {
  const world = await create_world({ up });
  // A quarter turn about Z takes +X to +Y. The centre of mass is not the origin of the space.
  const rotation = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  const body = world.add_body({ shape: BOX, position: [10, 20, 30], rotation, center_of_mass: [4, 5, 6] });
  expect(body.get_world_point([1, 2, 3])).toEqual({ x: 8, y: 21, z: 33 });
  expect(body.get_local_point([8, 21, 33])).toEqual({ x: 1, y: 2, z: 3 });
});
