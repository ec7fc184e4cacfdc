import { create_world } from 'surefoot';
import { type ColliderOptions, collider_from_object } from 'surefoot/three';
import {
  Bone,
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PlaneGeometry,
  Raycaster,
  Skeleton,
  SkinnedMesh,
  SphereGeometry,
  TorusGeometry,
  Uint16BufferAttribute,
  Vector3,
} from 'three';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../api/refusals.js';
import { expectNear } from './support.js';

const meshOf = (geometry: BufferGeometry): Mesh => new Mesh(geometry, new MeshBasicMaterial({ side: DoubleSide }));

function posed<Kind extends Object3D>(object: Kind, scale = [1, 1, 1]): Kind {
  object.position.set(1, 2, -0.5);
  object.rotation.set(0.3, 0.9, -0.4);
  object.scale.fromArray(scale);
  return object;
}

/** three.js's own ray casts at what it draws are the reference. Returns the collider's shape. */
async function expectSameSurface(object: Object3D, up: 'y' | 'z', slack: number, options?: ColliderOptions) {
  const world = await create_world({ up });
  const collider = collider_from_object(world, object, options);
  world.add_body(collider);
  const target = new Vector3();
  let hits = 0;
  object.traverse((part) => {
    for (let index = 0; index < 40; index++) {
      const direction = new Vector3().setFromSphericalCoords(1, 0.1 + index * 0.073, index * 2.4);
      const origin = part.getWorldPosition(target).clone().addScaledVector(direction, -20);
      const [expected] = new Raycaster(origin, direction).intersectObject(object);
      const actual = world.raycast(origin, direction);
      expect(actual === undefined).toBe(expected === undefined);
      if (actual) expect(Math.abs(actual.distance - expected.distance)).toBeLessThan(slack);
      hits += Number(actual !== undefined);
    }
  });
  expect(hits).toBeGreaterThan(5);
  return collider.shape;
}

describe.each(['y', 'z'] as const)('with %s up', (up) => {
  test.each([
    ['box', new BoxGeometry(1, 2, 3), [2, 0.5, 1]],
    ['box', new BoxGeometry(1, 2, 3), [-2, 1, 1]],
    ['sphere', new SphereGeometry(1, 96, 48), [2, 2, 2]],
    ['capsule', new CapsuleGeometry(0.5, 2, 24, 96), [2, 2, 2]],
    ['cylinder', new CylinderGeometry(1, 1, 2, 96), [2, 0.5, 2]],
  ])('a %s stays a true solid', async (type, geometry, scale) => {
    const shape = await expectSameSurface(posed(meshOf(geometry), scale), up, 0.005);
    expect(shape.type === 'compound' ? shape.children[0].shape.type : shape.type).toBe(type);
  });

  test('a group gives solids and triangles, wherever its parents put it', async () => {
    const [box, torus] = [posed(meshOf(new BoxGeometry())), meshOf(new TorusGeometry(2, 0.7).toNonIndexed())];
    const group = posed(new Group().add(box, torus), [2, 2, 2]);
    posed(new Group().add(group));
    const shape = await expectSameSurface(group, up, 1e-4);
    expect(shape).toMatchObject({ children: [{ shape: { type: 'box' } }, { shape: { type: 'mesh' } }] });
  });
});

test.each<[string, () => Object3D]>([
  ['a box whose vertices were moved', () => meshOf(new BoxGeometry().translate(0, 0.3, 0))],
  ['a squashed sphere', () => posed(meshOf(new SphereGeometry()), [1, 2, 1])],
  ['half a sphere', () => meshOf(new SphereGeometry(1, 32, 16, 0, Math.PI).translate(0, 0, -0.2))],
  ['a spindle', () => meshOf(new SphereGeometry(1, 32, 2))],
  ['a cone', () => meshOf(new ConeGeometry())],
  ['a tube', () => meshOf(new CylinderGeometry(1, 1, 1, 32, 1, true))],
  ['a prism', () => meshOf(new CylinderGeometry(1, 1, 1, 6))],
  ['a sheared box', () => posed(new Group().add(posed(meshOf(new BoxGeometry()))), [1, 3, 1])],
  [
    'a box that is drawn in part',
    () => meshOf(Object.assign(new BoxGeometry(), { drawRange: { start: 6, count: 12 } })),
  ],
])('%s becomes triangles', async (_, make) => {
  expect((await expectSameSurface(make(), 'y', 1e-4)).type).toBe('mesh');
});

test.each(['auto', 'mesh'] as const)('instances count, with fit %s', async (fit) => {
  const instances = new InstancedMesh(new BoxGeometry(), new MeshBasicMaterial(), 2);
  instances.setMatrixAt(1, new Matrix4().makeRotationY(0.5).setPosition(1.2, 0, 0));
  const shape = await expectSameSurface(posed(instances), 'y', 1e-4, { fit });
  expect(shape.type).toBe(fit === 'auto' ? 'compound' : 'mesh');
});

