// An edit of a body makes the characters near it settle, and no others.
import { type Body, create_world, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { CharacterFlag } from '../../../src/generated/layout.js';
import { SnapshotIndex } from '../../../src/storage/snapshot-index.js';
import { blockShape, floor, range, standingAt } from '../../support/fixtures.js';
import { Random } from '../../support/random.js';

const CRATE = blockShape('box', [0.5, 0.5, 0.5]);

/** Characters 10 m apart along X, with the ids from 1 on, and a crate beside the first. */
async function createRow(count: number) {
  const world = await create_world();
  world.add_body(floor(2000));
  for (const index of range(count)) world.add_character(standingAt(10 * index, 0));
  const crate = world.add_body({ shape: CRATE, position: [0, 1, 0.5] });
  world.step();
  return { world, crate };
}

function unsettledIn(world: World): number[] {
  const index = new SnapshotIndex(world.save());
  return [...index.characters].filter(([, at]) => index.has(at, CharacterFlag.Reshaped)).map(([id]) => id);
}

// With many characters, and after many edits, they are found through a tree.
describe.each([
  [5, 0],
  [50, 20],
])('among %i characters, after %i far edits', (count, farEdits) => {
  const edits: [string, (world: World, crate: Body) => unknown, number[]][] = [
    ['a far addition', (world) => world.add_body({ shape: CRATE, position: [0, 99, 0] }), []],
    ['a near addition', (world) => world.add_body({ shape: CRATE, position: [20, 0, 0.5] }), [3]],
    ['a removal', (_, crate) => crate.remove(), [1]],
    ['a teleport', (_, crate) => crate.teleport([30, 0.5, 0.5]), [1, 4]],
    ['a longer shape', (_, crate) => crate.configure({ shape: blockShape('box', [10, 0.7, 0.5]) }), [1, 2]],
    ['other layers', (_, crate) => crate.configure({ layers: 2 }), [1]],
    ['another transfer', (_, crate) => crate.configure({ transfer: 0.5 }), []],
    ["the floor's removal", (world) => world.get_body(1)?.remove(), range(count).map((index) => index + 1)],
  ];

  test.each(edits)('%s unsettles only those near, also after a restore', async (_, edit, expected) => {
    const { world, crate } = await createRow(count);
    for (const index of range(farEdits)) world.add_body({ shape: CRATE, position: [index, -99, 0] });
    edit(world, crate);
    expect(unsettledIn(world)).toEqual(expected);
    const twin = await create_world();
    twin.restore(world.save());
    expect(twin.step()).toEqual(world.step());
    expect([twin.hash(), unsettledIn(world)]).toEqual([world.hash(), []]);
  });

  test('one far from its frame follows that, and loses it', async () => {
    const { world } = await createRow(count);
    const frame = world.add_body({ shape: CRATE, position: [0, 500, 0] });
    const character = world.get_character(2);
    character?.set_reference_frame(frame);
    world.step();
    const editFar = () => range(farEdits).map((index) => world.add_body({ shape: CRATE, position: [index, -99, 0] }));
    editFar();
    frame.teleport([0, 500, 50]);
    expect(character?.get_position().z).toBeGreaterThan(50);
    editFar();
    frame.remove();
    expect(character?.get_reference_frame()).toBeUndefined();
  });
});

test('a body that is put on a far character moves it out, with an event', async () => {
  const { world, crate } = await createRow(3);
  crate.teleport([20.3, 0, 0.5]);
  expect(world.step()).toContainEqual(expect.objectContaining({ type: 'overlap', character: 3, body: crate.id }));
  expect(
    world.overlap({ type: 'sphere', radius: 0.01 }, world.get_character(3)?.get_position() ?? [0, 0, 0]).bodies,
  ).toEqual([]);
});

test('the order of edits in one tick does not show in the hash', async () => {
  type Edit = (world: World) => unknown;
  const edits: Edit[] = [
    (world) => world.get_body(2)?.teleport([20, 1, 0.5]),
    (world) => world.get_body(2)?.configure({ shape: blockShape('box', [11, 0.5, 0.5]) }),
    (world) => world.add_body({ id: 10, parent: 2, shape: CRATE, position: [30, 0, 0] }),
    (world) => world.add_body({ id: 11, shape: CRATE, position: [50, 1, 0.5] }),
    (world) => world.get_character(6)?.teleport([0, 2, 0.9]),
    (world) => world.get_character(1)?.configure({ radius: 0.31 }),
    (world) => world.add_character({ ...standingAt(20, 2), id: 20 }),
  ];
  const random = new Random(1);
  for (let round = 0; round < 20; round++) {
    const chosen = edits.filter(() => random.chance(0.5));
    const hashes = [];
    for (const order of [chosen, chosen.toReversed()]) {
      const { world } = await createRow(7);
      for (const edit of order) edit(world);
      hashes.push(world.hash());
    }
    expect(hashes[1]).toBe(hashes[0]);
  }
});
