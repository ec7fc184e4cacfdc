// Replays and snapshots of rules 1, as that release stored them.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create_world, load_replay, load_world, verify_replay } from 'surefoot';
import { load_level } from 'surefoot/level';
import { describe, expect, test, vi } from 'vitest';
import { ROOT } from '../../scripts/root.js';
import { RULES_VERSION, SNAPSHOT_FORMAT } from '../../src/generated/layout.js';
import * as page from '../../src/index.js';
import { callCommand } from '../cli/command.js';
import { FIXTURES } from '../fixtures/folders.js';
import { LANES } from '../fixtures/lanes.js';
import { openLevel } from '../fixtures/level.js';
import { createYard, inLane, LAST_TICK, objectsOf, playYard, SNAPSHOT_TICK, WORLD_TICK } from '../fixtures/yard.js';
import { sealSnapshot, withMoveReversed } from '../storage/files.js';
import { expectNear } from '../support/expect.js';

const FOLDER = join(FIXTURES, 'rules-1-format-1');
const read = (name) => new Uint8Array(readFileSync(join(FOLDER, name)));
const core = readFileSync(join(ROOT, 'cores/rules-1.wasm'));
const refusal = (code, message) => expect.objectContaining({ code, message: expect.stringContaining(message) });

describe('a page', () => {
  test('is told which file it needs', async () => {
    for (const open of [page.verify_replay, page.load_replay])
      await expect(open(read('yard.replay'))).rejects.toEqual(refusal('missing_core', "'surefoot/cores/rules-1.wasm'"));
  });

  test.each([
    ['bytes', () => core],
    ['a Response', async () => new Response(core)],
    ['a module', () => WebAssembly.compile(core)],
  ])('may give the core as %s, and is asked once', async (_, give) => {
    const load_core = vi.fn(give);
    expect(await page.verify_replay(read('yard.replay'), { load_core })).toMatchObject({ ok: true, past_rules: 1 });
    expect((await page.load_replay(read('yard.replay'), { load_core })).step()).toBeDefined();
    expect(load_core.mock.calls).toEqual([[1]]);
  });

  test("is not asked for a replay of today's rules", async () => {
    const load_core = vi.fn();
    const verdict = await page.verify_replay((await create_world()).record().finish(), { load_core });
    expect([verdict.past_rules, load_core.mock.calls]).toEqual([undefined, []]);
  });

  test.each([
    [
      "today's core",
      () => readFileSync(join(ROOT, 'dist/core.wasm')),
      'wrong_core',
      `the core of rules ${RULES_VERSION}`,
    ],
    ['a web page', () => new Response('<!doctype html>'), 'wrong_core', 'not WebAssembly'],
    ['an empty module', () => Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0), 'wrong_core', 'some other WebAssembly'],
    ['no file', () => new Response('', { status: 404 }), 'missing_core', 'status 404'],
    ['an error', () => Promise.reject(new Error('offline')), 'missing_core', 'offline'],
    ['a URL', () => '/rules-1.wasm', 'wrong_type', 'what load_core gives'],
  ])('that gives %s is told so', async (_, load_core, code, message) => {
    await expect(page.verify_replay(read('yard.replay'), { load_core })).rejects.toEqual(refusal(code, message));
  });
});

describe('verifying', () => {
  test('finds a changed input on its tick', async () => {
    // The fourth errand is a facing, whose value lies where a move's does.
    const { ok, mismatch } = await verify_replay(withMoveReversed(read('errands.replay'), 3));
    expect([ok, mismatch.tick]).toEqual([false, 4]);
  });

  test("holds a run of today's rules to a world that was stored under the old", async () => {
    const world = await load_world(read('yard.world'));
    const recorder = world.record();
    objectsOf(world, 0).character.jump();
    world.step();
    const verdict = await verify_replay(recorder.finish(), { world: read('yard.world') });
    expect(verdict).toEqual({ ok: true, judged: 'inputs', ticks: 1, hash: world.hash() });
  });

  test("refuses a run of the old rules on a world that was stored under today's", async () => {
    const world = (await load_world(read('yard.world'))).serialize();
    await expect(verify_replay(read('yard.replay'), { world })).rejects.toEqual(
      refusal('start_differs', 'under rules 1'),
    );
  });
});

