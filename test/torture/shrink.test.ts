import { expect, test } from 'vitest';
import { type Case, type Failure, formatCase } from './case.js';
import { drawCase } from './draw/draw.js';
import { type Outcome, playCase } from './play.js';
import { shrink } from './shrink.js';

/** Far more than it needs, so that a busy machine gets the same answer. */
const SECONDS = 100;

/** Takes jumping off the floor for a fault, since the core has none to offer. */
async function playWithJumpsForbidden(given: Case): Promise<Outcome> {
  const failures: Failure[] = [];
  const { tally } = await playCase(given, (_world, _commands, events) => {
    const jump = events.find((event) => event.type === 'jumped' && event.body === 1);
    if (jump && failures.length === 0) failures.push({ rule: 'flight', tick: jump.tick, character: jump.character });
  });
  return { tally, failures };
}

test('a case shrinks to what its failure needs, and fails the same from its file', async () => {
  const drawn = drawCase(3, 100, 'wedges');
  expect(Math.min(drawn.bodies.length, drawn.characters.length, drawn.commands.length)).toBeGreaterThan(10);
  const [first] = (await playWithJumpsForbidden(drawn)).failures;

  const [small, last] = await shrink(drawn, first, playWithJumpsForbidden, SECONDS);
  expect(small.bodies.map(({ id }) => id)).toEqual([1]);
  expect(small.characters).toHaveLength(1);
  expect(small.commands.map(([, , , call]) => call)).toEqual(['jump']);
  expect(small.ticks).toBeLessThan(first.tick);
  expect((await playWithJumpsForbidden(JSON.parse(formatCase(small)))).failures).toEqual([last]);
});

test('a file keeps Infinity', () => {
  const given = { ...drawCase(1, 1), characters: [{ id: 1, air_control: Infinity }] };
  expect(JSON.parse(formatCase(given)).characters).toEqual(given.characters);
});
