// A collider is what three.js draws, and what is drawn stays on its collider.
import { create_world, type World } from 'surefoot';
import { type ColliderOptions, collider_from_object, create_pose_sync, create_world_view } from 'surefoot/three';
import {
  ArrowHelper,
  BackSide,
  BatchedMesh,
  Bone,
  BoxGeometry,
  type BufferGeometry,
  DataTexture,
  Float32BufferAttribute,
  Group,
  HemisphereLight,
  HemisphereLightHelper,
  InstancedBufferGeometry,
  InstancedMesh,
  LOD,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  type Object3D,
  PerspectiveCamera,
  Plane,
  PlaneGeometry,
  PlaneHelper,
  PointLight,
  PointLightHelper,
  Points,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  SphereGeometry,
  Sprite,
  Uint16BufferAttribute,
  Vector3,
} from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { Wireframe } from 'three/addons/lines/Wireframe.js';
import { Lensflare } from 'three/addons/objects/Lensflare.js';
import { Sky } from 'three/addons/objects/Sky.js';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../api/refusals.js';
import { expectNear } from './support.js';

const UNIT_BOX = { type: 'box', half_extents: [0.5, 0.5, 0.5] };
const material = new MeshBasicMaterial();
const cube = (size = 1) => new Mesh(new BoxGeometry(size, size, size));
const reference = await create_world({ up: 'y' });
const shapeOf = (object: Object3D, options?: ColliderOptions) => collider_from_object(reference, object, options).shape;

async function worldOf(object: Object3D): Promise<World> {
  const world = await create_world({ up: 'y' });
  world.add_body(collider_from_object(world, object));
  return world;
}

/** Of the first surface below a point 9 m up. */
const heightAt = (world: World, x: number) => world.raycast([x, 9, 0.1], [0, -1, 0])?.point.y;

test.each<[string, () => Object3D]>([
  ['Line2', () => new Line2()],
  ['LineSegments2', () => new LineSegments2()],
  ['Wireframe', () => new Wireframe()],
  ['Points', () => new Points(new BoxGeometry(3))],
  ['Sprite', () => new Sprite()],
  ['ArrowHelper', () => new ArrowHelper()],
  ['PlaneHelper', () => new PlaneHelper(new Plane())],
  ['PointLightHelper', () => new PointLightHelper(new PointLight())],
  ['HemisphereLightHelper', () => new HemisphereLightHelper(new HemisphereLight(), 1)],
  ['TransformControls', () => new TransformControls(new PerspectiveCamera()).getHelper()],
  ['Lensflare', () => new Lensflare()],
  ['Sky', () => new Sky()],
])('%s is not solid', (_, make) => {
  expect(shapeOf(new Group().add(cube(), make()))).toEqual(UNIT_BOX);
});

test.each([
  ['one material', new MeshBasicMaterial({ side: BackSide })],
  ['six', Array.from({ length: 6 }, () => new MeshBasicMaterial({ side: BackSide }))],
])('a BackSide box with %s is a room', async (_, walls) => {
  const world = await worldOf(new Mesh(new BoxGeometry(10, 4, 10), walls));
  const player = world.add_character({ position: [0, 0, 0] });
  for (let tick = 0; tick < 60; tick++) world.step();
  expectNear(player.get_position(), [0, -2 + 1.2, 0], 2);
  expect(world.raycast([0, 1.5, 0], [1, 0, 0])?.distance).toBeCloseTo(5);
});

describe('an LOD', () => {
  const [fine, coarse] = [cube(1), cube(3)];
  const lod = new LOD().addLevel(coarse, 50).addLevel(new Group().add(fine), 0);

  test('gives its finest level, whichever is shown', () => {
    lod.levels[0].object.visible = false;
    expect(shapeOf(lod)).toEqual(UNIT_BOX);
  });

  test('gives the level that a filter chooses', () => {
    expect(shapeOf(lod, { filter: (mesh) => mesh === coarse })).toMatchObject({ half_extents: [1.5, 1.5, 1.5] });
  });

  test('keeps children that are not levels', () => {
    expect(shapeOf(lod.clone().add(cube()))).toMatchObject({ children: [{ shape: UNIT_BOX }, { shape: UNIT_BOX }] });
  });
});

