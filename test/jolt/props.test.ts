import { expect, test } from 'vitest';
import { box, positionOf, prop } from '../core/dynamics/rig.js';
import { toLocal } from '../support/poses.js';
import { distance, ZERO } from '../support/vectors.js';
import { joltPoseOf, openLab } from './lab.js';

test("a prop rides a deck of Jolt's, sleeps on it, and falls when that is destroyed", async () => {
  const lab = await openLab();
  const deck = lab.deck(5, { motion: 'kinematic' });
  lab.connect();
  const crate = lab.world.add_body(prop(box(0.5), [2, 0, 0.5]));
  lab.setVelocity(deck, [1, 0, 0], [0, 0, 0.5]);
  lab.run(90);
  const place = toLocal(joltPoseOf(deck), positionOf(crate));
  lab.run(120);
  expect(crate.is_asleep()).toBe(true);
  expect(distance(toLocal(joltPoseOf(deck), positionOf(crate)), place)).toBeLessThan(1e-4);
  lab.destroy(deck);
  lab.run(30);
  expect(crate.get_position().z).toBeLessThan(-1);
});

test("a ball of Jolt's pushes a prop, and feels nothing of it", async () => {
  const lab = await openLab();
  const ball = lab.add(new lab.jolt.SphereShape(0.5), {
    motion: 'dynamic',
    position: [-2, 0, 0],
    fields: { mGravityFactor: 0, mLinearDamping: 0 },
  });
  lab.connect();
  const crate = lab.world.add_body(prop(box(0.5), ZERO, { gravity_scale: 0 }));
  lab.setVelocity(ball, [3, 0, 0]);
  lab.run(60);
  expect(ball.GetLinearVelocity().GetX()).toBe(3);
  expect(crate.get_velocity().x).toBeCloseTo(3, 1);
});
