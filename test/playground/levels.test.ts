// Walking in a user's own level, with no page.
import { expect, test } from 'vitest';
import { playLevel } from '../../examples/playground/src/modes/level.js';
import { namedFiles } from '../../examples/playground/src/named-files.js';
import { AT_REST } from '../../examples/playground/src/steer.js';

const slab = (...position) => ({ shape: { type: 'box', half_extents: [2, 2, 0.5] }, position });

async function play(level) {
  const bytes = new TextEncoder().encode(JSON.stringify({ version: 1, ...level }));
  const mode = await playLevel('level.json', bytes, () => undefined);
  const run = (seconds, intent = {}) => {
    for (let frame = 0; frame < 4 * seconds; frame++) mode.advance(0.25, () => ({ ...AT_REST, ...intent }));
  };
  return { player: mode.seats[0].character, run };
}

test.each([2, 20, 55])('a fall past everything at up to %i m/s ends at the start', async (max_fall_speed) => {
  const { player, run } = await play({
    bodies: [slab(0, 0, -0.5)],
    characters: [{ position: [0, 0, 1.2], max_fall_speed }],
  });
  run(1, { x: 1 });
  run(4);
  expect([player.get_position(), player.get_mode()]).toEqual([{ x: 0, y: 0, z: expect.closeTo(1.2) }, 'walk']);
});

test('a long fall to a floor is left to end there', async () => {
  const { player, run } = await play({ bodies: [slab(0, 0, -200.5)], characters: [{ position: [0, 0, 1.2] }] });
  run(7);
  expect(player.get_position().z).toBeCloseTo(-198.8);
});

test.each([[[]], [[slab(30, 0, -3)]]])('with no floor under the start, it flies there', async (bodies) => {
  const { player, run } = await play({ bodies, characters: [{ position: [0, 0, 5] }] });
  run(5);
  expect([player.get_position(), player.get_mode()]).toEqual([{ x: 0, y: 0, z: 5 }, 'fly']);
});

test('a level with no character, and nothing at its origin, starts on a body', async () => {
  const { player, run } = await play({ bodies: [slab(30, 0, -0.5)] });
  run(0.5);
  expect(player.get_position()).toEqual({ x: 30, y: 0, z: expect.closeTo(1.2) });
});

test('every file that a level or a glTF names is found, and nothing else', () => {
  const mesh = (file) => ({ shape: { type: 'mesh', file } });
  const bodies = [mesh('a.obj'), { shape: { children: [mesh('art/b.glb')] }, data: { file: 'no.txt' } }, null, slab()];
  expect(namedFiles(Buffer.from(`\ufeff// A level\n${JSON.stringify({ bodies })}`, 'utf16le'))).toEqual([
    'a.obj',
    'art/b.glb',
  ]);
  const buffers = [{ uri: 'my%20ship.bin' }, { uri: '100%.bin' }, { uri: 'data:;base64,AA' }, {}];
  expect(namedFiles(Buffer.from(JSON.stringify({ buffers })))).toEqual(['my ship.bin', '100%.bin']);
  expect(namedFiles(Buffer.from('v 0 0 0'))).toEqual([]);
});
