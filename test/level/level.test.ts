import { type BodyOptions, create_world, load_world, rotation_about, type World } from 'surefoot';
import { type Level, load_level, load_mesh } from 'surefoot/level';
import { describe, expect, test } from 'vitest';
import { openLevel } from '../fixtures/level.js';
import { BOX, example, load, SQUARE } from './support.js';

function play(level: Level, ticks: number, world: World = level.world): string {
  for (let tick = 0; tick < ticks; tick++) {
    level.apply_inputs(world);
    world.step();
  }
  return world.hash();
}

describe('a level of format 1', () => {
  async function byCalls(): Promise<World> {
    const world = await create_world({ tick_rate: 30, up: 'y' });
    const tilt = rotation_about([0, 0, 1], 0.1);
    const bodies: BodyOptions[] = [
      {
        id: 7,
        shape: { type: 'box', half_extents: [20, 0.5, 20] },
        position: [0, -0.5, 0],
        center_of_mass: [1, 0, 0],
        motion: { type: 'velocity', linear: [0.1, 0, 0], angular: [0, 0.2, 0] },
        carry: 0.5,
        transfer: { horizontal: 0.5, upward: 0.25, downward: 0, max_speed: 9 },
        detach_acceleration: 30,
        surface_velocity: [0, 0, 1],
        layers: 3,
      },
      {
        id: 1,
        parent: 7,
        shape: { type: 'sphere', radius: 2 },
        position: [0, 30, 0],
        rotation: tilt,
        up_field: 'radial',
        motion: { type: 'oscillate', offset: [1, 0, 0], axis: [0, 1, 0], angle: 0.5, period: 4, phase: 1 },
        transfer: 0.5,
      },
      {
        id: 8,
        shape: { type: 'cylinder', radius: 2, half_height: 0.1 },
        position: [10, 1, 0],
        motion: {
          type: 'path',
          points: [{ position: [10, 3, 0], rotation: tilt, seconds: 1, wait: 0.1 }],
          ease: 'smooth',
          repeat: 'once',
        },
        lift: { start: 'manual', riders: 'contained', exit: { launch: [0, 5, 0] } },
        crush: { response: 'damage', warning_ticks: 10, yield_ticks: 11, damage: 12, interval_ticks: 13 },
      },
      {
        id: 9,
        shape: { type: 'heightfield', heights: [0, 0, 1, 0, 1, 1], columns: 3, spacing: [1, 2], holes: [1] },
        position: [-10, 1, 0],
        one_way: true,
        motion: { type: 'driven' },
      },
      {
        id: 10,
        trigger: true,
        position: [0, 0, 40],
        shape: {
          type: 'compound',
          children: [
            { shape: { type: 'capsule', radius: 1, half_height: 2 }, position: [1, 0, 0], rotation: [0, 1, 0, 0] },
            { shape: { type: 'mesh', vertices: [0, 0, 0, 1, 0, 0, 0, 0, 1], indices: [0, 1, 2] } },
            { shape: { type: 'hull', points: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1] } },
            {
              shape: { type: 'mesh', vertices: [-4, 0, 4, 4, 0, 4, 4, 0, -4, -4, 0, -4], indices: [0, 1, 2, 0, 2, 3] },
            },
            { shape: { type: 'hull', points: [-2, 2, 0, 2, 2, 0, 2, -2, 0, -2, -2, 0, 0, 0, -3] } },
          ],
        },
      },
    ];
    for (const body of bodies) world.add_body(body);
    world.add_character({
      position: [0, 1.2, 0],
      radius: 0.3,
      half_height: 0.9,
      walk_speed: 3,
      jump_speed: 6,
      gravity: 15,
      acceleration: 40,
      air_control: Infinity,
      max_fall_speed: 50,
      max_slope: 0.7,
      step_height: 0.3,
      snap_distance: 0.2,
      coyote_ticks: 3,
      jump_buffer_ticks: 4,
      jump_cut: 0.4,
      turn_with_ground: false,
      collide_with_characters: false,
      health: 80,
      crouch_half_height: 0.2,
      crouch_speed: 1,
      knockback_friction: 10,
      layers: 2,
      mask: 7,
    });
    world.add_character({ id: 5, position: [0, 33.3, 0] }).set_reference_frame(world.get_bodies()[0], true);
    return world;
  }

  test('gives the world, and the ticks, that the same calls give', async () => {
    const [level, world] = [await openLevel(), await byCalls()];
    const [player, visitor] = world.get_characters();
    const [, deck, lift] = world.get_bodies();
    const calls: Record<number, (() => void)[]> = {
      0: [() => player.set_move(1, 0, 0.5), () => player.set_facing(1)],
      2: [() => lift.start(), () => player.jump()],
      4: [() => player.release_jump(), () => visitor.clear_reference_frame()],
      6: [() => player.set_velocity([1, 0, 0]), () => player.add_velocity([0, 2, 0])],
      8: [() => player.teleport([-9.7, 2.8, 1]), () => player.set_crouch(true), () => player.set_health(5)],
      20: [() => player.drop_through(), () => lift.reset(), () => lift.start()],
      22: [() => visitor.revive([0, 2, 0]), () => visitor.set_reference_frame(deck)],
    };
    for (let tick = 0; tick < 30; tick++) {
      expect(level.world.hash(), `tick ${tick}`).toBe(world.hash());
      for (const call of calls[tick] ?? []) call();
      world.step();
      play(level, 1);
    }
  });

  test('tells what it holds', async () => {
    const level = await openLevel();
    expect(level).toMatchObject({
      data: { title: 'All of it' },
      last_input_tick: 22,
      is_bare_mesh: false,
    });
    expect(level.bodies.map(({ id, name }) => [id, name]).join(' ')).toBe('1,planet 7,deck 8,lift 9, 10,');
    expect(level.bodies[0]).toMatchObject({ data: ['blue'], options: { parent: 7 } });
    expect(level.get_body('planet').get_parent()).toBe(level.get_body('deck'));
    expect(level.get_character('visitor').id).toBe(5);
    expect(() => level.get_body('dekc')).toThrow("Did you mean 'deck'?");
    level.get_character('visitor').remove();
    expect(() => level.get_character('visitor')).toThrow("The character 'visitor' has been removed.");
    level.get_body('lift').remove();
    expect(() => play(level, 30)).not.toThrow();
  });

  test('plays the same after a restore, and in a copy of its world', async () => {
    const level = await openLevel();
    const copy = await load_world(level.world.serialize());
    play(level, 5);
    const saved = level.world.save();
    const hash = play(level, 25);
    level.world.restore(saved);
    expect([play(level, 25), play(level, 30, copy)]).toEqual([hash, hash]);
  });
});

