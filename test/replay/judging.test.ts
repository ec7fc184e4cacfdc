import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { load_replay, recover_replay, verify_replay } from 'surefoot';
import { type Level, load_level } from 'surefoot/level';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { expectRefusal, expectRejection } from '../api/refusals.js';
import { callCommand } from '../cli/command.js';
import { CHUNK, chunksOf, fileOf, storedChunksOf, viewOf, wordBytes } from '../storage/files.js';

const [GUARD, PLAYER] = [1, 2];
const TICKS = 30;
const TEXT = JSON.stringify({
  version: 1,
  bodies: [
    { shape: { type: 'box', half_extents: [50, 50, 1] }, position: [0, 0, -1] },
    {
      name: 'door',
      shape: { type: 'box', half_extents: [1, 1, 1] },
      position: [0, 9, 1],
      motion: { type: 'path', points: [{ position: [0, 9, 4], seconds: 1 }] },
      lift: { start: 'manual' },
      inputs: [{ tick: 20, start: true }],
    },
  ],
  characters: [
    { name: 'guard', position: [0, 5, 1.2], inputs: [{ tick: 5, set_facing: 1, set_move: [1, 0] }] },
    {
      name: 'player',
      position: [0, 0, 1.2],
      inputs: [
        { tick: 0, set_move: [1, 0] },
        { tick: 10, add_velocity: [0, 0, 3] },
      ],
    },
  ],
});

const follow = (level: Level) => level.apply_inputs();

async function run(beforeStep: (level: Level, tick: number) => unknown = follow, ticks = TICKS) {
  const level = await load_level(TEXT);
  const recorder = level.world.record({ rollback_ticks: 0, keyframe_ticks: 10 });
  while (level.world.tick < ticks) {
    beforeStep(level, level.world.tick);
    level.world.step();
  }
  return { level, recorder };
}

const upload = async (...script: Parameters<typeof run>) => (await run(...script)).recorder.finish();
/** Follows the script, but for one tick. */
const at = (when: number, act: (level: Level) => unknown) => (level: Level, tick: number) =>
  (tick === when ? act : follow)(level);
const teleporting = at(7, (level) => level.get_character('player').teleport([40, 0, 1.2]));
const steering = at(7, (level) => level.get_character('guard').set_move(0, 1));

let world: Level;
beforeAll(async () => {
  world = await load_level(TEXT);
});

describe('against a level', () => {
  test('its own script verifies, even after its world has been played in and disposed', async () => {
    const { level, recorder } = await run();
    const [hash, replay] = [level.world.hash(), recorder.finish()];
    level.world.dispose();
    expect(await verify_replay(replay, { world: level })).toEqual({ ok: true, judged: 'inputs', ticks: TICKS, hash });
  });

  test("the player may replace the script's input to it, and give its own on either side of the script", async () => {
    const replay = await upload((level, tick) => {
      level.get_character('player').set_move(0, -1);
      if (tick > 0) level.apply_inputs();
      level.get_character('player').jump();
    });
    expect((await verify_replay(replay, { world })).ok).toBe(true);
  });

  test.each<[string, (level: Level, tick: number) => unknown, string]>([
    ['a teleport', teleporting, '7 steps the replay has character.teleport() for id 2'],
    ['a steered guard', steering, '7 steps the replay has character.set_move() for id 1'],
    ['a guard that never sets off', at(5, () => {}), '5 steps the replay lacks character.set_facing() for id 1'],
    [
      'a guard that only turns',
      at(5, (level) => level.get_character('guard').set_facing(1)),
      '5 steps the replay lacks character.set_move() for id 1',
    ],
    ['a dropped knock', at(10, () => {}), '10 steps the replay lacks character.add_velocity() for id 2'],
    [
      'a repeated knock',
      at(10, (level) => [follow(level), follow(level)]),
      '10 steps the replay has character.add_velocity() for id 2',
    ],
    [
      'a stronger knock',
      at(10, (level) => level.get_character('player').add_velocity([0, 0, 3.001])),
      '10 steps the replay has character.add_velocity() for id 2',
    ],
    [
      'a door opened early',
      at(19, (level) => level.get_body('door').start()),
      '19 steps the replay has body.start() for id 2',
    ],
    [
      'a door opened late',
      (level, tick) => (tick === 21 ? level.get_body('door').start() : tick !== 20 && follow(level)),
      '20 steps the replay lacks body.start() for id 2',
    ],
  ])('%s is refused', async (_, cheat, message) => {
    const replay = await upload(cheat);
    for (const read of [verify_replay, load_replay])
      await expectRejection(read(replay, { world }), 'not_an_input', message);
    for (const options of [{}, { world, inputs_only: false }])
      expect(await verify_replay(replay, options)).toMatchObject({ ok: true, judged: 'hashes' });
  });

  test("a run may end before or after a tick's script, and not within it", async () => {
    const ending = async (act: (level: Level) => unknown) => {
      const { level, recorder } = await run(follow, 5);
      act(level);
      return verify_replay(recorder.finish(), { world });
    };
    for (const act of [() => {}, follow]) expect(await ending(act)).toMatchObject({ ok: true, ticks: 5 });
    await expectRejection(
      ending((level) => level.get_character('guard').set_facing(1)),
      'not_an_input',
      'lacks',
    );
  });

  test('a cut file is refused, and what is recovered of it is judged for the steps that it has', async () => {
    const cut = (replay: Uint8Array) => fileOf(replay, storedChunksOf(replay).slice(0, 3));
    const [honest, cheat] = [cut(await upload()), cut(await upload(teleporting))];
    await expectRejection(verify_replay(honest, { world }), 'damaged_data');
    expect(await verify_replay((await recover_replay(honest)).replay, { world })).toMatchObject({
      ok: true,
      ticks: 10,
    });
    await expectRejection(verify_replay((await recover_replay(cheat)).replay, { world }), 'not_an_input');
  });

  test('an input with bytes to spare is refused', async () => {
    const replay = await upload(() => {}, 1);
    const chunks = chunksOf(replay);
    // A release_jump of two words, which changes nothing.
    chunks[1].contents = Uint8Array.from([...chunks[1].contents.subarray(0, 8), ...wordBytes(16, 21 | 128, 2, 0, 0)]);
    expect((await verify_replay(fileOf(replay, chunks))).ok).toBe(true);
    await expectRejection(verify_replay(fileOf(replay, chunks), { world }), 'not_an_input', 'in 16 bytes');
  });

  test.each([
    ['tick rate', 0, 30],
    ['up axis', 4, 1],
  ])("another %s ahead of the level's own state is refused", async (_, offset, value) => {
    const replay = await upload();
    const chunks = chunksOf(replay);
    viewOf(chunks[0].contents).setUint32(offset, value, true);
    await expectRejection(verify_replay(fileOf(replay, chunks), { world }), 'damaged_data');
  });
});

