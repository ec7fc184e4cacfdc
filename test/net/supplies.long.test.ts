import type { World } from 'surefoot';
import { expect, test } from 'vitest';
import { addBoxes, arena } from './built-arena.js';
import { Rig } from './rig.js';

test.each([
  [1000, undefined],
  [23_000, 'level_differs'],
])('a client that has built no level is given one of %i plain bodies, if that fits', async (count, code) => {
  const rig = Rig.of(await arena({}, (world) => addBoxes(world, count)));
  const { client } = await rig.add();
  rig.run(120);
  expect([client.error?.code, client.world.get_bodies().length]).toEqual([code, code ? 2 : count + 2]);
});

test('more geometry than can be sent is refused by name', async () => {
  const add = (world: World) => world.add_body({ shape: { type: 'mesh', vertices, indices: [0, 1, 2, ...indices] } });
  const vertices = Array.from({ length: 9 * 110_000 }, (_, at) => (at % 3 === 2 ? 50 : ((at * at) % 1009) / 100));
  const indices = Array.from({ length: 3 * 110_000 - 3 }, (_, at) => at + 3);
  const rig = Rig.of(await arena({ 1: add }));
  const { client } = await rig.add();
  rig.run(30);
  expect(client.error).toMatchObject({ code: 'limit_exceeded', message: expect.stringMatching(/geometry that the/) });
});