describe('a box', () => {
  // Its faces are +X, -X, +Y, -Y, +Z and -Z, with six indices each.
  const indices = Array.from(new BoxGeometry().index?.array ?? []);
  const six = Array.from({ length: 6 }, () => material);

  test.each<[string, (box: Mesh) => unknown]>([
    ['its index', ({ geometry }) => geometry.setIndex(indices.filter((_, at) => at < 12 || at >= 18))],
    ['its groups', (box) => Object.assign(box, { material: six }).geometry.groups.splice(2, 1)],
    ['its materials', (box) => Object.assign(box, { material: six.map((each, at) => (at === 2 ? null : each)) })],
  ])('whose lid is taken out of %s is open', async (_, edit) => {
    const box = cube();
    edit(box);
    expect(heightAt(await worldOf(box), 0)).toBeCloseTo(-0.5);
  });

  test('whose index is reversed is a room', () => {
    expect(shapeOf(new Mesh(new BoxGeometry().setIndex([...indices].reverse()))).type).toBe('mesh');
  });

  test('stays solid with its triangles in another order, with six materials, and as a subclass', () => {
    const sorted = new BoxGeometry().setIndex([...indices.slice(9), ...indices.slice(0, 9)]);
    const crate = Object.assign(new BoxGeometry(), { type: 'Crate' });
    for (const box of [new Mesh(sorted), new Mesh(new BoxGeometry(), six), new Mesh(crate)])
      expect(shapeOf(box)).toEqual(UNIT_BOX);
  });
});

test('a sphere that a negative radius turns inside out is hollow', async () => {
  expect(heightAt(await worldOf(new Mesh(new SphereGeometry(-2))), 0)).toBeCloseTo(2, 1);
});

test('a second copy of three.js gives the same solids', async () => {
  const [first, second] = [await import('three'), await import('three/src/Three.js')];
  expect(second.BoxGeometry).not.toBe(first.BoxGeometry);
  for (const name of ['BoxGeometry', 'SphereGeometry', 'CapsuleGeometry', 'CylinderGeometry'] as const) {
    const shape = shapeOf(new second.Mesh(new second[name]()));
    expect(shape).toEqual(shapeOf(new first.Mesh(new first[name]())));
    expect(name.toLowerCase()).toContain(shape.type);
  }
});

test('what only the GPU can place is refused by name, and can be filtered out', () => {
  const instanced = new InstancedBufferGeometry().copy(new BoxGeometry() as never);
  const displaced = (displacementScale: number) =>
    new Mesh(new PlaneGeometry(), new MeshStandardMaterial({ displacementMap: new DataTexture(), displacementScale }));
  for (const mesh of [new Mesh(instanced), Object.assign(cube(), { count: 2 }), displaced(5)]) {
    const group = new Group().add(cube(), Object.assign(mesh, { name: 'grass' }));
    expectRefusal(() => shapeOf(group), 'bad_shape', "Mesh 'grass'");
    expect(shapeOf(group, { filter: (each) => each !== mesh })).toEqual(UNIT_BOX);
  }
  expect([displaced(0.05), new InstancedMesh(instanced, material, 1)].map((each) => shapeOf(each).type)).toEqual([
    'mesh',
    'mesh',
  ]);
});

test('a BatchedMesh gives each instance that has not been deleted', async () => {
  const batch = new BatchedMesh(9, 100, 100, material);
  const [low, tall] = [1, 4].map((height) => batch.addGeometry(new BoxGeometry(1, height, 1)));
  for (const [x, geometry] of [low, tall, tall, low].entries())
    batch.setMatrixAt(batch.addInstance(geometry), new Matrix4().setPosition(2 * x, 0, 0));
  batch.deleteInstance(1);
  const world = await worldOf(batch);
  expect([0, 2, 4, 6].map((x) => heightAt(world, x)?.toFixed(2))).toEqual(['0.50', undefined, '2.00', '0.50']);
});

test('each instance has its own morph', async () => {
  const geometry: BufferGeometry = new BoxGeometry();
  geometry.morphAttributes.position = [new BoxGeometry(1, 5, 1).attributes.position];
  const instances = new InstancedMesh(geometry, material, 2);
  for (const index of [0, 1]) {
    instances.setMatrixAt(index, new Matrix4().setPosition(2 * index, 0, 0));
    instances.setMorphAt(index, Object.assign(new Mesh(geometry), { morphTargetInfluences: [index] }));
  }
  const world = await worldOf(instances);
  expect([0, 2].map((x) => heightAt(world, x)?.toFixed(2))).toEqual(['0.50', '2.50']);
});

