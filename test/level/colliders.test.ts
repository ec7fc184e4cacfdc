import { load_mesh } from 'surefoot/level';
import { BoxGeometry, CapsuleGeometry, ConeGeometry, PlaneGeometry, SphereGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { FLOOR, heightAt, loadScene, makeGltf, type NodeSpec, noted, stepTo } from './scenes.js';

/** Drawn 6 m high, where its colliders are lower. */
const tower = (name: string, more: object = {}): NodeSpec => ({ name, mesh: 'cube', scale: [1, 12, 1], ...more });
const cube = (name: string, more: object = {}): NodeSpec => ({ name, mesh: 'cube', ...more });

describe('a collider replaces the drawn mesh of its name', () => {
  test.each([
    ['Wall', 'UCX_Wall'],
    ['Wall', 'UCX_Wall_02'],
    ['Wall', 'UBX_Wall_01.003'],
    ['Wall_01', 'UBX_Wall_01'],
    ['Wall.001', 'UCX_Wall_00.001'],
    ['Wall', 'Wall-colonly'],
    ['Wall', 'Wall_ConvColOnly'],
    ['Wall.002', 'Wall-colonly.002'],
  ])('%s by %s', async (drawn, collider) => {
    const nodes = [FLOOR, tower(drawn), cube(collider)];
    const level = await loadScene(nodes);
    expect([heightAt(level, 0, 0), heightAt(level, 3, 0)]).toEqual([0.5, 0]);
    expect(level).toMatchObject({ hidden_nodes: [2], notes: [] });
    const { vertices } = await load_mesh(makeGltf(nodes).glb, { world_up: 'y' });
    expect(Math.max(...vertices.filter((_, at) => at % 3 === 1))).toBe(0.5);
  });

  test('the nearest of that name, in copies of a group', async () => {
    const groups = [0, 5].map((x) => ({ translation: [x, 0, 0], children: [tower('Wall'), cube('UCX_Wall')] }));
    const level = await loadScene([FLOOR, ...groups, tower('Wall', { translation: [10, 0, 0] })]);
    expect([0, 5, 10].map((x) => heightAt(level, x, 0))).toEqual([0.5, 0.5, 6]);
    expect(level.bodies.map(({ name, node }) => [name, node])).toEqual([
      ['mesh', undefined],
      ['Wall', 2],
      ['Wall#5', 5],
    ]);
  });

  test('when an optimiser has moved both meshes to children with no names', async () => {
    const level = await loadScene([
      FLOOR,
      { name: 'Wall', children: [tower('')] },
      { name: 'UCX_Wall', children: [cube('')] },
    ]);
    expect(heightAt(level, 0, 0)).toBe(0.5);
  });

  test('and moves with it', async () => {
    const keys = [
      {
        path: 'translation',
        times: [0, 1, 2],
        values: [
          [0, 1, 0],
          [0, 3, 0],
          [0, 1, 0],
        ],
      },
    ];
    const colliders = [cube('UCX_Lift_01'), cube('UBX_Lift_02', { translation: [2, 1, 0] })];
    const level = await loadScene([FLOOR, tower('Lift', { keys }), ...colliders]);
    stepTo(level, 60);
    expect([heightAt(level, 0, 0), heightAt(level, 2, 0)]).toEqual([3.5, 4.5]);
    expect(level.bodies.length).toBe(2);
  });

  test('or else its parent, or else nothing, with a note', async () => {
    const statue = { name: 'Statue', mesh: new BoxGeometry(1, 12, 1), children: [cube('Cube-colonly')] };
    const level = await loadScene([FLOOR, statue, cube('Fence-colonly', { translation: [4, 1, 0] })]);
    expect([heightAt(level, 0, 0), heightAt(level, 4, 0)]).toEqual([0.5, 1.5]);
    expect(level.notes).toEqual([noted('their parents', 'Cube-colonly'), noted('solid too', 'Fence-colonly')]);
  });

  test('but not once it is excluded', async () => {
    const level = await loadScene([FLOOR, tower('Wall'), cube('UCX_Wall')], {}, { mesh: { exclude: ['UCX_*'] } });
    expect(heightAt(level, 0, 0)).toBe(6);
  });
});

test('-col changes nothing, and -convcol fills the mesh', async () => {
  expect((await loadScene([FLOOR, cube('Wall-col')])).world.hash()).toBe(
    (await loadScene([FLOOR, cube('Wall')])).world.hash(),
  );
  const level = await loadScene([FLOOR, tower('Wall-convcol')]);
  expect(level.world.overlap({ type: 'sphere', radius: 0.1 }, [0, 3, 0], { characters: false }).bodies).toEqual([2]);
  expect(level.hidden_nodes).toEqual([]);
});

describe('the solid that is made of a mesh', () => {
  const shapeOf = async (node: NodeSpec) => (await loadScene([node])).bodies[0].options.shape;
  const near = (value: number) => expect.closeTo(value, 5);

  test('is a true box, sphere or capsule', async () => {
    expect(await shapeOf(cube('UBX_A', { scale: [2, 4, 6] }))).toEqual({ type: 'box', half_extents: [1, 2, 3] });
    expect(await shapeOf({ name: 'USP_A', mesh: new SphereGeometry(2, 8, 4) })).toEqual({
      type: 'sphere',
      radius: near(2),
    });
    const capsule = { type: 'capsule', radius: near(0.5), half_height: near(1.5) };
    expect(await shapeOf({ name: 'UCP_A', mesh: new CapsuleGeometry(0.5, 3) })).toEqual(capsule);
  });

  test('lies as the mesh does, even once its turn is applied', async () => {
    const capsule = new CapsuleGeometry(0.5, 6)
      .rotateZ(Math.PI / 2)
      .rotateY(Math.PI / 4)
      .translate(0, 2, 0);
    const box = new BoxGeometry(6, 1, 1).rotateY(Math.PI / 4).translate(0, 2, 0);
    for (const node of [
      { name: 'UCP_A', mesh: capsule },
      { name: 'UBX_A', mesh: box },
    ]) {
      const level = await loadScene([node]);
      expect([heightAt(level, 2, -2), heightAt(level, 2, 2)]).toEqual([2.5, undefined]);
    }
  });

  test('is the mesh itself if that is flat', async () => {
    expect((await shapeOf({ name: 'UCX_A', mesh: new PlaneGeometry(9, 9).rotateX(1) })).type).toBe('mesh');
  });

  test('is thinned out if it has too many points for a hull', async () => {
    const level = await loadScene([{ name: 'A-convcol', mesh: new SphereGeometry(1, 60, 40) }]);
    expect(heightAt(level, 0.6, 0)).toBeCloseTo(0.8, 1);
    expect(level.notes).toContainEqual(noted('too many points'));
  });
});

describe('physics extensions', () => {
  const khr = (body: object, more: object = {}): NodeSpec => ({
    extensions: { KHR_physics_rigid_bodies: body },
    ...more,
  });
  const omi = (body: object, more: object = {}): NodeSpec => ({ extensions: { OMI_physics_body: body }, ...more });
  const withShapes = (name: string, ...shapes: object[]) => ({
    extensionsRequired: [name],
    extensions: { [name]: { shapes } },
  });
  const KHR_BOX = withShapes('KHR_implicit_shapes', { type: 'box', box: {} });
  const first = { geometry: { shape: 0 } };

  test.each<[string, object, number[], number, number]>([
    ['box', { size: [1, 3, 1] }, [1, -2, 1], 0.4, 3],
    ['sphere', { radius: 2.5 }, [2, 2, 2], 3, 4],
    ['sphere', { radius: 1 }, [1, 3, 1], 0, 3],
    ['capsule', {}, [1, 1, 1], 0, 0.5],
    ['capsule', { height: 2, radiusTop: 0.5, radiusBottom: 0.5 }, [1, 1, 1], 0.3, 1.4],
    ['capsule', { height: 2, radiusTop: 0.5, radiusBottom: 1 }, [1, 1, 1], 0, 1.5],
    ['cylinder', { height: 2, radiusTop: 1, radiusBottom: 1 }, [2, 3, 2], 1.9, 3],
    ['cylinder', { height: 2, radiusTop: 0, radiusBottom: 2 }, [1, 1, 1], 0.5, 0.5],
    ['plane', { sizeX: 4, sizeZ: 4 }, [2, 1, 1], 3.9, 0],
    ['plane', {}, [9, 9, 9], 4000, 0],
  ])('a %s of %j, scaled by %j', async (type, sizes, scale, x, height) => {
    const fields = withShapes('KHR_implicit_shapes', { type, [type]: sizes });
    expect(heightAt(await loadScene([khr({ collider: first }, { scale })], fields), x, 0)).toBe(height);
    const { world } = await loadScene([khr({ collider: first }, { scale })], fields, { world: { up: 'z' } });
    expect(world.raycast([x, 0, 50], [0, 0, -1])?.point.z).toBeCloseTo(height, 4);
  });

  test.each<[string, object, number]>([
    ['from tip to tip, as Godot writes it', { capsule: { radius: 0.5, height: 3 } }, 1.5],
    ['between its ends', { capsule: { radiusTop: 0.5, radiusBottom: 0.5, height: 3 } }, 2],
    ['beside its type', { radius: 0.5, height: 3 }, 1.5],
    ['left out', {}, 1],
  ])("an OMI capsule's height, %s", async (_, sizes, top) => {
    const level = await loadScene(
      [omi({ collider: { shape: 0 } })],
      withShapes('OMI_physics_shape', { type: 'capsule', ...sizes }),
    );
    expect(heightAt(level, 0, 0)).toBe(top);
  });

  test('a box that its parent shears keeps its corners', async () => {
    const box = khr({ collider: first }, { rotation: [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)] });
    const level = await loadScene([{ scale: [4, 1, 1], children: [box] }], KHR_BOX);
    expect(heightAt(level, 2, 0)).toBeCloseTo(Math.SQRT1_2 - 0.5, 3);
  });

  test.each([
    [{ mesh: 0 }, 'mesh'],
    [{ mesh: 0, convexHull: true }, 'hull'],
    [{ node: 1, convexHull: true }, 'hull'],
  ])('the geometry %j is a %s', async (geometry, type) => {
    const nodes = [khr({ collider: { geometry } }, { translation: [7, 1, 0] }), { mesh: new ConeGeometry(1, 2) }];
    const level = await loadScene(nodes, { scenes: [{ nodes: [0] }] });
    expect([level.bodies[0].options.shape.type, heightAt(level, 7, 0.5)]).toEqual([type, 1]);
  });

  test('only colliders are solid, and a mesh that has none is noted', async () => {
    const wall = khr({ collider: first }, { name: 'Wall', children: [tower('Drawn')] });
    const off = khr({ collider: first }, { translation: [8, 0, 0], scale: [0, 0, 0] });
    const level = await loadScene([wall, tower('Tree', { translation: [4, 0, 0] }), off], KHR_BOX);
    expect([0, 4, 8].map((x) => heightAt(level, x, 0))).toEqual([0.5, undefined, undefined]);
    expect(level.notes).toEqual([noted('are not solid', ": 'Tree'.")]);
  });

  test('a trigger is not solid, nor is its mesh, and it gathers the nodes that it lists', async () => {
    const members = [3, 6, 9].map((x) =>
      khr({ trigger: first }, { name: `At${x}`, mesh: 'cube', translation: [x, 1, 0] }),
    );
    const nodes = [FLOOR, khr({ trigger: { nodes: [2, 3] } }, { name: 'Zone', children: members })];
    const level = await loadScene(nodes, KHR_BOX);
    expect([3, 6, 9].map((x) => heightAt(level, x, 0))).toEqual([0, 0, 0]);
    const met = [3, 6, 9].map((x) => level.world.raycast([x, 9, 0], [0, -1, 0], { triggers: true })?.body);
    expect(met).toEqual(['Zone', 'Zone', 'At9'].map((name) => level.get_body(name).id));
    expect((await load_mesh(makeGltf(nodes, KHR_BOX).glb)).indices.length).toBe(36);
  });

  test('a kinematic body takes its colliders and its trigger along, at a velocity in its own axes', async () => {
    const children = [khr({ collider: first }, { translation: [0, 2, 0] })];
    const motion = { isKinematic: true, linearVelocity: [3, 0, 0] };
    const fields = { name: 'Raft', rotation: [0, 1, 0, 0], children };
    const level = await loadScene([khr({ motion, collider: first, trigger: first }, fields)], KHR_BOX);
    stepTo(level, 60);
    expect(heightAt(level, -3, 0)).toBe(2.5);
    expect(level.get_body('Raft#trigger').get_position().x).toBe(-3);
  });

  test("in OMI's first draft, a body says what the shapes under it are", async () => {
    const shape = { extensions: { OMI_physics_shape: { shape: 0 } } };
    const nodes = ['static', 'trigger'].map((type, at) =>
      omi({ type }, { translation: [3 * at, 0, 0], children: [shape] }),
    );
    const level = await loadScene(nodes, withShapes('OMI_physics_shape', { type: 'box', size: [1, 4, 1] }));
    expect([heightAt(level, 0, 0), heightAt(level, 3, 0), heightAt(level, 3, 0, true)]).toEqual([2, undefined, 2]);
  });

  test('what is not read is noted', async () => {
    const fields = { ...withShapes('KHR_implicit_shapes', { type: 'torus' }), extensionsUsed: ['MSFT_rigid_bodies'] };
    const { notes } = await loadScene([FLOOR, khr({ collider: first }, { name: 'Ring' })], fields);
    expect(notes).toEqual([noted('MSFT_rigid_bodies'), noted('unknown type', "'torus' in 'Ring'")]);
  });
});
