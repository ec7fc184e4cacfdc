import fc from 'fast-check';
import type { Body } from 'surefoot';
import { load_level } from 'surefoot/level';
import { create_pose_sync } from 'surefoot/three';
import { AnimationMixer, type Object3D, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { sized } from '../tiers/size.js';
import { about, FLOOR, heightAt, listOf, loadScene, makeGltf, type NodeSpec, noted, stepTo } from './scenes.js';
import { expectNear, refusal } from './support.js';

const UP = [0, 1, 0];
const rising = (heights: number[], more: object = {}) => ({
  path: 'translation',
  times: heights.map((_, at) => at),
  values: heights.map((height) => [5, height, 0]),
  ...more,
});
const lift = (keys: NodeSpec['keys'], more: object = {}): NodeSpec => ({ name: 'Lift', mesh: 'cube', keys, ...more });

/** The furthest that a corner of any cube is from where three.js draws it, in metres, over a lap and a half. */
async function worstGap(roots: NodeSpec[], spoil = 0): Promise<number> {
  const { glb } = makeGltf(roots);
  const level = await load_level(glb, { world: { up: 'y' } });
  const [played, followed] = [
    await new GLTFLoader().parseAsync(glb.buffer, ''),
    await new GLTFLoader().parseAsync(glb.buffer, ''),
  ];
  const mixer = new AnimationMixer(played.scene);
  for (const clip of played.animations) mixer.clipAction(clip).play();
  const sync = create_pose_sync();
  const pairs: Object3D[][] = [];
  for (const { id, node } of level.bodies) {
    if (node === undefined) continue;
    pairs.push(await Promise.all([played, followed].map(({ parser }) => parser.getDependency('node', node))));
    sync.bind(pairs[pairs.length - 1][1], level.world.get_body(id) as Body);
  }
  expect(pairs.length).toBeGreaterThan(0);
  let worst = 0;
  for (let tick = 0; tick <= 180; tick += 7) {
    stepTo(level, tick);
    // Just after the tick, since a key's time is a 32-bit float.
    mixer.setTime((tick + spoil) / 60 + 1e-7);
    sync.update(1);
    for (const pair of pairs)
      for (const corner of [new Vector3(0.5, 0.5, 0.5), new Vector3(-0.5, 0.5, -0.5)]) {
        const [wanted, drawn] = pair.map((object) => object.localToWorld(corner.clone()));
        worst = Math.max(worst, wanted.distanceTo(drawn));
      }
  }
  level.world.dispose();
  return worst;
}

describe('a body follows its animation as three.js plays it', () => {
  const part = fc.integer({ min: -20, max: 20 }).map((tenths) => tenths / 10);
  const vector = fc.tuple(part, part, part);
  const turn = fc.tuple(part, part, part).map(([x, y, angle]) => about([x, y, 1], angle / 2));
  const middle = fc.integer({ min: 30, max: 170 }).map((hundredths) => hundredths / 100);
  /** Out and back in two seconds. */
  const track = (path: string, value: fc.Arbitrary<number[]>, kinds: string[]) =>
    fc.tuple(fc.constantFrom(...kinds), middle, value, value, value).map(([interpolation, time, from, to, slope]) => {
      const tangent = slope.map((each) => each / 4);
      const values = [from, to, from].flatMap((key) =>
        interpolation === 'CUBICSPLINE' ? [tangent, key, tangent] : [key],
      );
      return { path, times: [0, time, 2], values, interpolation };
    });
  const keys = fc.tuple(
    track('translation', vector, ['LINEAR', 'CUBICSPLINE']),
    track('rotation', turn, ['LINEAR', 'CUBICSPLINE']),
  );
  const scale = fc
    .tuple(fc.constantFrom(0.5, 1, 1.5), fc.constantFrom(1, 1, -1))
    .map(([size, sign]) => [size, sign * size, size]);
  const link = fc.record({ keys: fc.option(keys, { nil: undefined }), translation: vector, rotation: turn, scale });

  test('under parents that are animated, turned, scaled and mirrored', async () => {
    const property = fc.asyncProperty(fc.array(link, { maxLength: 2 }), keys, async (links, own) => {
      const leaf: NodeSpec = { mesh: 'cube', keys: own, scale: [1, 0.2, -2], extras: { surefoot: 1 } };
      const root = links.reduce<NodeSpec>((child, fields) => ({ ...fields, children: [child] }), leaf);
      // Half a millimetre for each of three bodies, and what their turns add at arm's length.
      expect(await worstGap([root])).toBeLessThan(0.003);
    });
    await fc.assert(property, { seed: 5, numRuns: sized(6, 200) });
  });

  test('and a tick out of step is seen', async () => {
    expect(await worstGap([lift([rising([0, 3, 0])])])).toBeLessThan(1e-5);
    expect(await worstGap([lift([rising([0, 3, 0])])], 1)).toBeGreaterThan(0.04);
  });
});

test('a STEP lands in the tick of its key, and flings nobody', async () => {
  const level = await loadScene([FLOOR, lift([rising([0, 3, 0], { interpolation: 'STEP', times: [0, 0.51, 1] })])]);
  const heights = [30, 31, 59, 60, 90, 91].map((tick) => stepTo(level, tick) && heightAt(level, 5, 0));
  expect(heights).toEqual([0.5, 3.5, 3.5, 0.5, 0.5, 3.5]);
  expect(level.get_body('Lift').get_settings().transfer).toMatchObject({ upward: 0 });
  expect(level.notes).toEqual([]);
});

test('a STEP that turns faster than a body may takes a few ticks, and the lap keeps its length', async () => {
  const values = [0, Math.PI / 2, 0].map((angle) => about(UP, angle));
  const level = await loadScene([FLOOR, lift([{ path: 'rotation', times: [0, 1, 2], values, interpolation: 'STEP' }])]);
  const angles = [59, 63, 115, 120, 179, 183].map(
    (tick) => stepTo(level, tick) && level.get_body('Lift').get_rotation(new Quaternion()).angleTo(new Quaternion()),
  );
  expectNear(
    angles,
    [0, 1, 1, 0, 0, 1].map((turns) => (turns * Math.PI) / 2),
    4,
  );
  expect(level.notes).toEqual([noted('31 rad/s', "'Lift'")]);
});

describe('a turntable', () => {
  const spinning = (frames: number, step = 1): NodeSpec['keys'] => {
    const times = Array.from({ length: frames / step + 1 }, (_, at) => (at * step) / 24);
    return [{ path: 'rotation', times, values: times.map((time) => about(UP, (time * Math.PI) / 2)) }];
  };

  test.each([
    ['baked for each frame', spinning(96)],
    ['without its last frame', spinning(95)],
    ['with keys a third of a turn apart', spinning(96, 32)],
  ])('%s needs few points, and carries a rider round and round', async (_, keys) => {
    const level = await loadScene([lift(keys, { scale: [8, 1, 8] })]);
    const rider = level.world.add_character({ position: [3, 1.7, 0] });
    expect((level.bodies[0].options.motion as { points: [] }).points.length).toBeLessThan(6);
    stepTo(level, 540);
    expectNear(listOf(rider.get_position()), [0, 1.7, -3], 3);
    expect(level.notes).toEqual([]);
  });
});

test.each([
  [undefined, [1.5, 2.5, 1.5, 0.5]],
  ['once', [1.5, 2.5, 2.5, 2.5]],
  ['loop', [1.5, 0.5, 1.5, 0.5]],
])('an animation that ends elsewhere, with the repeat %s', async (repeat, heights) => {
  const level = await loadScene([
    FLOOR,
    lift([rising([0, 2])], { extras: repeat && { 'surefoot.animation.repeat': repeat } }),
  ]);
  expect([30, 60, 90, 120].map((tick) => stepTo(level, tick) && heightAt(level, 5, 0))).toEqual(heights);
  expect(level.notes).toEqual(repeat ? [] : [noted('run back', "'Lift'")]);
});

test('an animated lift waits, and runs once', async () => {
  const level = await loadScene([FLOOR, lift([rising([0, 2])], { extras: { 'surefoot.lift.start': 'manual' } })]);
  stepTo(level, 30);
  level.get_body('Lift').start();
  expect(stepTo(level, 200)).toEqual(['lift_started', 'lift_arrived']);
  expect(heightAt(level, 5, 0)).toBe(2.5);
});

test('a hold between eased moves is exactly still', async () => {
  const values = [0, 2, 2, 0].flatMap((height) => [
    [0, 0, 0],
    [5, height, 0],
    [0, 0, 0],
  ]);
  const level = await loadScene([
    FLOOR,
    lift([{ path: 'translation', times: [0, 1, 2, 3], values, interpolation: 'CUBICSPLINE' }]),
  ]);
  for (const tick of [60, 61, 119, 120]) expect(stepTo(level, tick) && level.get_body('Lift').get_position().y).toBe(2);
});

test('a channel lasts as long as its animation, whose other channels may be for a camera', async () => {
  const camera = { keys: [rising([0, 1, 2, 3, 4], { animation: 'Scene' })] };
  const level = await loadScene([FLOOR, lift([rising([0, 2, 0], { animation: 'Scene' })]), camera]);
  expect([60, 180, 300].map((tick) => stepTo(level, tick) && heightAt(level, 5, 0))).toEqual([2.5, 0.5, 2.5]);
  expect(level.bodies.map(({ name }) => name)).toEqual(['mesh', 'Lift']);
});

test('the first animation plays, unless a property names another or gives a motion', async () => {
  const keys = [rising([0, 2, 0], { animation: 'Low' }), rising([0, 6, 0], { animation: 'High' })];
  const peak = async (extras?: object) => {
    const level = await loadScene([FLOOR, lift(keys, { extras, translation: [5, 1, 0] })]);
    stepTo(level, 60);
    return [heightAt(level, 5, 0), ...level.notes];
  };
  expect(await peak()).toEqual([2.5, noted('Only the first', "'Lift'")]);
  expect(await peak({ 'surefoot.animation': 'High' })).toEqual([6.5]);
  expect(await peak({ 'surefoot.motion': 'static' })).toEqual([1.5]);
  expect((await refusal(peak({ 'surefoot.animation': 'Hihg' }))).message).toContain("It has 'Low', 'High'");
});

test('animations that move nothing solid leave a bare mesh as it is', async () => {
  const still = {
    ...FLOOR,
    keys: [
      {
        path: 'translation',
        times: [0, 1],
        values: [
          [0, -0.5, 0],
          [0, -0.5, 0],
        ],
      },
    ],
  };
  const hero = {
    name: 'Hero',
    mesh: 'cube',
    skin: 0,
    children: [{ name: 'Bone', keys: [rising([0, 1])] }],
  } as NodeSpec;
  const level = await loadScene([still, hero, { name: 'Camera', keys: [rising([0, 9])] }]);
  expect(level).toMatchObject({ is_bare_mesh: true, notes: ["a.glb: Skinned meshes are passed over: 'Hero'."] });
  expect(level.world.hash()).toBe((await loadScene([FLOOR])).world.hash());
});

test('what a body cannot do is noted', async () => {
  const growing = {
    path: 'scale',
    times: [0, 1],
    values: [
      [1, 1, 1],
      [2, 2, 2],
    ],
  };
  const turning = { path: 'rotation', times: [0, 1, 2], values: [0, 1, 0].map((angle) => about(UP, angle)) };
  const squashed = { scale: [3, 1, 1], children: [lift([turning])] };
  const { notes } = await loadScene([FLOOR, { name: 'Balloon', mesh: 'cube', keys: [growing] }, squashed]);
  expect(notes).toEqual([noted('scale and of morph', "'Balloon'"), noted('scaled unevenly', "'Lift'")]);
});

test('a channel for a property that glTF does not have is noted', async () => {
  const { notes } = await loadScene([FLOOR, lift([rising([0, 1, 0], { path: 'Translation' })])]);
  expect(notes).toEqual([noted('unknown properties', "'Translation' of 'Lift'")]);
});

test('a chain deeper than bodies may nest moves as far as it can', async () => {
  let chain: NodeSpec | undefined;
  for (let link = 19; link >= 0; link--)
    chain = lift([rising([0, 0.1, 0])], { name: `Link${link}`, children: chain && [chain] });
  const { bodies, notes } = await loadScene([chain as NodeSpec]);
  expect(bodies.length).toBe(16);
  expect(notes).toContainEqual(noted('inside 16 others', "'Link16'"));
});

test.each([
  ['Its times must rise', rising([0, 1, 0], { times: [0, 2, 1] })],
  ['2 times, and 3 values', rising([0, 1, 0], { times: [0, 1] })],
  ['Key 1 has no valid value', rising([0, Number.NaN, 0])],
])('a damaged sampler is refused: %s', async (reason, keys) => {
  const error = await refusal(loadScene([lift([keys])]));
  expect(error).toMatchObject({ field: 'animations[0].samplers[0]', message: expect.stringContaining(reason) });
});