describe('a seek', () => {
  test('never goes by a keyframe that the steps do not lead to', async () => {
    const [honest, cheat] = [await upload(), await upload(teleporting)];
    const keyframes = storedChunksOf(cheat).filter(({ kind }) => kind === CHUNK.keyframe);
    const chunks = storedChunksOf(honest);
    (chunks.findLast(({ kind }) => kind === CHUNK.keyframe) ?? expect.fail()).contents = keyframes[2].contents;
    const forged = fileOf(honest, chunks);
    await expectRejection(verify_replay(forged, { world }), 'damaged_data', 'keyframe after 30 steps');
    const playback = await load_replay(forged, { world });
    for (const start of [0, 15]) {
      playback.seek(start);
      expectRefusal(() => playback.seek(TICKS), 'damaged_data', 'keyframe after 30 steps');
      // Half a second at 4 m/s.
      expect(playback.world.get_character(PLAYER)?.get_position().x).toBeCloseTo(2, 3);
    }
  });

  test('goes by one that they have led to', async () => {
    const playback = await load_replay(await upload(), { world });
    playback.seek(TICKS);
    const hash = playback.world.hash();
    playback.seek(3);
    const recorder = playback.world.record({ rollback_ticks: 0 });
    playback.seek(TICKS);
    expect(await verify_replay(recorder.finish())).toMatchObject({ ok: true, ticks: 0, hash });
  });
});

describe('players', () => {
  const moving = (id: number) => upload(({ world }) => world.get_character(id)?.set_move(1, 0), 3);

  test('are the lowest id by default, and whoever is listed otherwise', async () => {
    const [first, second] = [await moving(GUARD), await moving(PLAYER)];
    for (const options of [{ world: world.world.serialize() }, { inputs_only: true }]) {
      expect(await verify_replay(first, options)).toMatchObject({ ok: true, judged: 'inputs' });
      await expectRejection(verify_replay(second, options), 'not_an_input', 'id 2, which is not among the players');
      expect((await verify_replay(second, { ...options, players: [PLAYER] })).ok).toBe(true);
      await expectRejection(verify_replay(first, { ...options, players: [] }), 'not_an_input');
    }
    await expectRejection(verify_replay(first, { players: [PLAYER] }), 'not_an_input');
  });

  test('take the place of the script only where they are listed', async () => {
    expect((await verify_replay(await upload(steering), { world, players: [GUARD, PLAYER] })).ok).toBe(true);
    await expectRejection(verify_replay(await moving(GUARD), { world, players: [GUARD] }), 'not_an_input', 'lacks');
  });

  test('that cannot be meant are refused', async () => {
    const replay = await upload();
    await expectRejection(verify_replay(replay, { world, players: [3] }), 'invalid_value', 'id 3');
    await expectRejection(verify_replay(replay, { players: [0] }), 'out_of_range', 'players[0]');
    await expectRejection(verify_replay(replay, { players: 1 as never }), 'wrong_type');
    await expectRejection(verify_replay(replay, { players: [1], inputs_only: false }), 'conflicting_options');
    await expectRejection(verify_replay(replay, { world: world.world as never }), 'wrong_type', 'load_level');
  });
});

