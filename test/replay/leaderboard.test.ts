import { type Body, type Character, load_replay, load_world, verify_replay, type World } from 'surefoot';
import { beforeAll, describe, expect, test } from 'vitest';
import { CommandKind, MoveCommandLayout } from '../../src/generated/layout.js';
import { expectRejection } from '../api/refusals.js';
import { BOX } from '../api/sample.js';
import { chunksOf, commandsOf, ENTRY_HEADER_BYTES, entriesOf, fileOf, viewOf } from '../storage/files.js';
import { createGame, hullAt, join, play } from './game.js';

type Cheat = (player: Character, deck: Body, world: World) => unknown;

const players = [1, 2];
let level: Uint8Array;
let start: Uint8Array;
beforeAll(async () => {
  const world = await createGame();
  [level, start] = [world.serialize(), world.save()];
});

async function run(before?: Cheat, during?: Cheat, stepsAfter = 5): Promise<Uint8Array> {
  const world = await load_world(level);
  const cast = [world.get_characters()[0], world.get_bodies()[0], world] as const;
  before?.(...cast);
  const recorder = world.record({ rollback_ticks: 0 });
  play(world, 10);
  during?.(...cast);
  play(world, stepsAfter);
  return recorder.finish();
}

test('a run with every input, from the level, is accepted', async () => {
  const replay = await run(undefined, (player) => {
    player.jump();
    player.release_jump();
    player.set_crouch(true);
    player.drop_through();
    player.set_facing(1);
  });
  expect(await verify_replay(replay, { world: level, players })).toMatchObject({ ok: true, ticks: 15 });
});

describe('inputs_only', () => {
  test.each<[string, Cheat]>([
    ['character.teleport', (player) => player.teleport([9, 9, 9])],
    ['character.configure', (player) => player.configure({ walk_speed: 9 })],
    ['character.configure', (player) => player.set_gravity(1)],
    ['character.add_velocity', (player) => player.add_velocity([1, 0, 0])],
    ['character.set_velocity', (player) => player.set_velocity([1, 0, 0])],
    ['character.set_health', (player) => player.set_health(50)],
    ['character.revive', (player) => player.revive([9, 9, 9])],
    ['character.set_reference_frame', (player, deck) => player.set_reference_frame(deck)],
    ['character.remove', (player) => player.remove()],
    ['body.teleport', (_, deck) => deck.teleport([1, 0, -1])],
    ['body.set_velocity', (_, deck) => deck.set_velocity([1, 0, 0])],
    ['body.configure', (_, deck) => deck.configure({ transfer: 0 })],
    ['body.remove', (_, deck) => deck.remove()],
    ['world.add_body', (_, __, world) => world.add_body({ shape: BOX })],
    ['world.add_character', (_, __, world) => world.add_character()],
    ['world.restore', (_, __, world) => world.restore(start)],
  ])('refuses %s, in a step or after the last', async (call, cheat) => {
    for (const stepsAfter of [5, 0]) {
      const replay = await run(undefined, cheat, stepsAfter);
      expect((await verify_replay(replay, { world: level, inputs_only: false })).ok).toBe(true);
      await expectRejection(verify_replay(replay, { world: level, players }), 'not_an_input', call);
      for (const read of [verify_replay, load_replay])
        await expectRejection(
          read(replay, { inputs_only: true, players }),
          'not_an_input',
          `After 10 steps the replay has ${call}()`,
        );
    }
  });
});

test('a move longer than any stick can give is refused, though it is a kind of input', async () => {
  const replay = await run();
  const chunks = chunksOf(replay);
  const move = viewOf(entriesOf(chunks)[0].subarray(ENTRY_HEADER_BYTES));
  expect(move.getUint32(0, true) % 64).toBe(CommandKind.SetMove);
  move.setInt32(MoveCommandLayout.x, 2 ** 31 - 1, true);
  const verdict = verify_replay(fileOf(replay, chunks), { world: level, players });
  await expect(verdict).rejects.toMatchObject({ code: 'damaged_data' });
});

describe('world', () => {
  test.each<[string, Cheat]>([
    ['character 1: walk_speed is 8 m/s, not 4 m/s', (player) => player.configure({ walk_speed: 8 })],
    ['character 1: position is (5, 0, 1.2) m, not (-3, 0, 1.2) m', (player) => player.teleport([5, 0, 1.2])],
    ['body 1: exists is false, not true', (_, deck) => deck.remove()],
    ['world: tick is 1, not 0', (_, __, world) => world.step()],
  ])('refuses a start where %s', async (message, cheat) => {
    const replay = await run(cheat);
    expect((await verify_replay(replay, { inputs_only: true, players })).ok).toBe(true);
    await expectRejection(verify_replay(replay, { world: level }), 'start_differs', message);
  });

  test('compares geometry by its bytes, since a content hash can be forged', async () => {
    const replay = await run();
    const chunks = chunksOf(replay);
    commandsOf(chunks[0].contents.subarray(8))[0][48] ^= 1;
    await expectRejection(verify_replay(fileOf(replay, chunks), { world: level }), 'start_differs', 'geometry');
  });

  test('allows geometry that is left from an earlier attempt', async () => {
    const replay = await run((_, __, world) => {
      const saved = world.save();
      for (let count = 0; count < 5; count++) world.add_body({ shape: hullAt(count + 1) });
      world.restore(saved);
    });
    expect((await verify_replay(replay, { world: level, players })).ok).toBe(true);
  });

  test('with inputs_only builds no other geometry, which could take any time', async () => {
    const replay = await run();
    const [{ kind, contents }, ...rest] = chunksOf(replay);
    const [geometry] = commandsOf(contents.subarray(8));
    const flatHull = geometry.slice().fill(0, 40);
    const padded = fileOf(replay, [
      { kind, contents: join([contents.subarray(0, 8), flatHull, contents.subarray(8)]) },
      ...rest,
    ]);
    await expectRejection(verify_replay(padded, { world: level, inputs_only: false }), 'damaged_data');
    expect((await verify_replay(padded, { world: level, players })).ok).toBe(true);
  });

  test('must be a sound serialized world', async () => {
    const replay = await run();
    await expectRejection(verify_replay(replay, { world: replay }), 'wrong_format', 'not a serialized world');
    await expectRejection(verify_replay(replay, { world: level.subarray(0, 99) }), 'damaged_data', 'serialized world');
  });
});
