// Every policy at once. CARNIVAL_RUNS and CARNIVAL_SEED give a longer or another run.
import { create_world, load_world, verify_replay, type World } from 'surefoot';
import { expect, test } from 'vitest';
import { carnival, playCarnival, pressButtons, stageOf } from '../../support/carnival.js';
import { expectPosition } from '../../support/expect.js';
import { characterOf, type Level, populate } from '../../support/fairground.js';
import { pairs, range } from '../../support/fixtures.js';
import { Random } from '../../support/random.js';
import { positionOf } from '../../support/readings.js';
import { changeLevel, TO_Y_UP } from '../../support/reflect.js';
import { createScene } from '../../support/scene.js';
import { sized } from '../../tiers/size.js';

const SEEDS = range(Number(process.env.CARNIVAL_RUNS ?? sized(2, 5))).map(
  (run) => Number(process.env.CARNIVAL_SEED ?? 0) + run,
);
/** A slow rate makes every move long. Draw 737 then squeezes one character into another at 25 m/s. */
const RUNS = [...pairs(SEEDS, [60]), [737, 15], [1, 15], [2, 144]];
const TICKS = 300;
const REWIND = 7;

async function build(level: Level, up: 'y' | 'z' = 'z'): Promise<World> {
  const world = await create_world({ up });
  populate(world, level);
  return world;
}

function playTick(world: World, seed: number): string {
  playCarnival(stageOf(world), seed);
  return JSON.stringify([world.step(), world.hash()]);
}

test.each(RUNS)(
  'no rule is broken and no bound is met, with a rewind on every tick, draw %d at %d Hz',
  async (seed, tick_rate) => {
    const scene = await createScene({ tick_rate });
    populate(scene, carnival(seed));
    for (const _ of range(TICKS)) {
      playCarnival(scene, seed);
      scene.step();
    }
    expect(scene.eventsOf('limit_reached')).toEqual([]);
    expect(scene.eventsOf('landed').length).toBeGreaterThan(scene.world.get_characters().length);
  },
);

test('the draws meet every event between them', async () => {
  const types = new Set<string>();
  for (const seed of range(5)) {
    const world = await build(carnival(seed));
    for (const _ of range(TICKS)) for (const { type } of JSON.parse(playTick(world, seed))[0]) types.add(type);
  }
  expect([...types].sort().join(' ')).toBe(
    'crush crush_warning damage jumped killed landed left_ground lift_arrived lift_started overlap trigger_enter trigger_exit',
  );
});

test.each(SEEDS.slice(0, 2))('R1 rewinding 7 ticks on every tick, across kills and revivals, draw %d', async (seed) => {
  const [straight, world] = [await build(carnival(seed)), await build(carnival(seed))];
  const expected = range(TICKS).map(() => playTick(straight, seed));
  const saves = [world.save()];
  for (let end = 1; end <= TICKS; end++) {
    world.restore(saves[Math.max(0, end - REWIND)]);
    while (world.tick < end) {
      const { tick } = world;
      expect(playTick(world, seed)).toBe(expected[tick]);
      saves[tick + 1] = world.save();
    }
  }
  expect(expected.join()).toContain('killed');
});

test.each(SEEDS)('a world loaded anew every 20 ticks keeps in step, and the replay verifies, draw %d', async (seed) => {
  const world = await build(carnival(seed));
  const recorder = world.record();
  while (world.tick < TICKS) {
    const loaded = await load_world(world.serialize());
    for (const _ of range(20)) expect(playTick(loaded, seed)).toBe(playTick(world, seed));
    loaded.dispose();
  }
  expect(await verify_replay(recorder.finish())).toEqual({
    ok: true,
    judged: 'hashes',
    ticks: TICKS,
    hash: world.hash(),
  });
});

test.each(SEEDS)("the order of creation and of input changes nothing, nor does up: 'y', draw %d", async (seed) => {
  const [level, random] = [carnival(seed), new Random(seed)];
  const bodies = random.shuffled(level.bodies).sort((a, b) => Number('parent' in a) - Number('parent' in b));
  const shuffled = await build({ bodies, characters: random.shuffled(level.characters) });
  const [world, yUp] = [await build(level), await build(changeLevel(TO_Y_UP, level), 'y')];
  for (const tick of range(TICKS)) {
    for (const each of [world, shuffled, yUp]) pressButtons(each, seed, random.shuffled(each.get_characters()));
    const events = JSON.stringify(world.step());
    for (const each of [shuffled, yUp]) expect(JSON.stringify(each.step())).toBe(events);
    expect(shuffled.hash()).toBe(world.hash());
    for (const character of world.get_characters()) {
      expectPosition(characterOf(yUp, character.id), TO_Y_UP.point(positionOf(character)), tick + 1, 0);
    }
  }
});
