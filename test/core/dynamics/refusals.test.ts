import type { Body, BodyOptions, World } from 'surefoot';
import { create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { blockShape } from '../../support/fixtures.js';
import { X, ZERO } from '../../support/vectors.js';
import { box, type Dynamic, prop, withFloor } from './rig.js';

interface Yard {
  world: World;
  ground: Body;
  crate: Body;
}

const mesh = blockShape('mesh', [1, 1, 1]);
const adding =
  (motion: Dynamic, rest: Partial<BodyOptions> = {}) =>
  (yard: Yard) =>
    yard.world.add_body(prop(box(0.5), ZERO, motion, rest));
const joining = (options: object) => (yard: Yard) =>
  yard.world.add_joint({ type: 'hinge', body: yard.crate, axis: X, ...options });

const REFUSALS: [code: string, words: string, call: (yard: Yard) => unknown][] = [
  ['unknown_option', "motion: { type: 'dynamic', mass }", adding({}, { mass: 5 } as never)],
  ['bad_shape', 'use a hull, or a compound of hulls', adding({}, { shape: mesh })],
  [
    'bad_shape',
    'a mesh or heightfield has none',
    adding({}, { shape: { type: 'compound', children: [{ shape: mesh }] } }),
  ],
  ['bad_shape', 'needs a shape with an inside', ({ crate }) => crate.configure({ shape: mesh })],
  ['out_of_range', 'leave out motion for a body that never moves', adding({ mass: 0 })],
  ['out_of_range', 'motion.mass must be from 0.01 to 100000 kg', adding({ mass: 1e6 })],
  ['out_of_range', 'give motion.mass', adding({}, { shape: blockShape('hull', [9, 9, 9]) })],
  ['out_of_range', 'give motion.mass', ({ crate }) => crate.configure({ shape: box(0.001) })],
  ['out_of_range', `would weigh ${500 * 10 ** 3} kg`, adding({}, { shape: box(5) })],
  ['out_of_range', 'would weigh 0.00097', adding({ density: 4 }, { shape: box(1 / 32) })],
  ['out_of_range', 'would weigh over 100000000 kg', adding({}, { shape: box(50) })],
  ['out_of_range', 'within 100 m', adding({ mass: 1 }, { shape: box(101, 1, 1) })],
  ['out_of_range', 'within 100 m', adding({}, { center_of_mass: [200, 0, 0] })],
  ['conflicting_options', 'a mass or a density, not both', adding({ mass: 1, density: 1 })],
  ['conflicting_options', 'give it a trigger as a child', adding({}, { trigger: true })],
  ['conflicting_options', 'add_joint ties it to a body', adding({}, { parent: 1 })],
  ['conflicting_options', "use 'stop'", adding({}, { crush: { response: 'yield' } })],
  ['conflicting_options', 'must be triggers or water', ({ ground, crate }) => ground.configure({ parent: crate })],
  ['invalid_value', 'motion.frame is 9, but there is no body', adding({ frame: 9 })],
  [
    'invalid_value',
    'must be another body',
    ({ crate }) => crate.configure({ motion: { type: 'dynamic', frame: crate } }),
  ],
  ['out_of_range', 'friction must be from 0 to 4', adding({}, { friction: -1 })],
  ['wrong_motion', "add_impulse needs a body with motion: { type: 'dynamic' }", ({ ground }) => ground.add_impulse(X)],
  ['not_finite', 'impulse.x', ({ crate }) => crate.add_impulse([Number.NaN, 0, 0])],
  ['wrong_motion', 'to fix one body to another, use parent', joining({ body: 1 })],
  ['wrong_motion', 'two different bodies', joining({ to: 2 })],
  ['missing_option', "needs the option 'axis'", joining({ axis: undefined })],
  ['invalid_value', "Did you mean 'hinge'?", joining({ type: 'hinges' })],
  ['unknown_option', "has no option 'axis'", joining({ type: 'ball' })],
  ['out_of_range', 'limits[1] must be from 1 to', joining({ limits: [1, 0] })],
  ['out_of_range', 'limits[0] must be from -3.14', joining({ limits: [-45, 45] })],
  ['missing_option', "motor needs the option 'max_force'", joining({ motor: { speed: 1 } })],
  ['out_of_range', 'An anchor is a point of the world', joining({ anchor: [5000, 0, 0] })],
  ['duplicate_id', 'already a joint with id 1', joining({ id: 1 })],
  ['missing_option', "'to' or 'to_anchor'", ({ world, crate }) => world.add_joint({ type: 'rope', body: crate })],
  ['unknown_option', "no option 'length'", ({ world }) => world.get_joints()[0].configure({ length: 1 })],
];

test.each(REFUSALS)('%s, saying "%s", changes nothing', async (code, words, call) => {
  const [world, ground] = await withFloor();
  const crate = world.add_body(prop(box(0.5), [0, 0, 0.5]));
  world.add_joint({ type: 'ball', body: crate });
  const before = world.serialize();
  expect(() => call({ world, ground, crate })).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(words) }),
  );
  expect(world.serialize()).toEqual(before);
});

test('a gravity that points the other way is refused', async () => {
  await expect(create_world({ gravity: -9.81 })).rejects.toThrow('gravity must be from 0 to 1000 m/s², not -9.81.');
});
