import { type BodyOptions, create_world, type Motion, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { CHARACTER_OPTIONS } from '../../src/host/character-table.js';
import { findDifference } from '../../src/storage/difference.js';
import { KINDS, randomShape } from '../core/world/queries/specimens.js';
import { declaredFeatures } from '../engines/coverage/declared.js';
import { expectNear } from '../support/expect.js';
import { pairs, range } from '../support/fixtures.js';
import { Random } from '../support/random.js';
import { Witness } from '../support/witness.js';
import { sized } from '../tiers/size.js';
import { type Case, commandsByTick } from '../torture/case.js';
import { additions, aim, obey } from '../torture/commands.js';
import { drawCase } from '../torture/draw/draw.js';
import { FIRST_FEATURE_SEED } from '../torture/draw/features.js';
import { expectRefusal, unlessRefused } from './refusals.js';
import { BOX } from './sample.js';

const TICKS = 30;
const UPS = ['z', 'y'] as const;
/** As many with each up axis. */
const CASES = UPS.flatMap((up) => {
  const cases: Case[] = [];
  for (let seed = FIRST_FEATURE_SEED; cases.length < sized(3, 40); seed++) {
    const drawn = drawCase(seed, TICKS);
    if ((drawn.world.up ?? 'z') === up) cases.push(drawn);
  }
  return cases;
});

const objectsOf = (world: World) => [...world.get_bodies(), ...world.get_characters()];

/** The hash after each tick. */
async function play(given: Case, afterCommands: (world: World) => void): Promise<string[]> {
  const stage = new Witness(await create_world(given.world));
  for (const command of additions(given)) obey(stage, command);
  return commandsByTick(given).map((commands) => {
    for (const command of commands) obey(stage, aim(stage.world, command));
    afterCommands(stage.world);
    stage.world.step();
    return stage.world.hash();
  });
}

describe('in random scenes', () => {
  test('configure(get_settings()) changes nothing, then or later', async () => {
    for (const given of CASES) {
      const reconfigured = await play(given, (world) => {
        if (world.tick % 12 !== 0) return;
        const hash = world.hash();
        for (const object of objectsOf(world)) object.configure(structuredClone(object.get_settings()) as never);
        expect(world.hash(), `seed ${given.seed}, tick ${world.tick}`).toBe(hash);
      });
      expect(reconfigured, `seed ${given.seed}`).toEqual(await play(given, () => {}));
    }
  }, 120_000);

  test('objects that are added from their settings are the same, and move alike', async () => {
    for (const given of CASES) {
      const [first, exact, moving] = await Promise.all(range(3).map(() => create_world(given.world)));
      for (const options of given.bodies) {
        const { id, position, rotation, motion, data } = options;
        // A scene may try to add an object beyond the edge of the world.
        const settings = (await unlessRefused(() => first.add_body(options)))?.get_settings();
        if (!settings) continue;
        // The core has normalized a path's rotations, and would do so again.
        exact.add_body({ ...settings, id, position, rotation, motion, data });
        moving.add_body({ ...settings, id, position, rotation });
      }
      for (const options of given.characters) {
        const { id, position, data } = options;
        const settings = (await unlessRefused(() => first.add_character(options)))?.get_settings();
        if (settings) exact.add_character({ ...settings, id, position, data });
      }
      expect(findDifference(exact.save(), first.save()), `seed ${given.seed}`).toBeUndefined();
      for (const character of first.get_characters()) character.remove();
      for (const _ of range(TICKS)) for (const world of [first, moving]) world.step();
      for (const body of moving.get_bodies())
        expectNear(body.get_position(), first.get_body(body.id)?.get_position() ?? [Infinity, 0, 0], 1e-5);
    }
  }, 120_000);
});

test('every option is there, and a character has the defaults', async () => {
  const world = await create_world();
  const names = declaredFeatures('BodySettings', '').flatMap(({ name }) => /^\.(\w+)$/.exec(name)?.[1] ?? []);
  expect(Object.keys(world.add_body({ shape: BOX }).get_settings()).sort()).toEqual(names.sort());
  const defaults = Object.entries(CHARACTER_OPTIONS).map(([name, option]) => [
    name,
    option.type === 'angle' ? expect.closeTo(Number(option.default), 8) : option.default,
  ]);
  expect(world.add_character().get_settings()).toEqual(Object.fromEntries(defaults));
});

test.each(pairs(KINDS, UPS))('a %s is read as it was given, with %s up', async (kind, up) => {
  const [world, copy] = [await create_world({ up }), await create_world({ up })];
  const { shape } = world.add_body({ shape: randomShape(kind, new Random(1), 3) }).get_settings();
  copy.add_body({ shape: JSON.parse(JSON.stringify(shape)) });
  expect(copy.hash()).toBe(world.hash());
});

const point = (x: number, y: number, z: number) => ({ x, y, z });
const PATH = {
  type: 'path',
  points: [
    { position: point(1, 2.5, -3), rotation: { x: 0, y: 0, z: 0, w: 1 }, seconds: 0.7, wait: 0.1 },
    { position: point(0, 0.1, 0), rotation: { x: 0, y: 1, z: 0, w: 0 }, seconds: 1.3, wait: 0 },
  ],
  ease: 'smooth',
  repeat: 'once',
} satisfies Motion;
const SWING = {
  type: 'oscillate',
  offset: point(0, 1, 2),
  axis: point(0, 0, 1),
  angle: 0.3,
  period: 2.2,
  phase: -1,
} satisfies Motion;

test.each(UPS)('numbers come back as they were written, with %s up', async (up) => {
  const world = await create_world({ up });
  const parent = world.add_body({ shape: BOX, motion: SWING });
  const settings = {
    shape: { type: 'box', half_extents: point(0.1, 0.2, 0.3) },
    center_of_mass: point(0.1, -0.2, 0.3),
    motion: PATH,
    parent: parent.id,
    carry: 0.35,
    transfer: { horizontal: 0.9, upward: 0.8, downward: 0, max_speed: 7.7 },
    detach_acceleration: 12.3,
    lift: { start: 'manual', riders: 'contained', exit: { launch: point(1, 2.2, 3) } },
    crush: { response: 'kill', warning_ticks: 1, yield_ticks: 2, damage: 0.3, interval_ticks: 4, wedge_angle: 0.5 },
    surface_velocity: point(0.4, 0, -1),
    one_way: true,
    up_field: 'axial',
    layers: 0x8000_0001,
  } satisfies BodyOptions;
  expect(world.add_body(settings).get_settings()).toMatchObject(settings);
  expect(parent.get_settings().motion).toEqual({ ...SWING, resume: true });
  const water = { drag: 1.3, flow: point(0.4, 0.2, -1) };
  expect(world.add_body({ shape: BOX, water }).get_settings()).toMatchObject({ water, climbable: false });
  expect(world.add_body({ shape: BOX, climbable: true }).get_settings()).toMatchObject({
    water: null,
    climbable: true,
  });
  const build = { radius: 0.01, max_slope: 0.9, health: 1e-6, air_control: Infinity, jump_cut: 0.3, mask: 6 };
  expect(world.add_character(build).get_settings()).toMatchObject(build);
});

describe('one changed setting among all the others', () => {
  test.each([PATH, SWING])('leaves a $type running, which starts again without resume', async (motion) => {
    const hashAfter = async (change: (body: ReturnType<World['add_body']>) => object) => {
      const world = await create_world();
      const body = world.add_body({ shape: BOX, motion });
      for (const _ of range(20)) world.step();
      body.configure(change(body));
      return world.hash();
    };
    const [goesOn, restarts] = [
      await hashAfter(() => ({ carry: 0.5 })),
      await hashAfter(() => ({ carry: 0.5, motion })),
    ];
    expect(restarts).not.toBe(goesOn);
    expect(await hashAfter((body) => ({ ...body.get_settings(), carry: 0.5 }))).toBe(goesOn);
    expect(await hashAfter((body) => ({ ...body.get_settings(), carry: 0.5, motion }))).toBe(restarts);
  });

  test('does not heal a character, as a new health does', async () => {
    const character = (await create_world()).add_character();
    character.set_health(30);
    character.configure({ ...character.get_settings(), walk_speed: 6 });
    expect([character.get_health(), character.get_settings().walk_speed]).toEqual([30, 6]);
    character.configure({ health: 150 });
    expect(character.get_health()).toBe(150);
  });
});

test('settings are a copy, and show a change at once', async () => {
  const body = (await create_world()).add_body({ shape: BOX, motion: { type: 'velocity' } });
  body.get_settings().transfer.upward = 0;
  body.set_velocity([1, 2, 3]);
  expect(body.get_settings()).toMatchObject({ transfer: { upward: 1 }, motion: { linear: point(1, 2, 3) } });
  expectRefusal(() => body.configure({ motion: { ...SWING, resume: 1 as never } }), 'wrong_type', 'motion.resume');
});
