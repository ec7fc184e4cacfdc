import { create_world, load_world, rotation_about, type Shape } from 'surefoot';
import { create_debug_view, create_pose_sync, create_world_view } from 'surefoot/three';
import {
  Box3,
  Group,
  type LineBasicMaterial,
  type LineSegments,
  Mesh,
  Object3D,
  Quaternion,
  Raycaster,
  Vector3,
} from 'three';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../api/refusals.js';
import { expectNear } from './support.js';

const BOX: Shape = { type: 'box', half_extents: [1, 2, 3] };
const MESH: Shape = { type: 'mesh', vertices: [-3, -2, 1, 4, -1, -1, 0, 3, 0.5], indices: [0, 1, 2] };
const SHAPES: Shape[] = [
  BOX,
  MESH,
  { type: 'sphere', radius: 2 },
  { type: 'capsule', radius: 1, half_height: 2 },
  { type: 'cylinder', radius: 2, half_height: 1 },
  { type: 'hull', points: [-1, -1, -1, 3, -1, -1, -1, 2, -1, -1, -1, 4, 0, 0, 0] },
  { type: 'heightfield', columns: 3, spacing: [1, 2], heights: [0, 1, 0, 2, 0, 1, 0, 0, 3, 1, 2, 0], holes: [3] },
  {
    type: 'compound',
    children: [
      { shape: MESH, position: [0, 0, 4] },
      { shape: { type: 'compound', children: [{ shape: BOX }] }, rotation: rotation_about([1, 1, 0], 1) },
    ],
  },
];

async function turntable() {
  const world = await create_world({ up: 'y' });
  const deck = world.add_body({
    shape: { type: 'cylinder', radius: 8, half_height: 0.5 },
    position: [0, -0.5, 0],
    motion: { type: 'velocity', angular: [0, 2, 0] },
  });
  const rider = world.add_character({ position: [5, 1.2, 0] });
  for (let tick = 0; tick < 10; tick++) world.step();
  return { world, deck, rider };
}

describe('create_pose_sync', () => {
  test('objects get their render poses in the world, whatever their parents and the order of binding', async () => {
    const { deck, rider } = await turntable();
    const [deckObject, riderObject, scene] = [new Object3D(), new Object3D(), new Group()];
    scene.add(deckObject.add(riderObject)).position.set(3, 4, 5);
    scene.rotateX(1).scale.setScalar(2);
    riderObject.matrixAutoUpdate = false;
    const poses = create_pose_sync();
    poses.bind(riderObject, rider);
    poses.bind(deckObject, deck);
    poses.update(0.25);
    for (const [object, target] of [
      [deckObject, deck],
      [riderObject, rider],
    ] as const) {
      const pose = target.get_render_pose(0.25, { position: new Vector3(), rotation: new Quaternion() });
      expectNear(object.getWorldPosition(new Vector3()), pose.position.toArray());
      expect(object.getWorldQuaternion(new Quaternion()).angleTo(pose.rotation)).toBeLessThan(1e-3);
    }
  });

  test('an object waits while its target is gone, and stays once unbound', async () => {
    const { world, rider } = await turntable();
    const [object, poses, saved] = [new Object3D(), create_pose_sync(), world.save()];
    poses.bind(object, rider);
    rider.remove();
    poses.update(1);
    expectNear(object.position, [0, 0, 0]);
    world.restore(saved);
    poses.update(1);
    expect(object.position.y).toBeCloseTo(1.2);
    poses.unbind(object);
    rider.teleport([0, 9, 0]);
    poses.update(1);
    expect(object.position.y).toBeCloseTo(1.2);
  });

  test('bad calls are refused', async () => {
    const { rider } = await turntable();
    const poses = create_pose_sync();
    expectRefusal(() => poses.bind(rider as never, rider), 'wrong_type', 'Object3D');
    expectRefusal(() => poses.bind(new Object3D(), 1 as never), 'wrong_type', 'a Body or a Character');
    expectRefusal(() => poses.update(2), 'out_of_range', 'alpha');
  });
});

