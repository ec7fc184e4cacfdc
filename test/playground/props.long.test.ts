// The stations for props and joints do what their hints say.
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { bodyNamed } from '../../examples/playground/src/course/bodies.js';
import { STATIONS } from '../../examples/playground/src/course/stations.js';
import { FORWARD, visit } from './visit.js';

test('the pyramid stands until it is run into, and a new visit builds it again', async () => {
  const { mode, world, run, runUntil } = await visit('Props');
  const top = bodyNamed(world, 'crate 3-3');
  const drift = () => top.get_position(new Vector3()).distanceTo({ x: -12, y: 2.25, z: 42 });
  runUntil(() => top.is_asleep());
  expect(drift()).toBeLessThan(0.02);
  runUntil(() => top.get_position().y < 1.5, FORWARD);
  mode.goTo(STATIONS.findIndex(({ name }) => name === 'Props'));
  run(30);
  expect(drift()).toBeLessThan(0.02);
});

test('a prop that falls off the deck comes back', async () => {
  const { world, run } = await visit('Props');
  bodyNamed(world, 'barrel').teleport([0, -24.9, 70]);
  run(20);
  expect(bodyNamed(world, 'barrel').get_position().z).toBeCloseTo(45);
});

test('a walker tips the see-saw, and the motor follows the panel', async () => {
  const { world, player, run, runUntil, set, ground } = await visit('Joints');
  set('joints', { speed: -2 });
  runUntil(() => ground() === 'see-saw', FORWARD);
  runUntil(() => player.get_position().z < 42, FORWARD);
  run(90);
  expect([ground(), bodyNamed(world, 'see-saw').get_rotation().x < -0.05]).toEqual(['see-saw', true]);
  expect(bodyNamed(world, 'paddle').get_angular_velocity().y).toBeCloseTo(-2, 1);
});

test('the door lets a walker through to the ball, which swings on its rope', async () => {
  const { world, player, runUntil } = await visit('Joints');
  player.teleport([13.2, 1, 49]);
  const bob = bodyNamed(world, 'bob');
  runUntil(() => bob.get_position().y > 1.3, FORWARD);
  expect(bob.get_position(new Vector3()).distanceTo({ x: 13, y: 5, z: 40 })).toBeLessThan(3.91);
});

test('the sled is pushed along its rail, and its spring brings it back', async () => {
  const { world, player, runUntil } = await visit('Joints');
  const sled = bodyNamed(world, 'sled');
  player.teleport([3.5, 1, 48]);
  runUntil(() => sled.get_position().z < 44.5, FORWARD);
  runUntil(() => sled.get_position().z > 45.9, { y: -0.3 });
  expect(sled.get_position().x).toBeCloseTo(3.5);
});

test('a swimmer climbs onto the raft, which bears it', async () => {
  const { player, run, runUntil, ground } = await visit('Swimming');
  player.teleport([44, -0.5, 14]);
  run(90);
  runUntil(() => ground() === 'raft' && player.get_mode() === 'walk', FORWARD);
  run(8, FORWARD);
  run(90);
  expect([ground(), player.get_mode()]).toEqual(['raft', 'walk']);
});
