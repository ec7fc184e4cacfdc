import { readFileSync } from 'node:fs';
import { verify_replay } from 'surefoot';
import { load_level } from 'surefoot/level';
import { describe, expect, test } from 'vitest';
import { FLOOR, heightAt, listOf, loadScene, makeGltf, type NodeSpec, noted, stepTo } from './scenes.js';
import { expectNear, load, refusal } from './support.js';

const thing = (extras: unknown, more: object = {}): NodeSpec => ({ name: 'Thing', mesh: 'cube', extras, ...more });

test.each<[string, unknown]>([
  [
    'an object',
    { surefoot: { crush: { response: 'kill', warning_ticks: 5 }, one_way: true, surface_velocity: [1, 2, 0] } },
  ],
  [
    'JSON in a string',
    { surefoot: '{"crush": {"response": "kill", "warning_ticks": 5}, "one_way": 1, "surface_velocity": [1, 2, 0],}' },
  ],
  [
    'a property each',
    {
      'surefoot.crush': 'kill',
      'surefoot.crush.warning_ticks': 5,
      'surefoot.one_way': 1,
      'surefoot.surface_velocity': [1, 2, 0],
      other: 3,
    },
  ],
  [
    'text',
    {
      'Surefoot.crush ': '{"response": "kill"}',
      'surefoot.crush.warning_ticks': '5',
      surefoot_one_way: 'True',
      'surefoot.surface_velocity': '(1, 2, 0)',
    },
  ],
])('properties may be %s', async (_, extras) => {
  const { bodies } = await loadScene([FLOOR, thing(extras)], {}, { world: { up: 'z' } });
  const options = { crush: { response: 'kill', warning_ticks: 5 }, one_way: true, surface_velocity: [1, 2, 0] };
  expect(bodies[1]).toMatchObject({ name: 'Thing', node: 1, options });
});

test("vectors have Z up, as in Blender, whatever the world's up, unless the scene says that they have Y up", async () => {
  const motion = {
    type: 'path',
    points: [{ position: [1, 2, 3], rotation: { axis: [0, 0, 1], angle: 1 }, seconds: 1 }],
  };
  const nodes = [FLOOR, thing({ surefoot: { motion, data: { position: [1, 2, 3] } } })];
  const end = async (sceneUp: string, up?: 'y' | 'z') => {
    const level = await load_level(makeGltf(nodes, {}, { extras: { 'surefoot.world.up': sceneUp } }).glb, {
      world: { up },
    });
    stepTo(level, 60);
    expect(level.bodies[1].data).toEqual({ position: [1, 2, 3] });
    return [level.get_body('Thing').get_position(), level.get_body('Thing').get_rotation()].map(listOf);
  };
  const half = Math.sin(0.5);
  expectNear(
    await end('z'),
    [
      [1, 2, 3],
      [0, 0, half],
    ],
    6,
  );
  expectNear(
    await end('z', 'y'),
    [
      [1, 3, -2],
      [0, half, 0],
    ],
    6,
  );
  expectNear(
    await end('y'),
    [
      [1, 2, 3],
      [0, 0, half],
    ],
    6,
  );
  expectNear(
    await end('y', 'z'),
    [
      [1, -3, 2],
      [0, -half, 0],
    ],
    6,
  );
});

test("a mesh's properties count for each object that has it", async () => {
  const gltf = JSON.parse(makeGltf([thing(undefined), thing({ 'surefoot.bounce': 0.5 })]).text);
  gltf.meshes[0].extras = { 'surefoot.traction': 0.1 };
  const { bodies } = await load_level(JSON.stringify(gltf));
  expect(bodies).toMatchObject([
    { options: { traction: 0.1 } },
    { name: 'Thing#1', options: { traction: 0.1, bounce: 0.5 } },
  ]);
});

test('children are part of a body, unless they have properties, or no shape', async () => {
  const child = (x: number, extras?: object) => thing(extras, { name: `At${x}`, translation: [x, 0, 0] });
  const children = [child(2), child(4, { 'surefoot.bounce': 1 }), child(6, { 'surefoot.shape': 'none' })];
  const ship = thing({ 'surefoot.motion': 'velocity', 'surefoot.motion.linear': [0, 0, 1] }, { children });
  const level = await loadScene([ship]);
  stepTo(level, 60);
  expect([0, 2, 4, 6].map((x) => heightAt(level, x, 0))).toEqual([1.5, 1.5, 1.5, undefined]);
  expect(level.bodies).toMatchObject([{ name: 'Thing' }, { name: 'At4', options: { parent: 1 } }]);
});