describe('create_world_view', () => {
  describe.each(['y', 'z'] as const)('with %s up', (up) => {
    test.each(SHAPES)('a $type of a loaded world is drawn where rays meet it', async (shape) => {
      const source = await create_world({ up });
      source.add_body({ shape, position: [1, 2, 3], rotation: rotation_about([1, 2, 3], 0.7) });
      const world = await load_world(source.serialize());
      const view = create_world_view(world);
      view.update(1);
      view.object.updateMatrixWorld();
      expect(view.object.up[up]).toBe(1);
      const middle = new Box3().setFromObject(view.object, true).getCenter(new Vector3());
      let hits = 0;
      for (let index = 0; index < 60; index++) {
        const direction = new Vector3().setFromSphericalCoords(1, 0.1 + index * 0.05, index * 2.4);
        const origin = new Vector3()
          .setFromSphericalCoords(0.6, index, index * 1.7)
          .add(middle)
          .addScaledVector(direction, -20);
        const [drawn] = new Raycaster(origin, direction).intersectObject(view.object);
        const solid = world.raycast(origin, direction);
        expect(drawn === undefined).toBe(solid === undefined);
        if (solid) expect(Math.abs(drawn.distance - solid.distance)).toBeLessThan(0.02);
        hits += Number(solid !== undefined);
      }
      expect(hits).toBeGreaterThan(10);
    });

    test('a character is drawn upright at its present height, with its soles in place', async () => {
      const world = await create_world({ up });
      const character = world.add_character({ radius: 0.5, half_height: 1, gravity: 0 });
      const view = create_world_view(world);
      const height = (): number => {
        view.update(0.25);
        const { min, max } = new Box3().setFromObject(view.object, true);
        expect(min[up]).toBeCloseTo(-1.5);
        return max[up] - min[up];
      };
      expect(height()).toBeCloseTo(3);
      character.set_crouch(true);
      world.step();
      expect(height()).toBeCloseTo(1.6);
    });
  });

  test('it follows additions, changes, removals and restores, and shares and frees geometry', async () => {
    const world = await create_world();
    const log: string[] = [];
    const view = create_world_view(world, {
      make_body({ body, geometry, is_static, is_trigger }) {
        log.push(`made ${body.id}${is_static ? '' : ' moving'}${is_trigger ? ' trigger' : ''}`);
        if (body.id === 1) geometry.addEventListener('dispose', () => log.push('freed'));
        return is_trigger ? undefined : new Mesh(geometry);
      },
    });
    const update = (): string[] => {
      view.update(1);
      return log.splice(0);
    };
    const [first, second] = [world.add_body({ shape: MESH }), world.add_body({ shape: MESH })];
    expect(update()).toEqual(['made 1', 'made 2']);
    expect(new Set(view.object.children.map((mesh) => (mesh as Mesh).geometry)).size).toBe(1);
    expect(update()).toEqual([]);
    const saved = world.save();
    first.remove();
    second.configure({ trigger: true, motion: { type: 'driven' } });
    expect(update()).toEqual(['made 2 moving trigger']);
    expect(view.object.children).toEqual([]);
    second.configure({ shape: BOX });
    expect(update()).toEqual(['made 2 moving trigger', 'freed']);
    world.restore(saved);
    expect(update()).toEqual(['made 1', 'made 2']);
    const scene = new Group().add(view.object);
    view.dispose();
    expect([log, scene.children]).toEqual([['freed'], []]);
  });

  test('bad calls are refused', async () => {
    const { world } = await turntable();
    expectRefusal(() => create_world_view({} as never), 'wrong_type', 'world');
    expectRefusal(() => create_world_view(world, { makeBody: 1 } as never), 'unknown_option', "'make_body'");
    expectRefusal(() => create_world_view(world, { make_body: () => 1 as never }).update(1), 'wrong_type', 'make_body');
    const view = create_world_view(world);
    world.dispose();
    expectRefusal(() => view.update(1), 'world_disposed', 'disposed');
  });
});

