import { create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { built, released, releasedRules } from './cores.js';
import { snapshotEntries } from './records.js';

const SAVED = [
  'SnapshotHeader',
  'WorldState',
  'BodyState',
  'PolicyState',
  'PathPoint',
  'CharacterState',
  'Extras',
  'Threat',
  'RareState',
];
const today = built('release').layout;
const TABLES = [['today', today], ...releasedRules().map((rules) => [`rules ${rules}`, released(rules).layout])];

test.each(TABLES)('the table of %s gives each saved byte one name, and a type of its size', (_, { records, enums }) => {
  for (const name of SAVED.filter((saved) => saved in records)) {
    let end = 0;
    for (const [key, field] of Object.entries(records[name].fields)) {
      const bytes = records[field.type]?.size ?? /^[iu](\d+)$/.exec(field.type)[1] / 8;
      expect(field, `${name}.${key}`).toMatchObject({ offset: end, size: bytes * (field.count ?? 1) });
      if (field.enum) expect(enums).toHaveProperty(field.enum);
      end += field.size;
    }
    expect(end, name).toBe(records[name].size);
  }
});

test('a snapshot can be read by the table, to the arrays at its end', async () => {
  const world = await create_world();
  world.add_body({ id: 7, shape: { type: 'sphere', radius: 5 }, trigger: true });
  world.add_character({ id: 3, position: [0, 0, 0], walk_speed: 2.5 });
  world.step();
  const entries = Object.fromEntries(snapshotEntries(today, new DataView(world.save().slice().buffer)));
  expect(entries).toMatchObject({
    'world tick': 1n,
    'body 7 policies isTrigger': 1n,
    'character 3 walkSpeed': BigInt(2.5 * today.constants.METRE),
    'character 3 extras triggers[0]': 7n,
  });
});
