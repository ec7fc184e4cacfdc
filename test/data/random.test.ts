import { create_world, load_world, type World } from 'surefoot';
import { expect, test } from 'vitest';
import { bad, expectRejection } from '../api/refusals.js';

function splitMix64(seed: bigint, count: number): bigint[] {
  const wrap = (value: bigint) => BigInt.asUintN(64, value);
  return Array.from({ length: count }, (_, index) => {
    let z = wrap(seed + BigInt(index + 1) * 0x9e3779b97f4a7c15n);
    z = wrap((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = wrap((z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    return z ^ (z >> 31n);
  });
}

const draw = (world: World, count: number) => Array.from({ length: count }, () => world.random());

test('the reference gives the published outputs of SplitMix64', () => {
  expect(splitMix64(1234567n, 5)).toEqual([
    6457827717110365317n,
    3203168211198807973n,
    9817491932198370423n,
    4593380528125082431n,
    16408922859458223821n,
  ]);
});

test.each([undefined, 1234567, -1, Number.MAX_SAFE_INTEGER])(
  'with seed %s, random() gives its top 53 bits',
  async (seed) => {
    const expected = splitMix64(BigInt(seed ?? 0), 2000).map((bits) => Number(bits >> 11n) / 2 ** 53);
    expect(draw(await create_world({ seed }), 2000)).toEqual(expected);
  },
);

test('its state is hashed, restored and stored, and a step leaves it', async () => {
  const world = await create_world({ seed: 5 });
  expect(world.hash()).not.toBe((await create_world({ seed: 6 })).hash());
  world.random();
  const [saved, stored, hash] = [world.save(), world.serialize(), world.hash()];
  const next = draw(world, 3);
  expect(world.hash()).not.toBe(hash);
  world.restore(saved);
  world.step();
  expect([draw(world, 3), draw(await load_world(stored), 3)]).toEqual([next, next]);
});

test.each([0.5, Number.NaN, 2 ** 53, '7', null])('the seed %s is refused', (seed) =>
  expectRejection(create_world({ seed: bad(seed) }), undefined, 'seed'),
);
