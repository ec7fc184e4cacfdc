import { expect, test } from 'vitest';
import { box, prop, sphere } from '../core/dynamics/rig.js';
import { Rig, TICK } from './rig.js';

test('one who joins late gets the props as they are, and all agree after their rollbacks', async () => {
  const rig = await Rig.create({}, {}, ({ world }) => {
    world.add_body(prop(box(0.5), [0, 3, 0.7]));
    world.add_body(prop(box(0.4), [-7, 0, 0.4], { mass: 10 }, { id: 10 }));
    world.add_joint({ type: 'rope', body: world.add_body(prop(sphere(0.3), [9, 0, 4])), to_anchor: [7, 0, 4] });
    return {};
  });
  await rig.add({ input: (tick) => ({ x: tick % 40 < 20 ? 1 : 0 }) });
  rig.run(80);
  const late = await rig.add({ weather: { latency: 5 * TICK } });
  rig.run(100);
  rig.finish();
  expect([rig.desyncs, late.resyncs, late.rolledBack > 0]).toEqual([[], 1, true]);
  expect(late.client.world.get_body(10)?.get_position().x).toBeGreaterThan(-6.5);
});
