import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create_world, verify_replay } from 'surefoot';
import { afterAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/root.js';
import { CORPUS } from '../engines/corpus/index.js';
import { box, slab, wander } from '../engines/corpus/scene.js';
import { CHUNK, chunksOf, fileOf, storedChunksOf, viewOf, withMoveReversed } from '../storage/files.js';
import { Random } from '../support/random.js';

const folder = mkdtempSync(join(tmpdir(), 'surefoot-native-'));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (program, ...words) => spawnSync(join(ROOT, 'build/native', program), words, { encoding: 'utf8' });

/** What it prints: for a success on its output, and for a refusal among its errors. A crash is neither. */
function verify(...files) {
  const paths = files.map((_, index) => join(folder, `file-${index}`));
  for (const [index, bytes] of files.entries()) writeFileSync(paths[index], bytes);
  const { status, stdout, stderr } = run('verify', ...paths);
  expect([status, status === 0 ? stderr : stdout]).toEqual([stdout.startsWith('ok') ? 0 : 1, '']);
  return (stdout + stderr).trim();
}

test('walk prints what the same game gives in JavaScript', async () => {
  const world = await create_world();
  world.add_body({ shape: box(20, 20, 0.5), position: [0, 0, -0.5] });
  const hero = world.add_character({ position: [0, 0, 1.2], walk_speed: 5 });
  hero.set_move(1, 0);
  const lines: string[] = [];
  for (let tick = 0; tick < 120; tick++) {
    if (tick === 30) hero.jump();
    for (const event of world.step()) lines.push(`tick ${event.tick}: ${event.type}`);
  }
  expect(lines).toContain('tick 31: jumped');
  expect(run('walk').stdout).toBe([...lines, 'x 10.00, z 1.20', `hash ${world.hash()}`, ''].join('\n'));
});

// The recording starts before the scene is built, so the C host builds it too.
test.each(CORPUS)("every tick of '$name' has the hash that it has in Node", async (scene) => {
  const world = await create_world(scene.options);
  const recorder = world.record({ keyframe_ticks: 70 });
  const script = scene.build(world, () => {});
  for (let tick = 0; tick < scene.ticks; tick++) {
    await script(tick);
    world.step();
  }
  const replay = recorder.finish();
  const { ticks } = await verify_replay(replay);
  expect(ticks).toBeGreaterThanOrEqual(scene.ticks);
  expect(verify(replay)).toBe(`ok: ${ticks} steps, hash ${world.hash()}, judged by hashes`);
});

/** `posts` static bodies stand round the floor. With hundreds, the keyframes name a level. */
async function race({ posts = 0, cheat = (_world) => {} } = {}) {
  const world = await create_world();
  world.add_body(slab(30));
  const points = [0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2];
  for (let post = 0; post <= posts; post++)
    world.add_body({ shape: { type: 'hull', points }, position: [3 * post, 9, 0] });
  const hero = world.add_character({ position: [0, 0, 1.2] });
  world.add_character({ position: [-9, 0, 1.2] });
  const level = world.serialize();
  const recorder = world.record({ keyframe_ticks: 40 });
  for (let tick = 0; tick < 100; tick++) {
    if (tick === 50) cheat(world);
    wander([hero], tick);
    world.step();
  }
  return { level, replay: recorder.finish(), hash: world.hash() };
}

const { level, replay } = await race();

describe('given the world', () => {
  test.each([0, 300])('an honest run among %i posts passes', async (posts) => {
    const honest = await race({ posts });
    expect(storedChunksOf(honest.replay).map(({ kind }) => kind)).toContain(CHUNK.keyframe);
    expect(verify(honest.replay, honest.level)).toBe(`ok: 100 steps, hash ${honest.hash}, judged by inputs`);
  });

  test.each([
    ['a teleport', (world) => world.get_character(1).teleport([9, 0, 2])],
    ['a faster walk', (world) => world.get_character(1).configure({ walk_speed: 9 })],
    ["another's input", (world) => world.get_character(2).jump()],
  ])('%s is refused, though its hashes hold', async (_, cheat) => {
    const forged = await race({ cheat });
    expect(verify(forged.replay)).toMatch(/^ok/);
    expect(verify(forged.replay, level)).toMatch(/^After 50 steps the replay has .* not the player's input\.$/);
  });

  test('a run in another world is refused', async () => {
    expect(verify((await race({ posts: 1 })).replay, level)).toBe('The replay does not start from the world given.');
  });
});

function withChunk(kind, change) {
  const chunks = storedChunksOf(replay);
  change(chunks.find((chunk) => chunk.kind === kind).contents);
  return fileOf(replay, chunks);
}

test.each([
  ['a changed move', withMoveReversed(replay, 0), /^The replay is not true: at tick 1 the hash is/],
  [
    'a changed keyframe',
    withChunk(CHUNK.keyframe, (bytes) => bytes[bytes.length - 3]++),
    /its keyframe after 40 steps/,
  ],
  [
    'a changed start',
    withChunk(CHUNK.world, (bytes) => bytes[bytes.length - 3]++),
    /refuses a command: damaged_snapshot/,
  ],
  ['a tick rate of 0', withChunk(CHUNK.world, (bytes) => bytes.fill(0, 0, 4)), /its options are out of range/],
  [
    'too many steps',
    withChunk(CHUNK.packed, (bytes) => viewOf(bytes).setUint32(0, 2e7, true)),
    /over the limit of 10000000/,
  ],
  ['a flipped bit', replay.map((byte, at) => (at === 99 ? byte ^ 1 : byte)), /the chunk at byte 8 fails its checksum/],
  ['half a file', replay.subarray(0, 2000), /it is cut short at 2000 bytes/],
  ['no end', fileOf(replay, storedChunksOf(replay).slice(0, -1)), /it is cut short/],
  ['a byte too many', Buffer.concat([replay, Buffer.of(10)]), /it should end after/],
  ['an empty file', Buffer.of(), /^This is not a replay: it is empty/],
  ['a world', level, /^This is not a replay: it is a serialized world/],
  [
    'rules 1',
    readFileSync(join(ROOT, 'test/fixtures/rules-1-format-1/yard.replay')),
    /and rules 1, and .* still opens it/,
  ],
])('a replay with %s is refused with the cause', (_, bytes, cause) => {
  expect(verify(bytes)).toMatch(cause);
});

test('with any byte changed under right checksums, it gives the verdict that Node gives', async () => {
  const random = new Random(7);
  const pick = (count) => Math.floor(random.between(0, count));
  const verdicts = new Set<boolean>();
  for (let round = 0; round < 300; round++) {
    const chunks = round % 4 ? storedChunksOf(replay) : chunksOf(replay);
    const { contents } = chunks[pick(chunks.length)];
    contents[pick(round % 3 ? contents.length : Math.min(contents.length, 40))] ^= 1 << pick(8);
    const forged = fileOf(replay, chunks);
    const isSound = await verify_replay(forged).then(
      ({ ok }) => ok,
      () => false,
    );
    expect(verify(forged).startsWith('ok'), `round ${round}`).toBe(isSound);
    verdicts.add(isSound);
  }
  expect(verdicts.size).toBe(2);
});