test('a skinned mesh follows bones that are beside it', async () => {
  const geometry = new BoxGeometry();
  const { count } = geometry.attributes.position;
  const weights = Array.from({ length: count }, () => [1, 0, 0, 0]).flat();
  geometry.setAttribute('skinIndex', new Uint16BufferAttribute(4 * count, 4));
  geometry.setAttribute('skinWeight', new Float32BufferAttribute(weights, 4));
  const [mesh, bone] = [new SkinnedMesh(geometry), new Bone()];
  new Group().add(mesh, bone);
  mesh.bind(new Skeleton([bone]));
  bone.position.y = 2;
  expect(heightAt(await worldOf(mesh), 0)).toBeCloseTo(2.5);
});

describe('an object stays on its collider as that turns', () => {
  test.each<[string, (door: Mesh, parent: Group) => unknown]>([
    ['a pivot', (door) => Object.assign(door, { pivot: new Vector3(1, 0.2, 0) }).scale.set(2, 1, 3)],
    ['a negative X scale', ({ scale }) => scale.set(-1, 2, 1)],
    ['a negative Y scale', ({ scale }) => scale.set(1, -2, 1)],
    ['a negative Z scale', ({ scale }) => scale.set(1, 2, -1)],
    ['three negative scales', ({ scale }) => scale.set(-1, -2, -1)],
    ['a mirrored parent', (_, { scale }) => scale.set(2, -2, 2)],
    ['a mirrored parent and itself', (door, { scale }) => scale.set(-2, 2, 2) && door.scale.set(1, 1, -1)],
    ['a matrix set by hand', (door) => Object.assign(door, { matrixAutoUpdate: false }).matrix.makeScale(2, 3, 4)],
  ])('with %s', async (_, prepare) => {
    const [door, parent] = [cube(), new Group()];
    parent.add(door).rotateX(0.4).position.set(1, 2, 3);
    door
      .rotateY(Math.PI / 2)
      .rotateZ(0.3)
      .position.set(4, 0, 1);
    prepare(door, parent);
    const world = await create_world({ up: 'y' });
    const motion = { type: 'velocity', angular: [0, 1, 0] } as const;
    const body = world.add_body({ ...collider_from_object(world, door), motion });
    const corner = () => door.localToWorld(new Vector3(0.5, 0.5, 0.5));
    const center = body.get_position(new Vector3());
    const start = corner().sub(center);
    const poses = create_pose_sync();
    poses.bind(door, body);
    for (let tick = 0; tick < 30; tick++) world.step();
    poses.update(1);
    const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 0.5);
    expectNear(corner(), start.applyQuaternion(turn).add(center).toArray(), 3);
  });
});

describe('a world view', () => {
  const shape = { type: 'sphere', radius: 1 } as const;

  test('places an object that has a pivot, or updates its own matrix', async () => {
    const world = await create_world();
    world.add_body({ shape, position: [1, 2, 3], rotation: [0, 0, 1, 0] });
    const model = Object.assign(cube(), { pivot: new Vector3(1, 0, 0), matrixAutoUpdate: false });
    create_world_view(world, { make_body: () => model }).update(1);
    expectNear(model.getWorldPosition(new Vector3()), [1, 2, 3]);
  });

  test('draws the rest while make_body throws, and asks again', async () => {
    const world = await create_world();
    const gone = world.add_body({ shape });
    let faulty: unknown;
    const view = create_world_view(world, {
      make_body({ body, geometry }) {
        if (body === faulty) throw new Error('no model');
        return new Mesh(geometry);
      },
    });
    const drawn = () => view.object.children.map(({ position }) => position.x);
    view.update(1);
    gone.remove();
    faulty = world.add_body({ shape, position: [1, 0, 0] });
    world.add_body({ shape, position: [2, 0, 0] });
    expect(() => view.update(1)).toThrow('no model');
    expect(drawn()).toEqual([2]);
    faulty = undefined;
    view.update(1);
    expect(drawn()).toEqual([2, 1]);
  });
});
