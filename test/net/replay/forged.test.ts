// Files that no honest host would write.
import { recover_replay } from 'surefoot';
import { create_host, load_match, verify_match } from 'surefoot/net';
import { expect, test } from 'vitest';
import { RULES_VERSION } from '../../../src/generated/layout.js';
import { expectRejection, unlessRefused } from '../../api/refusals.js';
import { fileOf, storedChunksOf } from '../../storage/files.js';
import { Random } from '../../support/random.js';
import { sized as sweepSize } from '../../tiers/size.js';
import { create_game, inputAt, play } from './coins.js';
import {
  CHUNK,
  command,
  FLAG,
  FULL_MOVE,
  input,
  join,
  leave,
  matchOf,
  type Script,
  varint,
  withTicks,
} from './files.js';

const { replay: model } = await play({}, inputAt, 3);
const never = () => expect.fail('The game was made.');

/** As a forger would: it asks the verifier for each hash in turn. */
async function withTrueHashes(script: Script, length: number): Promise<Uint8Array> {
  const hashes: number[] = [];
  for (;;) {
    const file = matchOf(model, script, length, hashes);
    const { mismatch } = await verify_match(file, create_game, { trust_host: true });
    if (!mismatch) return file;
    hashes.push(Number.parseInt(mismatch.actual, 16));
  }
}

test('the documented bytes are those that a host writes', async () => {
  const host = create_host(await create_game({ hooks: { on_command() {} } }));
  const recorder = host.record();
  const [first, second] = [host.join({ local: true }), host.join({ local: true, data: Uint8Array.of(9) })];
  first.set_input({ x: -0.5, y: 1, crouch: true });
  host.advance(2 / 60);
  first.set_input({ x: -0.25, y: 1, yaw: -Math.PI / 2, crouch: true, buttons: { double_jump: true } });
  second.close();
  host.command(Uint8Array.of(4, 5));
  host.advance(1 / 60);
  const script = {
    1: [join(1), input(1, { x: -FULL_MOVE / 2, y: FULL_MOVE, flags: FLAG.crouch }), join(2, [9])],
    3: [input(1, { x: FULL_MOVE / 4, yaw: -65_536 / 4, buttons: 1 }), leave(2), command([4, 5])],
  };
  const replay = recorder.finish();
  expect(replay).toEqual(await withTrueHashes(script, 3));
  const text = (word: string) => [word.length, ...Buffer.from(word)];
  const terms = [...storedChunksOf(replay)[0].contents];
  expect([...replay.subarray(0, 8)]).toEqual([...Buffer.from('SFMR'), 1, 0, RULES_VERSION, 0]);
  expect([terms.slice(0, 2), terms.slice(6)]).toEqual([
    [60, 0],
    [0, ...text('coins 1'), ...text('double_jump')],
  ]);
});

const crowd = Array.from({ length: 257 }, (_, index) => join(index + 1));
test.each<[string, number[][], string]>([
  ['a longer move', [input(1, { y: FULL_MOVE + 1 })], 'longer than 1'],
  ['a button that is not declared', [input(1, { buttons: 2 })], 'a button that the game does not have'],
  ['a flag that does not exist', [input(1, { flags: 16 })], 'a button that the game does not have'],
  ['a move while silent', [input(1, { x: 1, flags: FLAG.silent })], 'acts while silent'],
  ['a press while silent', [input(1, { flags: FLAG.silent | FLAG.jump })], 'acts while silent'],
  ['a button while silent', [input(1, { flags: FLAG.silent, buttons: 1 })], 'acts while silent'],
  ['two inputs in a tick', [input(1, { x: 1 }), input(1, { x: 1 })], 'out of order'],
  ['joins in another order', [join(3), join(2)], 'out of order'],
  ['a command ahead of a player', [command([]), join(2)], 'out of order'],
  ['input for one who is not there', [input(2, { x: 1 })], 'player 2 acts in it without having joined'],
  ['a second join', [join(1)], 'player 1 joins it twice'],
  ['a player 0', [join(0)], 'no known kind'],
  ['a change of another kind', [[12]], 'no known kind'],
  ['a field of another kind', [[8, ...varint(128)]], 'a field that does not exist'],
  ['too high a rise', [[8, 64, ...varint(2 * 65)]], 'a rise in it is more than 1'],
  ['too many at once', crowd.slice(1), 'more than 256 players at once'],
  ['a command that claims 4 GiB', [[3, ...varint(2 ** 32)]], 'more than 65536 bytes'],
])('%s is refused, even from a trusted host', async (_, changes, message) => {
  const file = matchOf(model, { 1: [join(1)], 40: changes }, 40);
  await expectRejection(verify_match(file, never, { trust_host: true }), 'damaged_data', message);
});