describe('the command', () => {
  const folder = mkdtempSync(join(tmpdir(), 'surefoot-judging-'));
  const surefoot = (words: string) => callCommand(folder, words.split(' '));
  const put = (name: string, contents: string | Uint8Array) => writeFileSync(join(folder, name), contents);

  beforeAll(async () => {
    mkdirSync(join(folder, 'uploads'));
    put('level.json', TEXT);
    put('start.world', world.world.serialize());
    put('uploads/steered', await upload(steering));
    put('uploads/teleported', await upload(teleporting));
    expect((await surefoot('run level.json --ticks 30 --record uploads/honest')).status).toBe(0);
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('judges each upload by the level, on every thread', async () => {
    const { status, stdout } = await surefoot('verify uploads --world level.json --jobs 2 --json');
    const refused = { status: 'refused', error: { code: 'not_an_input' } };
    expect(status).toBe(1);
    expect(JSON.parse(stdout).results).toMatchObject([
      { status: 'verified', judged: 'inputs', judged_start: true, players: [PLAYER], non_input_commands: 2 },
      refused,
      refused,
    ]);
  });

  test.each(['--any-commands', '--version'])(
    'does not obey an upload named %s, which a shell has listed',
    async (name) => {
      put(name, '');
      const result = await surefoot(`verify ${name} uploads/teleported --world level.json`);
      rmSync(join(folder, name));
      expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('an option and a file') });
    },
  );

  test('refuses a teleport against a serialized world', async () => {
    put('short', await upload((level) => level.get_character('guard').teleport([40, 0, 1.2]), 1));
    expect(await surefoot('verify short --world start.world')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^refused: .*teleport/),
    });
  });

  test.each([
    ['teleported', 'only the hashes, not how it was played (3 commands are not input)'],
    [
      'teleported --world level.json --any-commands',
      'only the start and the hashes, not how it was played (3 commands are not input)',
    ],
    [
      'honest --world level.json',
      'the start, the hashes, and that the player did nothing but give input to character 2',
    ],
    [
      'steered --world level.json --players 1,2',
      'the start, the hashes, and that the player did nothing but give input to characters 1, 2',
    ],
  ])('says what it judged of %s', async (words, grounds) => {
    const { status, stdout } = await surefoot(`verify uploads/${words}`);
    expect([status, stdout.replace(/hash \w{16}/, 'hash H')]).toEqual([
      0,
      `verified: 30 ticks, ending on hash H; judged ${grounds}\n`,
    ]);
  });

  test('says so when a level has no player', async () => {
    put('empty.json', '{ "version": 1, "bodies": [{ "shape": { "type": "sphere", "radius": 1 } }] }');
    await surefoot('run empty.json --ticks 2 --record idle');
    expect((await surefoot('verify idle --world empty.json')).stdout).toContain(
      'judged the start, the hashes, and that nobody interfered (there is no player)\n',
    );
  });

  test('verifies a walk about a bare mesh that is read the same way, and no teleport in it', async () => {
    const mesh = 'v -200 0 200\nv 200 0 200\nv 200 0 -200\nv -200 0 -200\nf 1 2 3 4\n';
    put('floor.obj', mesh);
    expect((await surefoot('run floor.obj --scale 0.01 --ticks 30 --record walk')).status).toBe(0);
    const level = await load_level(mesh, { mesh: { scale: 0.01 } });
    expect((await verify_replay(readFileSync(join(folder, 'walk')), { world: level })).ok).toBe(true);
    const recorder = level.world.record();
    level.get_character('player').teleport([1, 1, 1.2]);
    put('leap', recorder.finish());
    expect((await surefoot('verify walk leap --world floor.obj --scale 0.01')).stdout).toMatch(
      /^walk: verified.*\nleap: refused.*teleport/,
    );
  });

  test.each([
    ['--world level.json --players 3', 'id 3'],
    ['--world level.json --any-commands --inputs-only', 'cannot be used with'],
    ['--world start.world --scale 2', 'is for a model'],
    ['--root .', 'the level that --world names'],
  ])('%s is bad usage, and is held against no upload', async (words, reason) => {
    const expected = { status: 2, stdout: '', stderr: expect.stringContaining(reason) };
    expect(await surefoot(`verify uploads ${words}`)).toMatchObject(expected);
  });
});
