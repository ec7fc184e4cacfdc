import { type Character, verify_replay } from 'surefoot';
import { type Level, load_level } from 'surefoot/level';
import { expect, test } from 'vitest';
import { expectRejection } from '../api/refusals.js';
import { expectNear } from '../support/expect.js';

const box = (...half_extents: number[]) => ({ type: 'box', half_extents });
const TEXT = JSON.stringify({
  version: 1,
  bodies: [
    { name: 'sea', shape: box(9, 9, 9), position: [0, 0, -9], water: { drag: 2, flow: [1, 0, 0] } },
    { name: 'mast', shape: box(0.2, 0.2, 3), position: [20, 0, 0], climbable: true },
  ],
  characters: [
    { name: 'player', position: [0, 0, -0.6] },
    {
      name: 'gull',
      inputs: [
        { tick: 0, attach: { body: 'mast', position: [0, 0, 5] } },
        { tick: 30, detach: true, set_mode: 'fly', set_rise: 0.5 },
      ],
    },
  ],
});

async function play(act: (player: Character, level: Level) => void) {
  const level = await load_level(TEXT);
  const recorder = level.world.record();
  while (level.world.tick < 90) {
    level.apply_inputs();
    if (level.world.tick === 5) act(level.get_character('player'), level);
    level.world.step();
  }
  return { level, replay: recorder.finish() };
}

test('a level has water and ladders, and its script can seat a character and fly it', async () => {
  const { level } = await play(() => {});
  expectNear(level.get_character('gull').get_position(), [20, 0, 5 + 3]);
  expectNear(level.get_character('player').get_velocity(), [1, 0, 0], 1e-3);
  expect(level.get_body('mast').get_settings().climbable).toBe(true);
});

test('a rise is input, alone or in set_inputs, with the same result', async () => {
  const alone = await play((player) => player.set_rise(-7));
  const bulk = await play(({ id }, { world }) => world.set_inputs({ ids: [id], rises: [-1] }));
  expectNear(alone.level.get_character('player').get_velocity().z, -2, 1e-3);
  expect(bulk.replay).toEqual(alone.replay);
  expect(await verify_replay(alone.replay, { world: await load_level(TEXT) })).toMatchObject({
    ok: true,
    judged: 'inputs',
  });
});

test.each<[string, (player: Character) => void]>([
  ['set_mode', (player) => player.set_mode('fly')],
  ['attach', (player) => player.attach(2, [0, 0, 9])],
  ['detach', (player) => player.detach()],
])('%s is not input', async (call, act) => {
  const { replay } = await play(act);
  await expectRejection(verify_replay(replay, { world: await load_level(TEXT) }), 'not_an_input', call);
});