test('each file is read once, by its path from the folder of the level', async () => {
  const bodies = ['art\\Floor.OBJ', './art/Floor.OBJ', '../shared.obj'].map((file, at) => ({
    shape: { type: 'mesh', file, scale: at + 1 },
  }));
  const asked: string[] = [];
  const read_file = async (path: string): Promise<string> => {
    asked.push(path);
    return SQUARE;
  };
  const level = await load_level(JSON.stringify({ version: 1, bodies }), { name: 'maps/a.json', root: '.', read_file });
  expect(asked).toEqual(['maps/art/Floor.OBJ', 'maps/../shared.obj']);
  expect(level.bodies[1].options.shape).toEqual(await load_mesh(SQUARE, { scale: 2 }));
});

test('a field named __proto__ is only data', async () => {
  const { data } = await load({ bodies: [{ shape: BOX }], data: JSON.parse('{ "__proto__": { "admin": true } }') });
  expect(Object.keys(data as object)).toEqual(['__proto__']);
  expect((data as { admin?: boolean }).admin).toBeUndefined();
});

describe('a bare mesh', () => {
  /** A closed block with Y up, its faces looking out. */
  function block(reach: number, bottom: number, top: number): string {
    const ring = (y: number) =>
      `v ${-reach} ${y} ${reach}\nv ${reach} ${y} ${reach}\nv ${reach} ${y} ${-reach}\nv ${-reach} ${y} ${-reach}\n`;
    return `${ring(bottom)}${ring(top)}f -4 -3 -2 -1\nf -5 -6 -7 -8\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n`;
  }

  async function settle(text: string, up: 'y' | 'z' = 'z'): Promise<{ height: number; reach: number }> {
    const level = await load_level(text, { world: { up } });
    const events = Array.from({ length: 20 }, () => level.world.step()).flat();
    expect(events.map(({ type }) => type)).toEqual(['landed']);
    const { x, y, z } = level.get_character('player').get_position();
    return { height: (up === 'z' ? z : y) - 1.2, reach: Math.max(Math.abs(x), Math.abs(up === 'z' ? y : z)) };
  }

  test.each([
    ['the ground, not the terrace', example('yard.obj'), 0],
    ['the top of a thick slab', block(10, -5, 3), 3],
    ['the floor, not the roof', block(10, -1, 0) + block(10, 4, 5), 0],
    ['the floor, not a small pit', block(2, -21, -20) + block(10, -1, 0), 0],
    ['a floor that faces down', SQUARE.replace('1 2 3 4', '4 3 2 1'), 0],
  ])('starts on %s', async (_, text, height) => {
    for (const up of ['y', 'z'] as const) expect((await settle(text, up)).height).toBeCloseTo(height, 2);
  });

  test('starts beside a building in the middle, not inside it', async () => {
    const { height, reach } = await settle(block(20, -1, 0) + block(6, 0, 5));
    expect(height).toBeCloseTo(0, 2);
    expect(reach).toBeGreaterThan(6);
  });

  test('with no ground asks about its up axis', async () => {
    await expect(load_level(SQUARE, { mesh: { up: 'z' } })).rejects.toThrow("It was read with up 'z' and scale 1");
  });
});