test("a scene's shape of none leaves only what is marked", async () => {
  const nodes = [{ ...FLOOR, name: 'Floor-col' }, thing(undefined), thing({ surefoot: 1 }, { translation: [3, 0, 0] })];
  const level = await load_level(makeGltf(nodes, {}, { extras: { 'surefoot.shape': 'none' } }).glb, {
    world: { up: 'y' },
  });
  expect([0, 3].map((x) => heightAt(level, x, 0))).toEqual([0, 0.5]);
});

test('an empty with data marks a place, and is met by nothing', async () => {
  const level = await loadScene([
    FLOOR,
    { name: 'Spawn', translation: [2, 1, 0], extras: { 'surefoot.data.team': 'red' } },
  ]);
  expect(level.bodies[1].data).toEqual({ team: 'red' });
  expect([listOf(level.get_body('Spawn').get_position()), heightAt(level, 2, 0, true)]).toEqual([[2, 1, 0], 0]);
});

test('a character stands on its mark, which is not solid, and may start in a frame', async () => {
  const extras = {
    'surefoot.character': { radius: 0.3, half_height: 0.2, lock_axis: 'y' },
    'surefoot.reference_frame.body': 'mesh',
  };
  const level = await loadScene([FLOOR, thing(extras, { translation: [4, 0, 1] })]);
  expect(level).toMatchObject({
    characters: [{ name: 'Thing', node: 1, options: { lock_axis: 'z' } }],
    hidden_nodes: [1],
  });
  expect([listOf(level.get_character('Thing').get_position()), heightAt(level, 4, 1)]).toEqual([[4, 0.5, 1], 0]);
  expect(level.get_character('Thing').get_reference_frame()?.id).toBe(1);
});

test("the scene has the rest of a level's fields, and the caller's options come first", async () => {
  const surefoot = {
    world: { tick_rate: 30, seed: 4, data: { body: { hits: 'u8' } } },
    characters: [],
    data: { laps: 3 },
  };
  const { glb } = makeGltf([FLOOR, thing({ 'surefoot.initial_data.hits': 7 })], {}, { extras: { surefoot } });
  const level = await load_level(glb);
  expect(level).toMatchObject({ characters: [], data: { laps: 3 }, is_model: true, is_bare_mesh: false, notes: [] });
  expect([level.world.tick_rate, level.get_body('Thing').data.hits]).toEqual([30, 7]);
  expect((await load_level(glb, { world: { tick_rate: 120 } })).world.tick_rate).toBe(120);
});

test.each<[object, string, string]>([
  [{ 'surefoot.bonuce': 1 }, 'unknown_option', "'Thing': surefoot has no option 'bonuce'. Did you mean 'bounce'?"],
  [{ 'surefoot.crush': 'kil' }, 'invalid_value', "Did you mean 'kill'?"],
  [{ 'surefoot.bounce': '0,5' }, 'wrong_type', "'Thing': surefoot.bounce must be a number or an object, not '0,5'"],
  [{ 'surefoot.trigger': 2 }, 'wrong_type', 'must be true or false'],
  [{ surefoot: "{'bounce': 1}" }, 'wrong_format', 'needs straight double quotes'],
  [{ surefoot: { bounce: 1 }, 'surefoot.bounce': 0 }, 'conflicting_options', "'surefoot.bounce' is given twice"],
  [{ 'surefoot.bounce': 7 }, 'out_of_range', "'Thing': bounce must be"],
  [{ 'surefoot.lift': 1 }, 'conflicting_options', "'Thing': lift: A lift needs motion"],
  [{ 'surefoot.__proto__.polluted': 1 }, 'unknown_option', '__proto__'],
])('%j is refused at its node', async (extras, code, message) => {
  const error = await refusal(load_level(makeGltf([FLOOR, thing(extras)]).text, { name: 'a.gltf' }));
  expect(error).toMatchObject({ code, field: 'nodes[1]', line: 1, message: expect.stringContaining(message) });
});