describe.each([
  ['verify_replay', page.verify_replay],
  ['load_replay', page.load_replay],
])('allow_past_rules of %s', (_, open) => {
  test('is on by default, so a stored run still serves its level', async () => {
    expect((await open(read('level.replay'), { world: await openLevel(), load_core: () => core })).past_rules).toBe(1);
  });

  test('refuses an old run when off, with or without a world, and loads no core', async () => {
    const load_core = vi.fn(() => core);
    const message = `under rules 1, and only today's rules ${RULES_VERSION} are allowed. Record the run again`;
    for (const world of [await openLevel(), undefined]) {
      await expect(open(read('level.replay'), { world, load_core, allow_past_rules: false })).rejects.toEqual(
        refusal('start_differs', message),
      );
    }
    expect(load_core).not.toHaveBeenCalled();
  });

  test("admits a run of today's rules when off", async () => {
    const world = await openLevel();
    const replay = world.world.record().finish();
    expect(await open(replay, { world, allow_past_rules: false })).not.toHaveProperty('past_rules');
  });

  test('must be a boolean', async () => {
    await expect(open(read('level.replay'), { allow_past_rules: 'false' })).rejects.toEqual(
      refusal('wrong_type', 'allow_past_rules'),
    );
  });
});

describe('the start of an old run', () => {
  // One step of `twoBoxes()`, as 0.1.0 recorded it. Its snapshot has policies for the second box alone.
  const replay = readFileSync(new URL('two-boxes-rules-1.replay', import.meta.url));
  const shape = { type: 'box', half_extents: [1, 1, 1] };
  const twoBoxes = ({ first = {}, second = {}, player = {} } = {}) =>
    load_level(
      JSON.stringify({
        version: 1,
        bodies: [
          { shape, ...first },
          { shape, position: [5, 0, 0], crush: { response: 'kill' }, ...second },
        ],
        characters: [{ position: [0, 0, 5], ...player }],
      }),
    );
  const [wedge, killingWedge] = ['stop', 'kill'].map((response) => ({ crush: { response, wedge_angle: 0 } }));

  test.each([
    ['a body that had no policies', { first: wedge }],
    ['a body that had some', { second: killingWedge }],
  ])('is not held to a newer setting of %s', async (_, changes) => {
    expect(await verify_replay(replay, { world: await twoBoxes(changes) })).toMatchObject({ ok: true, past_rules: 1 });
  });

  test.each([
    ['body 1: crush.response', { first: killingWedge }],
    ['body 2: crush.response', { second: wedge }],
    ['body 2: crush.response', { second: { crush: undefined } }],
    ['body 2: crush.warning_ticks', { second: { crush: { ...killingWedge.crush, warning_ticks: 1 } } }],
    ['body 1: layers', { first: { ...wedge, layers: 2 } }],
    ['body 1: position', { first: { ...wedge, position: [0, 0, 0.001] } }],
    ['character 1: walk_speed', { first: wedge, player: { walk_speed: 1 } }],
  ])('is still held to %s (%#)', async (field, changes) => {
    await expect(verify_replay(replay, { world: await twoBoxes(changes) })).rejects.toEqual(
      refusal('start_differs', field),
    );
  });

  test("is the only one that is let off: a run of today's rules is held to the newer setting", async () => {
    const today = (await twoBoxes()).world.record().finish();
    await expect(verify_replay(today, { world: await twoBoxes({ first: wedge }) })).rejects.toEqual(
      refusal('start_differs', 'body 1: crush.wedge_angle'),
    );
  });
});

describe('watching', () => {
  test('gives the events of the old core', async () => {
    const playback = await load_replay(read('yard.replay'));
    const events = [];
    for (let batch = playback.step(); batch; batch = playback.step()) events.push(...batch);
    const jumper = 1 + LANES.findIndex(({ name }) => name.startsWith('a jump'));
    expect(events.filter(({ character }) => character === jumper).slice(0, 2)).toEqual([
      { type: 'jumped', tick: 51, character: jumper, body: jumper },
      { type: 'left_ground', tick: 51, character: jumper, body: jumper },
    ]);
  });

  test('draws characters between ticks, after a step and after a seek', async () => {
    const { world, seek, step } = await load_replay(read('yard.replay'));
    const lane = LANES.findIndex(({ name }) => name.startsWith('a jump'));
    const expectBetweenTicks = () => {
      const [before, after] = [world.tick - 1, world.tick].map((tick) =>
        inLane(lane, LANES[lane].after(tick).character),
      );
      const middle = before.map((part, axis) => (part + after[axis]) / 2);
      expectNear(objectsOf(world, lane).character.get_render_pose(0.5).position, middle, 1e-4);
    };
    seek(55 - WORLD_TICK);
    expectBetweenTicks();
    step();
    expectBetweenTicks();
  });

  test('draws a teleport as one', async () => {
    const { world, seek } = await load_replay(read('errands.replay'));
    // The ninth errand.
    seek(9);
    expectNear(world.get_character(1).get_render_pose(0).position, [-2, 1.2, 0], 1e-3);
  });

  test('keeps each handle with its object', async () => {
    const { world, seek } = await load_replay(read('errands.replay'));
    seek(1);
    const [player, guest] = world.get_characters();
    seek(20);
    expect(world.get_characters()).toEqual([player]);
    expect(() => guest.get_position()).toThrow(refusal('stale_handle', 'character 2'));
    seek(0);
    seek(2);
    expect(world.get_character(2)).toBe(guest);
  });

  test('stops when the game changes the world, until the next seek', async () => {
    const { world, seek, step } = await load_replay(read('errands.replay'));
    seek(3);
    const hash = world.hash();
    world.get_character(2).remove();
    expect(step).toThrow(refusal('replay_mismatch', 'its world has been changed'));
    seek(3);
    expect([world.hash(), world.get_characters().length]).toEqual([hash, 2]);
  });

  test("gives a world that can be stored, and played on under today's rules", async () => {
    const { world, seek } = await load_replay(read('yard.replay'));
    seek(SNAPSHOT_TICK - WORLD_TICK);
    const [copy, restored] = [await load_world(world.serialize()), await createYard()];
    restored.restore(read('yard.snapshot'));
    for (const each of [copy, restored]) playYard(each, LAST_TICK);
    expect(copy.hash()).toBe(restored.hash());
  });
});

