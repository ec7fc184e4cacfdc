// Jolt's heap is fixed, and its release builds check few indices.

import { connect_jolt } from 'surefoot/jolt';
import { describe, expect, onTestFinished, test } from 'vitest';
import { coreBytes, liveHeapBytes } from '../../bench/memory.js';
import { cornersOfHull, cornersOfSurface } from '../../src/jolt/corners.js';
import { Physics } from '../../src/jolt/physics.js';
import { expectRefusal } from '../api/refusals.js';
import { Random } from '../support/random.js';
import { freeMemory, type Jolt, jolt, joltPoseOf, type Lab, MOVING_LAYER, openLab } from './lab.js';

const MIB = 2 ** 20;
const HOLE = jolt.HeightFieldShapeConstantValues.prototype.cNoCollisionValue;

function heightField(lab: Lab, side: number, heightAt: (x: number, z: number) => number): Jolt.Shape {
  const settings = new jolt.HeightFieldShapeSettings();
  settings.mSampleCount = side;
  settings.mHeightSamples.resize(side * side);
  const start = jolt.getPointer(settings.mHeightSamples.data()) / 4;
  for (let at = 0; at < side * side; at++) jolt.HEAPF32[start + at] = heightAt(at % side, Math.floor(at / side));
  return lab.build(settings);
}

function mesh(lab: Lab, count: number): Jolt.Shape {
  const random = new Random(3);
  const triangles = lab.own(new jolt.TriangleList());
  triangles.resize(count);
  for (let index = 0; index < count; index++) {
    const center = random.vector(50);
    for (const corner of [0, 1, 2]) {
      const [x, y, z] = random.vector(1).map((part, axis) => part + center[axis]);
      Object.assign(triangles.at(index).get_mV(corner), { x, y, z });
    }
  }
  return lab.build(new jolt.MeshShapeSettings(triangles));
}

/** As the rest of a large game would, so that a small shape or snapshot shows what a large one does. */
function fillHeapBut(bytes: number): void {
  const blocks: Jolt.ArrayFloat[] = [];
  while (freeMemory() > bytes + MIB / 4) {
    const block = new jolt.ArrayFloat();
    block.reserve(MIB / 16);
    blocks.push(block);
  }
  onTestFinished(() => {
    for (const block of blocks) jolt.destroy(block);
  });
}

describe('a surface whose triangles would not fit in the heap', () => {
  test('is mirrored if it is a height field', async () => {
    const lab = await openLab({ up: 'y' });
    lab.add(heightField(lab, 256, (x, z) => (x + 2 * z) / 100));
    fillHeapBut(4 * MIB);
    lab.connect();
    lab.run(1);
    for (const [x, z] of [
      [0.5, 0.25],
      [254.5, 254.25],
    ])
      expect(lab.world.raycast([x, 20, z], [0, -1, 0])?.distance).toBeCloseTo(20 - (x + 2 * z) / 100, 3);
  });

  test('is mirrored if it is a mesh in a compound', async () => {
    const lab = await openLab();
    const settings = new jolt.MutableCompoundShapeSettings();
    settings.AddShapeShape(lab.vector([1, 2, 3]), lab.rotation([0, 0, 0, 1]), mesh(lab, 30_000), 0);
    lab.add(lab.build(settings));
    fillHeapBut(MIB);
    lab.connect();
    const fractions = Array.from({ length: 30 }, (_, x) => {
      const expected = lab.castRay([x, 0, 60], [0, 0, -120])?.fraction;
      const distance = lab.world.raycast([x, 0, 60], [0, 0, -1])?.distance;
      expect((distance ?? 120) / 120).toBeCloseTo(expected ?? 1, 4);
      return expected;
    });
    expect(fractions.filter(Boolean).length).toBeGreaterThan(5);
  });

  test("is refused if it is over the world's own limit, and Jolt goes on", async () => {
    const lab = await openLab({ up: 'y' });
    const terrain = lab.add(heightField(lab, 1456, () => 0));
    const free = freeMemory();
    expectRefusal(() => lab.connect(), 'limit_exceeded', 'limit of 4200000 triangles');
    expect(freeMemory()).toBe(free);
    lab.connect({ filter: (body) => body !== terrain });
    lab.run(1);
  });
});

// A world's hash covers the order of a mesh's triangles.
test.each([
  [1, 1, 1],
  [2, 0.5, 3],
  [-1, 1, 1],
])("triangles come bit for bit as Jolt's own listing gives them, at scale %d %d %d", async (x, y, z) => {
  const lab = await openLab();
  const physics = new Physics(jolt, lab.runtime);
  const random = new Random(5);
  for (const shape of [mesh(lab, 200), heightField(lab, 21, () => (random.next() < 0.05 ? HOLE : random.next()))]) {
    const expected = cornersOfHull(physics, shape, { x, y, z });
    expect(expected.length).toBeGreaterThanOrEqual(9 * 200);
    expect(cornersOfSurface(physics, shape, { x, y, z })).toEqual(expected);
  }
  physics.dispose();
});