test.each(['auto', 'box'] as const)('an instance with a scale of zero is left out, with fit %s', async (fit) => {
  const instances = new InstancedMesh(new BoxGeometry(), new MeshBasicMaterial(), 2);
  instances.setMatrixAt(1, new Matrix4().makeScale(0, 0, 0).setPosition(9, 9, 9));
  const { shape } = collider_from_object(await create_world(), instances, { fit });
  expect(shape).toEqual({ type: 'box', half_extents: [0.5, 0.5, 0.5] });
});

test('a skinned and morphed mesh gives its present pose, before it has ever been drawn', async () => {
  const geometry = new BoxGeometry();
  const { count } = geometry.attributes.position;
  const weights = Array.from({ length: count }, () => [1, 0, 0, 0]).flat();
  geometry.setAttribute('skinIndex', new Uint16BufferAttribute(4 * count, 4));
  geometry.setAttribute('skinWeight', new Float32BufferAttribute(weights, 4));
  geometry.morphAttributes.position = [new BoxGeometry(1, 1, 5).attributes.position];
  const [mesh, bone] = [new SkinnedMesh(geometry), new Bone()];
  mesh.add(bone).bind(new Skeleton([bone]));
  mesh.morphTargetInfluences = [0.5];
  mesh.position.x = 5;
  bone.position.y = 2;
  const world = await create_world();
  world.add_body(collider_from_object(world, mesh));
  expect(world.raycast([5.1, 2.2, 9], [0, 0, -1])?.distance).toBeCloseTo(7.5, 4);
});

test('a hull closes a hole, and takes a model with more vertices than a hull may have', async () => {
  const world = await create_world({ up: 'y' });
  world.add_body(collider_from_object(world, meshOf(new TorusGeometry(2, 0.5, 24, 128)), { fit: 'hull' }));
  expect(world.raycast([0, 0, 9], [0, 0, -1])?.distance).toBeCloseTo(8.5, 4);
});

test('a box goes around all, even what is flat', async () => {
  const world = await create_world({ up: 'y' });
  const floor = meshOf(new PlaneGeometry(4, 4).rotateX(-Math.PI / 2).translate(5, 1, 0));
  world.add_body(collider_from_object(world, floor, { fit: 'box' }));
  expect(world.overlap({ type: 'sphere', radius: 0.1 }, [6.9, 1, 1.9]).bodies).toEqual([1]);
  expect(world.overlap({ type: 'sphere', radius: 0.1 }, [2.8, 1, 0]).bodies).toEqual([]);
});

test('a filter leaves meshes out, and invisible ones count', async () => {
  const world = await create_world({ up: 'y' });
  const proxy = Object.assign(meshOf(new BoxGeometry(2, 4, 6)), { visible: false, name: 'proxy' });
  const model = new Group().add(proxy, meshOf(new TorusGeometry()));
  model.position.set(1, 2, 3);
  const collider = collider_from_object(world, model, { filter: ({ name }) => name === 'proxy' });
  expect(collider.shape).toEqual({ type: 'box', half_extents: [1, 2, 3] });
  expectNear(collider.position, [1, 2, 3]);
});

test('what makes no collider is refused by name', async () => {
  const world = await create_world();
  const make = (object: unknown, options?: unknown) => () =>
    collider_from_object(world, object as never, options as never);
  const broken = Object.assign(meshOf(new PlaneGeometry()), { name: 'floor' });
  broken.geometry.attributes.position.setX(2, Number.NaN);
  const box = meshOf(new BoxGeometry());
  expectRefusal(make(broken), 'not_finite', "Vertex 2 of Mesh 'floor'");
  expectRefusal(make(new Group()), 'bad_shape', 'no mesh with triangles in or below an unnamed Group');
  expectRefusal(make(box, { filter: () => false }), 'bad_shape', 'passes the filter');
  expectRefusal(make(posed(meshOf(new BoxGeometry()), [1, 0, 1])), 'bad_shape', 'scale of zero');
  expectRefusal(make(meshOf(new PlaneGeometry(1, 1, 3, 3)), { fit: 'hull' }), 'bad_shape', 'flat');
  expectRefusal(make(meshOf(new SphereGeometry(1, 64, 40)), { fit: 'hull' }), 'limit_exceeded', '2498 corners');
  expectRefusal(make(box.geometry), 'wrong_type', 'Object3D');
  expectRefusal(make(box, { fit: 'hul' }), 'invalid_value', "Did you mean 'hull'");
  expectRefusal(make(box, { filtre: 1 }), 'unknown_option', "Did you mean 'filter'");
  expectRefusal(make(box, { filter: 1 }), 'wrong_type', 'filter');
  expectRefusal(() => collider_from_object(box as never, box), 'wrong_type', 'world');
});