test('a player cannot come back to its start under the same id, or as another within max_players', async () => {
  const again = (id: number) => matchOf(model, { 1: [join(1)], 2: [leave(1)], 3: [join(id)] }, 3);
  await expectRejection(verify_match(again(1), never), 'damaged_data', 'player 1 joins it twice');
  await expectRejection(verify_match(again(2), never, { max_players: 1 }), 'limit_exceeded', 'has player 2');
});

test('a skipped id counts towards max_players, so a solo player cannot choose its start', async () => {
  const file = matchOf(model, { 1: [join(2)] }, 1);
  await expectRejection(verify_match(file, never, { max_players: 1 }), 'limit_exceeded', 'has player 2');
  const far = matchOf(model, { 1: [join(2 ** 32 - 1)] }, 1);
  await expectRejection(verify_match(far, never, { trust_host: true }), 'limit_exceeded', 'max_players');
});

test('a player falls silent only after a quarter of a second at the same move', async () => {
  const silentAt = (tick: number) =>
    matchOf(model, { 1: [join(1)], 20: [input(1, { x: 5 })], [tick]: [input(1, { x: -5, flags: FLAG.silent })] }, 40);
  await expectRejection(verify_match(silentAt(34), never), 'not_an_input', 'player 1 fall silent at tick 34');
  expect((await verify_match(silentAt(35), create_game)).players).toMatchObject([{ silent_ticks: 6 }]);
});

test('a file cannot bring a state, or claim ticks that it lacks', async () => {
  const [terms, ticks, end] = storedChunksOf(model);
  for (const kind of [1, 2, 4, 5, CHUNK.terms, 8]) {
    const file = fileOf(model, [terms, ticks, { kind, contents: new Uint8Array(8) }, end]);
    await expectRejection(verify_match(file, never), 'damaged_data', 'a kind that does not belong there');
  }
  await expectRejection(verify_match(withTicks(model, varint(9_000_000)), never), 'damaged_data', 'count of its ticks');
});

test('a file of a later release is refused by name', async () => {
  for (const at of [4, 6]) {
    const later = model.with(at, model[at] + 1);
    await expectRejection(verify_match(fileOf(later, storedChunksOf(model)), never), 'unsupported_version');
  }
});

test('every flipped bit is found', async () => {
  for (let bit = 0; bit < 8 * model.length; bit++)
    await expectRejection(verify_match(model.with(bit >> 3, model[bit >> 3] ^ (1 << (bit & 7))), never));
});

test('with its checksums repaired, a changed file is refused, or is a run of the game', async () => {
  const script = {
    1: [join(1), input(1, { y: FULL_MOVE }), join(2, [1, 2])],
    3: [input(1, { x: 300, yaw: -900, flags: FLAG.jump, buttons: 1 }), input(2, { y: -FULL_MOVE }), command([7])],
    5: [leave(2), join(3)],
  };
  const sound = await withTrueHashes(script, 6);
  const outcomes = { refused: 0, mismatch: 0, verified: 0 };
  for (let seed = 0; seed < sweepSize(120, 4000); seed++) {
    const random = new Random(seed);
    const chunks = storedChunksOf(sound);
    const chunk = chunks[random.chance(0.85) ? 1 : random.below(3)];
    const bytes = [...chunk.contents];
    for (let edits = 1 + random.below(2); edits > 0; edits--) {
      const at = random.below(bytes.length);
      const byte = random.pick([0, 0x7f, 0x80, 0xff, random.below(256), bytes[at] ^ (1 << random.below(8))]);
      bytes.splice(at, random.pick([0, 1, 1, 1]), ...(random.chance(0.9) ? [byte] : []));
    }
    chunk.contents = Uint8Array.from(bytes);
    const file = fileOf(sound, chunks);
    const verdict = await unlessRefused(() => verify_match(file, create_game, { trust_host: true }));
    outcomes[verdict ? (verdict.ok ? 'verified' : 'mismatch') : 'refused']++;
    if (verdict?.ok) {
      const playback = await load_match(file, create_game);
      playback.seek(playback.length);
      expect(playback.world.hash()).toBe(verdict.hash);
    }
    const recovery = await unlessRefused(() => recover_replay(file));
    if (verdict) expect(recovery).toEqual({ replay: file, ticks: expect.any(Number), lost_bytes: 0 });
  }
  for (const count of Object.values(outcomes)) expect(count).toBeGreaterThan(2);
});