test('terrain that is dug with SetHeights alone is followed, inside another shape too', async () => {
  const lab = await openLab({ up: 'y' });
  const field = heightField(lab, 8, (x) => (x === 7 ? 0 : 2));
  lab.add(new jolt.ScaledShape(field, lab.vector([2, 1, 2])));
  lab.connect();
  const heights = lab.own(new jolt.ArrayFloat());
  for (let sample = 0; sample < 16; sample++) heights.push_back(1);
  jolt
    .castObject(field, jolt.HeightFieldShape)
    .SetHeights(0, 0, 4, 4, heights.data(), 4, lab.runtime.GetTempAllocator());
  lab.run(1);
  expect(lab.world.raycast([3, 5, 3.5], [0, -1, 0])?.distance).toBeCloseTo(4, 1);
});

test('terrain that is dug on every tick takes no more memory as the game goes on', async () => {
  const lab = await openLab({ up: 'y' });
  const field = heightField(lab, 32, (x) => (x === 31 ? 0 : 2));
  lab.add(field);
  lab.connect();
  const terrain = jolt.castObject(field, jolt.HeightFieldShape);
  const heights = lab.own(new jolt.ArrayFloat());
  const random = new Random(1);
  const shapes = new Set<string>();
  const dig = async (ticks: number) => {
    for (let left = ticks; left > 0; left--) {
      heights.clear();
      for (let sample = 0; sample < 16; sample++) heights.push_back(random.between(0.5, 1.5));
      terrain.SetHeights(0, 0, 4, 4, heights.data(), 4, lab.runtime.GetTempAllocator());
      lab.run(1);
      shapes.add(JSON.stringify([1.3, 2.6].map((x) => lab.world.raycast([x, 5, x], [0, -1, 0])?.distance)));
    }
    return { core: coreBytes(lab.world), live: (await liveHeapBytes()) + process.memoryUsage().arrayBuffers };
  };
  const early = await dig(300);
  // Each shape has a thousand samples, so keeping these would take over 4 MiB.
  const late = await dig(600);
  expect(shapes.size).toBeGreaterThan(850);
  expect(late.core).toBe(early.core);
  expect(late.live - early.live).toBeLessThan(MIB);
});

test('more snapshots than the heap has room for all restore', async () => {
  const lab = await openLab();
  lab.deck(50);
  const shape = lab.box([0.4, 0.4, 0.4]);
  const crates = Array.from({ length: 100 }, (_, index) =>
    lab.add(shape, { position: [index % 10, Math.floor(index / 10), 0.4 + index / 20], motion: 'dynamic' }),
  );
  const { save, restore } = lab.connect();
  fillHeapBut(MIB);
  const observe = () => [lab.world.hash(), crates.map(joltPoseOf)];
  const history = Array.from({ length: 150 }, () => {
    const snapshot = save();
    lab.run(1);
    return { snapshot, next: observe() };
  });
  // Writing over one works wherever it is kept.
  save(history[1].snapshot);
  lab.run(1);
  history[1].next = observe();
  for (const index of [40, 0, 149, 1, 70]) {
    restore(history[index].snapshot);
    lab.run(1);
    expect(observe()).toEqual(history[index].next);
  }
});

describe('proxy_layer', () => {
  test.each([2, 1000, 1e9])('%d is refused by tables of two layers', async (proxy_layer) => {
    const lab = await openLab();
    const player = lab.world.add_character();
    const free = freeMemory();
    expectRefusal(() => lab.connect({ proxy_layer }), 'out_of_range', 'object layers 0 to 1');
    expect(freeMemory()).toBe(free);
    expect(lab.connect({ proxy_layer: MOVING_LAYER }).get_proxy(player)?.GetObjectLayer()).toBe(MOVING_LAYER);
  });

  async function connectWith(fill: (settings: Jolt.JoltSettings) => void, proxy_layer: number) {
    const lab = await openLab();
    const settings = lab.own(new jolt.JoltSettings());
    fill(settings);
    const runtime = lab.own(new jolt.JoltInterface(settings));
    const player = lab.world.add_character();
    return () => connect_jolt(lab.world, jolt, runtime, { proxy_layer }).get_proxy(player)?.GetObjectLayer();
  }

  test("is held to the broad phase's table when that is the smaller", async () => {
    const connect = await connectWith((settings) => {
      const [pairs, trees] = [new jolt.ObjectLayerPairFilterTable(5), new jolt.BroadPhaseLayerInterfaceTable(3, 1)];
      settings.mObjectLayerPairFilter = pairs;
      settings.mBroadPhaseLayerInterface = trees;
      settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 1, pairs, 3);
    }, 3);
    expectRefusal(connect, 'out_of_range', 'object layers 0 to 2');
  });

  test('can be any group and mask', async () => {
    const layer = jolt.ObjectLayerPairFilterMask.prototype.sGetObjectLayer(4, 3);
    const connect = await connectWith((settings) => {
      const trees = new jolt.BroadPhaseLayerInterfaceMask(1);
      settings.mObjectLayerPairFilter = new jolt.ObjectLayerPairFilterMask();
      settings.mBroadPhaseLayerInterface = trees;
      settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterMask(trees);
    }, layer);
    expect(connect()).toBe(layer);
  });
});