describe('an old snapshot that is', () => {
  const snapshot = read('yard.snapshot');

  test.each([
    ['changed', snapshot.with(200, snapshot[200] ^ 1), 'checksum'],
    ['cut short', sealSnapshot(snapshot.slice(0, -8)), 'cut short'],
    ['too long', sealSnapshot(Uint8Array.of(...snapshot, ...new Uint8Array(8))), 'should end after'],
  ])('%s is refused, and changes nothing', async (_, bytes, message) => {
    const world = await createYard();
    const hash = world.hash();
    expect(() => world.restore(bytes)).toThrow(refusal('damaged_data', message));
    expect(world.hash()).toBe(hash);
  });
});

test('the command verifies, inspects, exports and compares them', () => {
  const surefoot = (...words) =>
    execFileSync(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...words], { cwd: FOLDER, encoding: 'utf8' });
  expect(surefoot('verify', 'level.replay', '--world', '../level-1/level.json')).toContain('under the past rules 1');
  const characters = { start: LANES.length, end: LANES.length };
  expect(JSON.parse(surefoot('inspect', 'yard.replay', '--json'))).toMatchObject({ rules: 1, characters });
  expect(surefoot('inspect', 'yard.replay', '--events')).toContain('51,jumped');
  expect(surefoot('diff', 'yard.replay', 'yard.snapshot')).toBe(`the same at tick ${SNAPSHOT_TICK}\n`);
});

describe('the command', () => {
  const surefoot = (...words) => callCommand(FOLDER, words);
  const level = ['--world', '../level-1/level.json'];
  const today = (name) => `../rules-${RULES_VERSION}-format-${SNAPSHOT_FORMAT}/${name}`;

  test('names --no-past-rules only where a level has admitted an old run', async () => {
    expect((await surefoot('verify', 'level.replay', ...level)).stdout).toMatch(/^verified.*--no-past-rules/);
    for (const words of [['level.replay'], [today('level.replay'), ...level]])
      expect((await surefoot('verify', ...words)).stdout).toMatch(/^verified(?!.*--no-past-rules)/);
  });

  test('refuses only the old run with --no-past-rules', async () => {
    const files = ['level.replay', today('level.replay')];
    const { status, stdout } = await surefoot('verify', ...files, ...level, '--no-past-rules', '--json');
    const { results, ...counts } = JSON.parse(stdout);
    expect([status, counts]).toEqual([1, { verified: 1, mismatch: 0, refused: 1, unreadable: 0 }]);
    expect(results.find(({ file }) => file === 'level.replay').error).toEqual(refusal('start_differs', 'rules 1'));
  });

  test.each(['yard.replay', 'yard.world', 'yard.snapshot'])(
    'says that two of %s have different rules',
    async (name) => {
      expect((await surefoot('diff', name, today(name))).stdout).toContain(
        `the rules differ: '${name}' has rules 1 and '${today(name)}' has rules ${RULES_VERSION}`,
      );
      const rulesOf = async (first) =>
        JSON.parse((await surefoot('diff', first, name, '--json')).stdout).different_rules;
      expect(await rulesOf(today(name))).toEqual({ first: RULES_VERSION, second: 1 });
      expect(await rulesOf(name)).toBeUndefined();
    },
  );
});