describe('create_debug_view', () => {
  function segmentsOf(object: Object3D): [Vector3, Vector3][] {
    const { attributes, drawRange } = (object as LineSegments).geometry;
    const point = (index: number): Vector3 => new Vector3().fromBufferAttribute(attributes.position, index);
    return Array.from({ length: drawRange.count / 2 }, (_, at) => [
      point(2 * at),
      point(2 * at + 1).sub(point(2 * at)),
    ]);
  }

  test('it draws shapes, contacts under the drawn capsule, and both velocities, and changes nothing', async () => {
    const { world, rider } = await turntable();
    rider.set_move(-1, 0);
    world.step();
    const [debug, hash] = [create_debug_view(world), world.hash()];
    debug.update(0.5);
    const { x, y, z } = rider.get_render_pose(0.5).position;
    expect(debug.shapes.children.map(({ type }) => type)).toEqual(['LineSegments', 'LineSegments']);
    const [[point, normal], ...others] = segmentsOf(debug.contacts);
    expect(others).toEqual([]);
    expectNear(point, [x, 0, z], 2);
    expectNear(normal, [0, 0.5, 0]);
    const [[start, inWorld], [, relative]] = segmentsOf(debug.velocities);
    expectNear(start, [x, y, z]);
    expectNear(inWorld, rider.get_velocity(new Vector3()).divideScalar(2).toArray());
    expectNear(relative, [-2, 0, 0]);
    expect(world.hash()).toBe(hash);
  });

  test('water and climbable bodies have colours of their own, and follow configure', async () => {
    const world = await create_world();
    const shape = { type: 'sphere', radius: 1 } as const;
    const [plain] = [{}, { water: {} }, { climbable: true }].map((options) => world.add_body({ shape, ...options }));
    const debug = create_debug_view(world);
    const colors = () => {
      debug.update(1);
      return new Set(debug.shapes.children.map((line) => (line as LineSegments).material)).size;
    };
    expect(colors()).toBe(3);
    plain.configure({ climbable: true });
    expect(colors()).toBe(2);
  });

  test('it draws a hit for a second, on the spot of the body that was hit', async () => {
    const world = await create_world({ up: 'y' });
    world.add_body({
      shape: { type: 'box', half_extents: [1, 5, 5] },
      position: [-2, 0, 0],
      motion: { type: 'velocity', linear: [3, 0, 0] },
    });
    world.add_character({ hit_speed: 1, gravity: 0 });
    const debug = create_debug_view(world);
    const drawn: [Vector3, Vector3][][] = [];
    while (world.tick < 90) {
      debug.add_events(world.step());
      debug.update(1);
      drawn.push(segmentsOf(debug.hits));
    }
    expect(drawn.flat()).toHaveLength(60);
    const [[point, normal]] = drawn[39];
    expectNear(point.setY(0), [-1 + 3 * (40 / 60), 0, 0], 1e-3);
    expectNear(normal, [3 / 2, 0, 0], 1e-3);
    expect(() => debug.add_events(undefined as never)).toThrow('events must be');
  });

  test('it draws where a prop bears, greys it once it sleeps, and draws a rope', async () => {
    const world = await create_world({ up: 'y' });
    world.add_body({ shape: { type: 'box', half_extents: [9, 1, 9] }, position: [0, -1, 0] });
    // Neither its centre of mass nor its principal axes are the body's own.
    const child = {
      shape: { type: 'box', half_extents: [0.5, 0.2, 0.3] },
      position: [0, 1, 0],
      rotation: [0, 0.6, 0, 0.8],
    } as const;
    const motion = { type: 'dynamic' } as const;
    const rotation = [0, -0.6, 0, 0.8];
    const crate = world.add_body({
      shape: { type: 'compound', children: [child] },
      position: [2, -0.8, 0],
      rotation,
      motion,
    });
    const body = world.add_body({ shape: { type: 'sphere', radius: 0.2 }, position: [-3, 2, 0], motion });
    world.add_joint({ type: 'rope', body, anchor: [-3, 2.2, 0], to_anchor: [-3, 5, 0] });
    const debug = create_debug_view(world);
    const colorAfter = (ticks: number) => {
      for (let tick = 0; tick < ticks; tick++) world.step();
      debug.update(1);
      return (debug.shapes.children[1] as LineSegments<never, LineBasicMaterial>).material.color.getHex();
    };
    expect([colorAfter(5), colorAfter(60), crate.is_asleep()]).toEqual([0x1c7ed6, 0x868e96, true]);
    const contacts = segmentsOf(debug.contacts).sort(([a], [b]) => 2 * (a.x - b.x) + a.z - b.z);
    const corners = [1.5, 2.5].flatMap((x) => [-0.3, 0.3].map((z) => [x, 0, z]));
    expect(contacts).toHaveLength(4);
    for (const [index, [point, normal]] of contacts.entries()) {
      expectNear(point, corners[index], 2);
      expectNear(normal, [0, 0.2, 0], 2);
    }
    const [[anchor, arm], [top, rope]] = segmentsOf(debug.joints);
    for (const [actual, y] of [
      [anchor, 2.2],
      [top, 5],
    ] as const)
      expectNear(actual, [-3, y, 0], 2);
    for (const [actual, y] of [
      [arm, -0.2],
      [rope, -2.8],
    ] as const)
      expectNear(actual, [0, y, 0], 2);
  });

  test('it has room for a crowd, and spends nothing on what is hidden', async () => {
    const world = await create_world();
    for (let index = 0; index < 100; index++) world.add_character({ position: [2 * index, 0, 0] });
    world.step();
    const debug = create_debug_view(world);
    debug.shapes.visible = false;
    debug.update(1);
    expect(debug.shapes.children).toEqual([]);
    expect(segmentsOf(debug.velocities).map(([start]) => start.x)).toEqual(
      Array.from({ length: 200 }, (_, at) => at - (at % 2)),
    );
  });
});
