import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { create_world } from 'surefoot';
import { create_host } from 'surefoot/net';
import { afterAll, expect, test } from 'vitest';
import { create_game, inputAt, play, RUN_TICKS } from '../net/replay/coins.js';
import { callCommand, spawnCommand } from './command.js';

const COINS = fileURLToPath(new URL('../net/replay/coins.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'surefoot-matches-'));
afterAll(() => rmSync(folder, { recursive: true }));
const write = (name: string, contents: string | Uint8Array) => writeFileSync(join(folder, name), contents);
const call = (...words: string[]) => callCommand(folder, words);

const honest = await play();
const host = create_host(await create_game({ hooks: { on_command() {} } }));
const recorder = host.record();
host.join({ local: true, data: Uint8Array.of(0xab, 1) });
host.command(Uint8Array.of(27));
host.advance(3 / 60);
const hosted = recorder.finish();
write('honest.match', honest.replay);
write('hosted.match', hosted);
write('world.replay', (await create_world()).record().finish());

test('a folder is verified file by file, whatever a file makes the game do', async () => {
  mkdirSync(join(folder, 'uploads'));
  const uploads = {
    '1-throws': (await play({}, () => ({ crouch: true }), 2)).replay,
    '2-exits': (await play({}, () => ({ drop: true }), 2)).replay,
    '3-honest': honest.replay,
    '4-faster': (await play({ character: { walk_speed: 8 } }, inputAt, 2)).replay,
    '5-hosted': hosted,
    '6-version': (await play({ hooks: { version: '\u001b[2J' } }, inputAt, 2)).replay,
    '7-cut': honest.replay.subarray(0, -1),
    '8-world': readFileSync(join(folder, 'world.replay')),
  };
  for (const [name, bytes] of Object.entries(uploads)) write(`uploads/${name}`, bytes);
  // It lies outside any package, and logs.
  write(
    'game.mjs',
    `import { create_game as coins } from ${JSON.stringify(new URL('../net/replay/coins.js', import.meta.url).href)};
    import 'surefoot';
    console.log('loaded');
    const check_input = ({ crouch, drop }) => drop ? process.exit(3) : !crouch || null.field;
    export const create_game = () => coins({ hooks: { check_input } });`,
  );
  const { status, stdout } = spawnCommand(folder, ['verify', '--game', 'game.mjs', '--json', '--jobs', '2', 'uploads']);
  const { results, ...counts } = JSON.parse(stdout);
  expect([status, counts]).toEqual([2, { verified: 1, mismatch: 1, refused: 3, unreadable: 3 }]);
  expect(results.map((result) => `${result.status} ${result.error?.code ?? result.ticks}`)).toEqual([
    'refused game_failed',
    'unreadable crashed',
    `verified ${RUN_TICKS}`,
    'mismatch 0',
    'refused not_an_input',
    'refused game_differs',
    'unreadable damaged_data',
    'unreadable wrong_format',
  ]);
  expect(results[2]).toEqual({
    file: join('uploads', '3-honest'),
    status: 'verified',
    judged: 'game',
    ticks: RUN_TICKS,
    hash: honest.hashes[RUN_TICKS],
    events: honest.events.filter(({ type }) => type === 'coin'),
    players: [{ id: 1, joined: 1, data: '', silent_ticks: 0 }],
    commands: [],
  });
  expect(results[4].error.message).toContain('use --trust-host');
  expect(results[7].error.message).toContain('verify it without --game');
});

test('a verdict says in words what was judged, and what was trusted', async () => {
  const { status, stdout } = await call(
    'verify',
    '--game',
    COINS,
    '--trust-host',
    '--jobs=1',
    'honest.match',
    'hosted.match',
  );
  const judged = "judged by the game's own rules, with 1 player";
  expect([status, ...stdout.split('\n')]).toEqual([
    0,
    `honest.match: verified: 240 ticks, ending on hash ${honest.hashes[RUN_TICKS]}; ${judged}; events: coin 3`,
    `hosted.match: verified: 3 ticks, ending on hash ${host.world.hash()}; ${judged}, trusting the host for the join data of 1 player and 1 command; events: none`,
    '2 verified, 0 mismatch, 0 refused, 0 unreadable',
    '',
  ]);
});

write('empty.mjs', 'export const createGame = () => {};');
write('broken.mjs', "import './absent.js';");
test.each([
  ['verify --game broken.mjs honest.match', "cannot load the game 'broken.mjs': Cannot find module"],
  ['verify honest.match', 'add --game FILE'],
  ['verify --trust-host honest.match', '--trust-host is for match replays, which --game verifies'],
  ['verify --game empty.mjs --world world.replay honest.match', 'cannot be used with'],
  ['verify --game absent.mjs honest.match', "cannot read 'absent.mjs': no such file"],
  [
    'verify --game empty.mjs honest.match',
    "cannot load the game 'empty.mjs': it exports no function named 'create_game'",
  ],
  ['inspect --events honest.match', 'surefoot verify --game FILE'],
  ['diff world.replay honest.match', 'surefoot verify --game FILE'],
])('%s says what is wrong', async (words, message) => {
  const { status, stdout, stderr } = await call(...words.split(' '));
  expect([status, stdout, stderr]).toEqual([2, '', expect.stringContaining(message)]);
});

test('inspect tells all that a match replay says without its game', async () => {
  const { status, stdout } = await call('inspect', 'hosted.match');
  expect([status, ...stdout.split('\n').slice(1)]).toEqual([
    0,
    "game      version 'coins 1', tick_rate 60, input_bytes 0, buttons [double_jump]",
    'length    3 ticks, 0.05 s, from tick 0',
    'inputs    0 changes',
    'players   1',
    '          1: from tick 1 to the end, with data ab01',
    'commands  1',
    '          at tick 1: 1b',
    "verdict   none: that takes 'surefoot verify --game FILE', and --trust-host since it has join data for player 1 at tick 1",
    '',
  ]);
  // The stick, the jump, and the button down and up.
  const summary = { kind: 'match', bytes: honest.replay.length, ticks: RUN_TICKS, seconds: 4, input_changes: 4 };
  expect(JSON.parse((await call('inspect', '--json', 'honest.match')).stdout)).toMatchObject(summary);
});

test("a file's text cannot steer the terminal", async () => {
  const version = 'a\u001b[2J\nverdict   verified\u202e';
  write('text.match', (await play({ hooks: { version } }, inputAt, 1)).replay);
  const [plain, json] = [await call('inspect', 'text.match'), await call('inspect', '--json', 'text.match')];
  expect(plain.stdout).toContain("version 'a\\u001b[2J\\u000averdict   verified\\u202e'");
  expect(json.stdout).toMatch(/^[ -~]*\n$/);
  expect(JSON.parse(json.stdout).version).toBe(version);
});

test('recover salvages a match replay', async () => {
  write('cut.match', honest.replay.subarray(0, -3));
  expect((await call('recover', 'cut.match', 'whole.match')).stdout).toContain('recovered 240 ticks');
  expect(readFileSync(join(folder, 'whole.match'))).toEqual(Buffer.from(honest.replay));
});

test("of a room's two replays, a folder gives the one that the command can check", async () => {
  mkdirSync(join(folder, 'rooms'));
  const world = readFileSync(join(folder, 'world.replay'));
  for (const name of ['a.replay', 'b.replay', 'lone.replay']) write(`rooms/${name}`, world);
  for (const name of ['a.match', 'b.match.partial', 'only.match']) write(`rooms/${name}`, honest.replay);
  const listed = (...words: string[]): string[] =>
    JSON.parse(spawnCommand(folder, ['verify', '--json', '--jobs', '1', ...words, 'rooms']).stdout).results.map(
      ({ file, status }) => `${file.slice('rooms/'.length)} ${status}`,
    );
  expect(listed()).toEqual(['a.replay verified', 'b.replay verified', 'lone.replay verified', 'only.match unreadable']);
  expect(listed('--game', COINS)).toEqual([
    'a.match verified',
    'b.match.partial verified',
    'lone.replay unreadable',
    'only.match verified',
  ]);
});