test('a JSON level takes only triangles from a file, and says what it leaves', async () => {
  const keys = [
    {
      path: 'translation',
      times: [0, 1],
      values: [
        [0, 0, 0],
        [0, 1, 0],
      ],
    },
  ];
  const nodes = [FLOOR, thing({ 'surefoot.water': 1 }, { name: 'Pool' }), thing({ 'surefoot.bounce': 1 }, { keys })];
  const shapes = [{ type: 'mesh' }, { type: 'hull', include: ['Pool'] }];
  const level = await load(
    { bodies: shapes.map((shape) => ({ shape: { ...shape, file: 'a.glb' } })) },
    { 'a.glb': makeGltf(nodes).glb },
  );
  expect(level.bodies).toMatchObject([
    { options: { shape: { indices: { length: 72 } } } },
    { options: { shape: { type: 'hull' } } },
  ]);
  expect(level.notes).toEqual([
    noted('left out', "'Pool'"),
    noted('Animations', "'Thing'"),
    noted('properties', "'Thing'"),
  ]);
});

test('a note is one short line of text, whatever and however many it names', async () => {
  const skinned = Array.from({ length: 30 }, (_, at) => ({
    name: `\u001b[2J\n${at}${'x'.repeat(999)}`,
    mesh: 'cube',
    skin: 0,
  }));
  const { notes } = await loadScene([FLOOR, ...(skinned as NodeSpec[])]);
  expect(notes).toEqual([expect.stringMatching(/^\P{C}{1,900} and 22 more\.$/u)]);
});

describe.each(['z', 'y'] as const)('the file that Blender exported, with %s up', (up) => {
  const open = () =>
    load_level(readFileSync(new URL('../../examples/levels/park.glb', import.meta.url)), { world: { up } });
  /** From the coordinates of park.py. */
  const at = (x: number, y: number, z: number) => (up === 'z' ? [x, y, z] : [x, z, -y]);

  test('moves as it was keyed', async () => {
    const level = await open();
    expect(level.notes).toEqual([]);
    expectNear(listOf(level.get_character('player').get_position()), at(0, 0, 1.2), 6);
    // A turn and a quarter of the turntable.
    stepTo(level, 480 + 120);
    const places = ['Lift', 'Piston', 'Press'].map((name) => listOf(level.get_body(name).get_position()));
    expectNear(places, [at(6, 0, 3.1), at(-8, 2.5, 0.1 + 0.2), at(0, 8, 4)], 3);
    expectNear(listOf(level.get_body('Sweeper').get_point_velocity(at(-7, -12, 0.6))), at(0, 1.5, 0), 1);
  });

  test('does to characters what its properties say', async () => {
    const level = await open();
    const add = (...place: [number, number, number]) => level.world.add_character({ position: at(...place) });
    const [pressed, swimmer, climber, bounced, carried] = [
      add(0, 8, 1.2),
      add(12, 10, 1.2),
      add(11.4, 0, 1.2),
      add(6, -6, 1.5),
      add(0, -5.5, 1.3),
    ];
    add(0, 14, 1.2);
    climber.set_move(1, 0);
    expect(stepTo(level, 30)).toContain('trigger_enter');
    expect([swimmer.get_mode(), climber.get_mode()]).toEqual(['swim', 'climb']);
    expect(bounced.get_position()[up]).toBeGreaterThan(3);
    expectNear(listOf(carried.get_velocity()), at(0, -2, 0), 4);
    stepTo(level, 150);
    expect(pressed.is_alive()).toBe(false);
    expect(level.world.raycast(at(-8.9, 10.9, 9), at(0, 0, -1))).toMatchObject({
      body: level.get_body('Statue').id,
      distance: 7,
    });
    expect(level.bodies.find(({ name }) => name === 'Checkpoint')?.data).toEqual({ checkpoint: 1 });
  });

  test('is a level that a replay can be held to', async () => {
    const level = await open();
    const recorder = level.world.record();
    level.get_character('player').set_move(1, 0);
    stepTo(level, 30);
    expect(await verify_replay(recorder.finish(), { world: await open() })).toMatchObject({
      ok: true,
      judged: 'inputs',
    });
  });
});
