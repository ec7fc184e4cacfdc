import { load_replay, verify_replay, type WorldEvent } from 'surefoot';
import { expect, test } from 'vitest';
import { expectRefusal } from '../api/refusals.js';
import { CHUNK, fileOf, storedChunksOf, withMoveReversed } from '../storage/files.js';
import { Random } from '../support/random.js';
import { createGame, giveInput, hullAt } from './game.js';

const TICKS = 120;

/** Geometry comes and is pruned all the way, that of the start too. */
async function record(keyframe_ticks: number) {
  const world = await createGame();
  const recorder = world.record({ keyframe_ticks });
  const hashes = [world.hash()];
  const events: WorldEvent[][] = [];
  for (let tick = 0; tick < TICKS; tick++) {
    giveInput(world);
    if (tick % 17 === 16) {
      world.get_bodies()[1].remove();
      world.add_body({ shape: hullAt(tick % 51), position: [0, 8, 0.2] });
      world.prune_geometry();
    }
    events.push(world.step());
    hashes.push(world.hash());
  }
  return { hashes, events, replay: recorder.finish() };
}

test('playing gives the events of the game, and then ends', async () => {
  const { events, replay } = await record(25);
  const playback = await load_replay(replay);
  expect(events.flat().map(({ type }) => type)).toEqual(expect.arrayContaining(['jumped', 'landed']));
  expect(events.map(() => playback.step())).toEqual(events);
  expect([playback.step(), playback.position, playback.length]).toEqual([undefined, TICKS, TICKS]);
});

test.each([1, 25, Infinity])('seeking back and forth finds each state, with keyframes every %d', async (apart) => {
  const { hashes, replay } = await record(apart);
  expect((await verify_replay(replay)).ok).toBe(true);
  const playback = await load_replay(replay);
  const random = new Random(1);
  for (const position of [TICKS, 0, 25, 24, ...hashes.map(() => Math.floor(random.between(0, TICKS)))]) {
    playback.seek(position);
    expect([playback.position, playback.world.tick, playback.world.hash()]).toEqual([
      position,
      position,
      hashes[position],
    ]);
  }
});

test('a seek does not play the steps before its keyframe', async () => {
  const { hashes, replay } = await record(25);
  const chunks = storedChunksOf(replay);
  expect(chunks[1].kind).toBe(CHUNK.packed);
  chunks[1].contents[8] ^= 1;
  const playback = await load_replay(fileOf(replay, chunks));
  playback.seek(30);
  expect(playback.world.hash()).toBe(hashes[30]);
  expectRefusal(() => playback.seek(3), 'replay_mismatch', 'At tick 1 ');
});

test('a changed input stops the playback at its tick', async () => {
  const playback = await load_replay(withMoveReversed((await record(25)).replay, 40));
  playback.seek(40);
  expectRefusal(() => playback.step(), 'replay_mismatch', 'At tick 41 ');
});

test('a seek undoes what was done to the world, and a bad one changes nothing', async () => {
  const { hashes, replay } = await record(25);
  const playback = await load_replay(replay);
  replay.fill(0);
  playback.seek(30);
  playback.world.add_character();
  playback.seek(31);
  for (const position of [-1, TICKS + 1]) expectRefusal(() => playback.seek(position), 'out_of_range');
  expect(playback.world.hash()).toBe(hashes[31]);
  playback.world.dispose();
  expectRefusal(() => playback.step(), 'world_disposed');
});

test('a playback can be recorded, which cuts a clip', async () => {
  const { hashes, replay } = await record(25);
  const playback = await load_replay(replay);
  playback.seek(30);
  const recorder = playback.world.record();
  playback.seek(45);
  expect(await verify_replay(recorder.finish())).toEqual({ ok: true, judged: 'hashes', ticks: 15, hash: hashes[45] });
});
