// The build refuses a change that would lose something that a release stored.
import { expect, test } from 'vitest';
import { comparePastRules } from '../../scripts/past-rules.js';
import { released } from '../differential/cores.js';

const past = released(1).layout;

function compareWith(change) {
  const today = structuredClone(past);
  today.constants.SNAPSHOT_FORMAT++;
  change(today);
  return comparePastRules(past, today);
}

test('two fields that change places are copied by name', () => {
  const { copies } = compareWith(({ records: { PathPoint } }) => {
    [PathPoint.fields.arrival.offset, PathPoint.fields.departure.offset] = [64, 56];
  });
  expect(copies.PathPoint).toEqual([
    [0, 0, 56],
    [56, 64, 8],
    [64, 56, 8],
  ]);
});

test.each([
  ['CharacterState.health must stay, as i64', ({ records }) => delete records.CharacterState.fields.health],
  ['Extras.threats[0].age must stay, as u32', ({ records }) => (records.Threat.fields.age.type = 'i32')],
  [
    'Extras.triggers[15] must stay',
    ({ records }) => Object.assign(records.Extras.fields.triggers, { count: 15, size: 60 }),
  ],
  ['Stance.Ground must stay 2', ({ enums }) => enums.Stance.Ground++],
  ['METRE must stay', ({ constants }) => constants.METRE++],
  ['MoveCommand must stay as it is', ({ records }) => (records.MoveCommand.size += 8)],
  [
    'a saved record has changed, so SNAPSHOT_FORMAT must rise',
    ({ records, constants }) => {
      records.WorldState.size += 8;
      constants.SNAPSHOT_FORMAT--;
    },
  ],
])('%s', (message, change) => {
  expect(() => compareWith(change)).toThrow(`Files of rules 1 would no longer open: ${message}`);
});
