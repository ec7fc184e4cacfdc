import { recover_replay } from 'surefoot';
import { create_host, load_match, verify_match } from 'surefoot/net';
import { expect, test } from 'vitest';
import { expectRefusal, expectRejection } from '../../api/refusals.js';
import { create_game, inputAt, play } from './coins.js';

const LENGTH = 600;
const honest = await play({}, (tick) => ({ ...inputAt(tick), yaw: Math.max(tick - 240, 0) / 50 }), LENGTH);
const scoreAt = (position: number) =>
  honest.events.filter(({ type, tick }) => type === 'coin' && tick <= position).length;

test("a playback gives the host's events and states", async () => {
  const playback = await load_match(honest.replay, create_game);
  expect([playback.length, playback.position, playback.players]).toEqual([LENGTH, 0, []]);
  const events = [];
  for (let batch = playback.step(); batch; batch = playback.step()) {
    events.push(...batch);
    expect(playback.world.hash()).toBe(honest.hashes[playback.position]);
  }
  expect(events).toEqual(honest.events);
  expect(playback.players).toMatchObject([{ id: 1, input: { y: 1, jump: true } }]);
});

test('it keeps time and gives poses as a host does, up to its end', async () => {
  const playback = await load_match(honest.replay, create_game);
  const { ticks, alpha, events } = playback.advance(10.5 / 60);
  expect([ticks, alpha, playback.world.hash()]).toEqual([10, expect.closeTo(0.5), honest.hashes[10]]);
  const [character] = playback.world.get_characters();
  expect(playback.get_render_pose({ character: character.id }, alpha)).toEqual(character.get_render_pose(alpha));
  // A stall is cut to a quarter of a second.
  const stalled = playback.advance(3600);
  expect(stalled.ticks).toBe(15);
  events.push(...stalled.events);
  for (let frame = 0; frame < LENGTH; frame++) events.push(...playback.advance(1 / 60).events);
  expect(events).toEqual(honest.events);
  expect(playback.advance(1)).toEqual({ ticks: 0, alpha: 1, events: [] });
  expectRefusal(() => playback.advance(-1));
});

test('it seeks both ways, and a way back is never longer than 256 ticks', async () => {
  let steps = 0;
  const playback = await load_match(honest.replay, () => create_game({ before_step: () => steps++ }));
  playback.seek(LENGTH);
  for (const position of [512, 513, 0, 256, 257, 156, 156, 599, 1]) {
    steps = 0;
    playback.seek(position);
    expect([playback.position, playback.world.hash()]).toEqual([position, honest.hashes[position]]);
    expect(playback.game.save()[0]).toBe(scoreAt(position));
    expect(steps).toBeLessThanOrEqual(256);
    if (position === 156) expect(playback.players[0].previous.buttons.double_jump).toBe(false);
  }
  for (const position of [-1, 1.5, LENGTH + 1]) expectRefusal(() => playback.seek(position));
});

test('it keeps fewer states of a game whose state is large, and still seeks', async () => {
  const hooks = { version: 'large' };
  const bulk = new Uint8Array(12_000_000);
  // Only the states that a playback keeps are large, since hashing one is slow.
  const create = async () => {
    const game = await create_game({ hooks });
    const save = () => {
      bulk.set(game.save());
      return bulk.subarray(0, game.world.tick % 256 === 0 ? bulk.length : 2);
    };
    return { ...game, save };
  };
  const host = create_host(await create());
  const recorder = host.record();
  for (let tick = 0; tick < 800; tick++) host.advance(1 / 60);
  const playback = await load_match(recorder.finish(), create);
  playback.seek(800);
  const before = playback.game.before_step;
  let steps = 0;
  playback.game.before_step = (...values) => before(...values) ?? void steps++;
  playback.seek(770);
  expect(steps).toBe(770 - 512);
  playback.seek(800);
  expect(playback.world.hash()).toBe(host.world.hash());
});

test('a change to its world stops it until the next seek', async () => {
  const playback = await load_match(honest.replay, create_game);
  const meddle = () => playback.world.get_character(playback.players[0].character).teleport([9, 9, 9]);
  playback.seek(20);
  meddle();
  for (let call = 0; call < 2; call++) expectRefusal(playback.step, 'replay_mismatch', 'At tick 21');
  playback.seek(30);
  meddle();
  playback.seek(30);
  expect(playback.world.hash()).toBe(honest.hashes[30]);
});

test('one of a changed game stops where they part, and does not open if they start apart', async () => {
  const { replay } = await play({ before_step: ({ world, state }) => world.tick === 49 && state.score++ });
  const playback = await load_match(replay, create_game);
  expectRefusal(() => playback.seek(200), 'replay_mismatch', 'At tick 50');
  playback.seek(49);
  await expectRejection(load_match((await play({ coins: [[4, 1]] })).replay, create_game), 'replay_mismatch', 'tick 0');
});

test('a match that is streamed verifies, and one that is cut anywhere gives back each whole piece', async () => {
  const host = create_host(await create_game());
  const recorder = host.record();
  host.join({ local: true, before_input: (tick, peer) => peer.set_input({ y: 1, yaw: tick / 9 }) });
  const pieces = [recorder.take()];
  for (let piece = 0; piece < 3; piece++) {
    host.advance(4 / 60);
    pieces.push(recorder.take());
  }
  expect(recorder.take()).toHaveLength(0);
  const whole = Buffer.concat([...pieces, recorder.finish()]);
  expect(await verify_match(whole, create_game)).toMatchObject({ ok: true, ticks: 12, hash: host.world.hash() });
  expect(await recover_replay(whole)).toEqual({ replay: new Uint8Array(whole), ticks: 12, lost_bytes: 0 });
  const ends = pieces.map((_, index) => Buffer.concat(pieces.slice(0, index + 1)).length);
  for (let length = 0; length < whole.length; length++) {
    const cut = whole.subarray(0, length);
    await expectRejection(verify_match(cut, create_game), length < 4 ? 'wrong_format' : 'damaged_data');
    const kept = ends.findLastIndex((end) => end <= length);
    if (kept < 0) await expectRejection(recover_replay(cut));
    else {
      const { replay, ...rest } = await recover_replay(cut);
      expect(rest).toEqual({ ticks: 4 * kept, lost_bytes: length - ends[kept] });
      if (length === ends[kept])
        expect(await verify_match(replay, create_game)).toMatchObject({ ok: true, ticks: 4 * kept });
    }
  }
});
