// A restore does not look at the level's bodies, and must still refuse all that it would if the snapshot held them.
import { create_world } from 'surefoot';
import { expect, test } from 'vitest';
import {
  BodyStateLayout as Body,
  CharacterStateLayout as Character,
  PolicyStateLayout as Policies,
  Scope,
  WorldStateLayout as World,
} from '../../src/generated/layout.js';
import { idOfRecord, readStatics } from '../../src/host/records/statics.js';
import { unlessRefused } from '../api/refusals.js';
import { Random } from '../support/random.js';
import { sized } from '../tiers/size.js';
import { digest, SNAPSHOT_HEADER_BYTES, sealSnapshot, viewOf, wordBytes } from './files.js';
import { createFamilyTown, editFamilies, linkOf } from './town.js';

const RUNS = sized(60, 600);

interface Forgery {
  /** The header and the `WorldState`, and all after the static bodies. */
  head: Uint8Array;
  tail: Uint8Array;
  removed: Set<number>;
  loose: Uint8Array[];
}

const byId = (a: Uint8Array, b: Uint8Array) => idOfRecord(a) - idOfRecord(b);

function forge(forgery: Forgery, random: Random): void {
  const { head, tail, removed, loose } = forgery;
  const someId = () => random.pick([1 + random.below(22), 1 + random.below(22), 275 + random.below(12)]);
  const [record] = random.shuffled(loose);
  const forgeries = [
    () => removed.add(someId()),
    () => removed.delete(random.pick([...removed])),
    () => loose.splice(loose.indexOf(record), 1),
    () => viewOf(record).setUint32(Body.BYTES + Policies.parentId, someId(), true),
    () => viewOf(record).setUint32(Body.BYTES + Policies.parentId, someId(), true),
    () => viewOf(record).setUint32(Body.id, someId(), true),
    // The first mobile body, and the character.
    () => viewOf(tail).setUint32(Body.id, random.pick([2, 3, 13, 20]), true),
    () => viewOf(tail).setUint32(tail.length - Character.BYTES + Character.groundId, someId(), true),
    () => {
      const highest = 272 + random.below(8);
      viewOf(head).setUint32(SNAPSHOT_HEADER_BYTES + World.highestBodyId, highest, true);
      forgery.loose = loose.filter((other) => idOfRecord(other) <= highest);
    },
  ];
  random.pick(forgeries)();
}

test('a forged difference from a level is taken only if the same state is, when it is whole', async () => {
  const world = await createFamilyTown();
  const start = world.save();
  const level = readStatics(linkOf(world).saveScope(Scope.Whole).slice()).records;
  const digests = new Map(level.map((record) => [idOfRecord(record), digest(record)]));
  const sumOf = (ids: number[]) => ids.reduce((sum, id) => sum + (digests.get(id) ?? 0n), 0n);
  const key = sumOf([...digests.keys()]);
  editFamilies(world);
  const saved = world.save();
  const [judge, outcomes] = [await create_world(), { taken: 0, refused: 0 }];

  for (let seed = 0; seed < RUNS; seed++) {
    const [random, copy] = [new Random(seed), saved.slice()];
    const statics = readStatics(copy);
    const [head, tail] = [copy.subarray(0, statics.start), copy.subarray(statics.end)];
    const forgery = { head, tail, removed: new Set(statics.level?.removed), loose: [...statics.records] };
    for (let left = 1 + random.below(2); left > 0; left--) forge(forgery, random);
    const removed = [...forgery.removed].filter((id) => digests.has(id)).sort((a, b) => a - b);
    const loose = forgery.loose.sort(byId);
    const all = [...level.filter((record) => !removed.includes(idOfRecord(record))), ...loose].sort(byId);
    viewOf(head).setUint32(SNAPSHOT_HEADER_BYTES + World.bodyCount, all.length + 2, true);
    const name = [
      new Uint8Array(BigUint64Array.of(0n, key, key - sumOf(removed)).buffer),
      Uint8Array.from(wordBytes(level.length, removed.length, ...removed, ...(removed.length % 2 ? [0] : []))),
    ];
    const join = (...parts: Uint8Array[]) => new Uint8Array(Buffer.concat([head, ...parts, tail]));
    const named = sealSnapshot(join(Uint8Array.from(wordBytes(loose.length, 1)), ...name, ...loose));
    const whole = join(Uint8Array.from(wordBytes(all.length, 0)), ...all);
    whole.set(named.subarray(0, SNAPSHOT_HEADER_BYTES));

    world.restore(random.pick([start, saved]));
    const hash = world.hash();
    const isSound = await unlessRefused(() => judge.restore(whole) ?? true);
    expect(await unlessRefused(() => world.restore(named) ?? true), `seed ${seed}`).toBe(isSound);
    expect(world.hash()).toBe(isSound ? judge.hash() : hash);
    outcomes[isSound ? 'taken' : 'refused']++;
  }
  expect(Math.min(outcomes.taken, outcomes.refused)).toBeGreaterThan(RUNS / 10);
});
