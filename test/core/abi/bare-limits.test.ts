import { create_world, rotation_about, SurefootError } from 'surefoot';
import { expect, test } from 'vitest';
import { CHARACTER_OPTIONS, rangeOf, storedValue } from '../../../src/host/character-table.js';
import { instantiateCore } from '../../../src/host/instance.js';
import { Random } from '../../support/random.js';
import { bareWorld, box, command, constants, enums, metres, record, unit, vector } from './bare.js';

const { MotionKind, Status } = enums;
const CUBE = { type: 'box', half_extents: [1, 1, 1] } as const;
const ticks = (seconds) => Math.round(seconds * 60 * 2 ** 20);
const turns = (radians) => Math.round((radians / (2 * Math.PI)) * 2 ** 32);
const spin = (value) => Math.round(value * 2 ** 48);
/** No part of it is near the limit of its length. */
const slanted = (length) => [0.6 * length, 0.8 * length, 0];
const about = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

/** Each has character 1, and the bodies 1 to 3: driven, with a velocity, and a prop. */
async function worlds() {
  const [bare, world] = [await bareWorld(), await create_world()];
  world.add_character({ position: [9, 0, 0] });
  for (const type of ['driven', 'velocity', 'dynamic'] as const) world.add_body({ shape: CUBE, motion: { type } });
  bare.apply(command('Restore', 0, record('Command'), world.save()));
  return [bare, world] as const;
}

const send = (kind, id, name, fields) => (bare) => bare.apply(command(kind, id, record(name, fields)));
const body =
  (parts, ...rest) =>
  (bare) =>
    bare.addBody(parts, ...rest, box(1, 1, 1));
const add = (options) => (world) => world.add_body({ shape: CUBE, ...options });
const prop = (fields) => (bare) =>
  body(
    { settings: { motion: MotionKind.Dynamic } },
    ...bare.defaults('DynamicMotion', { DynamicMotion: fields }),
  )(bare);
const hinge = (settings, options) => [
  (bare) => bare.apply(Buffer.concat(bare.defaults('Joint', { JointCommand: { bodyId: 3 }, JointSettings: settings }))),
  (world) => world.add_joint({ type: 'hinge', body: 3, axis: [1, 0, 0], ...options }),
];

function path(points, repeat = 'once') {
  let time = 0;
  const stored = points.map(({ position, rotation = [], seconds }) => {
    time += seconds;
    const pose = { ...vector('position', position), ...vector('rotation', rotation, unit) };
    return record('PathPoint', { ...pose, arrival: ticks(time), departure: ticks(time) });
  });
  const settings = { motion: MotionKind.Path, pointCount: points.length + 1, repeat: Number(repeat === 'loop') };
  return [body({ settings }, record('PathPoint'), ...stored), add({ motion: { type: 'path', points, repeat } })];
}

function swing(period, offset, angle = 0) {
  const turning = angle && { angularZ: spin(1), amplitude: turns(angle) };
  const settings = { motion: MotionKind.Oscillate, period: ticks(period), ...vector('linear', offset), ...turning };
  return [
    body({ settings }),
    add({ motion: { type: 'oscillate', period, offset, ...(angle && { axis: [0, 0, 1], angle }) } }),
  ];
}

const ofCharacter = (kind, name, call, options?) => (speed) => [
  send(kind, 1, name, { ...vector('', slanted(speed)), ...options }),
  (world) => call(world.get_character(1), slanted(speed)),
];

/** A name; the limit, which is a least value if it is negative; and for a value, how each host gives it. */
const LIMITS: [string, number, (value: number) => CallableFunction[]][] = [
  ['a knock', 2000, ofCharacter('AddVelocity', 'VectorCommand', (hero, v) => hero.add_velocity(v))],
  ['a velocity', 2000, ofCharacter('SetCharacterVelocity', 'VectorCommand', (hero, v) => hero.set_velocity(v))],
  ['a jump', 2000, ofCharacter('JumpWith', 'JumpCommand', (hero, velocity) => hero.jump({ velocity }), { options: 1 })],
  [
    'move_to',
    2000 / 60,
    (d) => [send('MoveTo', 1, 'PoseCommand', vector('', slanted(d))), (w) => w.get_body(1).move_to(slanted(d))],
  ],
  [
    "a rotation's length",
    Math.sqrt(1.1),
    (w) => [
      send('MoveTo', 1, 'PoseCommand', { rotationW: unit(w) }),
      (world) => world.get_body(1).move_to([0, 0, 0], [0, 0, 0, w]),
    ],
  ],
  [
    "a body's velocity",
    2000,
    (v) => [
      send('SetBodyVelocity', 2, 'VelocityCommand', vector('', slanted(v))),
      (w) => w.get_body(2).set_velocity(slanted(v)),
    ],
  ],
  [
    "a prop's spin",
    31,
    (v) => [
      send('SetBodyVelocity', 3, 'VelocityCommand', vector('angular', slanted(v), spin)),
      (w) => w.get_body(3).set_velocity([0, 0, 0], slanted(v)),
    ],
  ],
  [
    'an impulse',
    1e8,
    (v) => [
      send('AddImpulse', 3, 'ImpulseCommand', vector('', slanted(v))),
      (w) => w.get_body(3).add_impulse(slanted(v)),
    ],
  ],
  ['a place', 1.2e8, (x) => [body({ pose: { x: metres(x) } }), add({ position: [x, 0, 0] })]],
  [
    'a size',
    16_000,
    (x) => [(bare) => bare.addBody({}, box(x, 1, 1)), add({ shape: { type: 'box', half_extents: [x, 1, 1] } })],
  ],
  [
    "a motion's spin",
    31,
    (v) => [
      body({ settings: { motion: MotionKind.Velocity, ...vector('angular', slanted(v), spin) } }),
      add({ motion: { type: 'velocity', angular: slanted(v) } }),
    ],
  ],
  ['a belt', 2000, (v) => [body({ policies: vector('belt', slanted(v)) }), add({ surface_velocity: slanted(v) })]],
  [
    'a flow',
    2000,
    (v) => [body({ policies: { isWater: 1, ...vector('flow', slanted(v)) } }), add({ water: { flow: slanted(v) } })],
  ],
  [
    'a transfer',
    2000,
    (v) => [body({ settings: { transferMaxSpeed: metres(v) } }), add({ transfer: { max_speed: v } })],
  ],
  ["a path's speed", 1000, (d) => path([{ position: slanted(d), seconds: 0.5 }])],
  ["a path's spin", 3.1, (angle) => path([{ position: [0, 0, 0], rotation: about(angle), seconds: 0.1 }])],
  [
    "a loop's way back",
    2000,
    (x) =>
      path(
        [
          { position: [0, 0, 0], seconds: 1 },
          { position: [x, 0, 0], seconds: 9 },
        ],
        'loop',
      ),
  ],
  ["a path's time", 500_000, (seconds) => path([1, 2].map((x) => ({ position: [x, 0, 0], seconds })))],
  ["a swing's speed", 2000 / (2 * Math.PI), (d) => swing(1, slanted(d))],
  ["a swing's spin", 31 / (2 * Math.PI), (angle) => swing(1, [0, 0, 0], angle)],
  ['a long period', 1e6, (period) => swing(period, [1, 0, 0])],
  ['a short period', -0.001, (period) => swing(period, [0.1, 0, 0])],
  [
    "a prop's first velocity",
    2000,
    (v) => [
      prop({ ...vector('linear', slanted(v)), hasLinear: 1 }),
      add({ motion: { type: 'dynamic', linear: slanted(v) } }),
    ],
  ],
  ['a mass', 100_000, (mass) => [prop({ mass: metres(mass) }), add({ motion: { type: 'dynamic', mass } })]],
  [
    "a hinge's motor",
    31,
    (speed) => hinge({ motorSpeed: metres(speed), motorForce: metres(1) }, { motor: { speed, max_force: 1 } }),
  ],
  [
    'a slow spring',
    -0.01,
    (frequency) => hinge({ springFrequency: metres(frequency), springDamping: metres(1) }, { spring: { frequency } }),
  ],
];

test.each(LIMITS)('the core has the limit of the facade on %s', async (_, limit, give) => {
  const [bare, world] = await worlds();
  const [pastCore, pastFacade] = give(Math.abs(limit) + 0.001 * limit);
  expect(() => pastFacade(world)).toThrow(SurefootError);
  expect(pastCore(bare)).toMatch(/^(Malformed|TooFast)$/);
  expect(bare.hash()).toBe(world.hash());
  const [toCore, toFacade] = give(Math.abs(limit) - 1e-12 * limit);
  toFacade(world);
  expect(toCore(bare)).toBe('Ok');
  expect(bare.hash()).toBe(world.hash());
});

test.each([10, 60, 359])(
  'at %i Hz the core takes whatever the facade lets by, however it rounds',
  async (tick_rate) => {
    const world = await create_world({ tick_rate });
    const random = new Random(tick_rate, 1);
    const along = (length) => {
      const parts = [0, 1, 2].map(() => random.between(-1, 1));
      return parts.map((part) => (part * length) / Math.hypot(...parts));
    };
    for (let round = 0; round < 60; round++) {
      const seconds = 10 ** random.between(-3, 1.5);
      const rotation = rotation_about(along(1), Math.min(30.999 * seconds, 3));
      const center_of_mass = along(random.between(0, 15_000));
      const offset = along(((2000 - 1e-9) * seconds) / (2 * Math.PI));
      for (const motion of [
        { type: 'path', points: [{ position: along((2000 - 1e-9) * seconds), rotation, seconds }] },
        { type: 'oscillate', period: seconds, offset, axis: along(1), angle: ((31 - 1e-9) * seconds) / (2 * Math.PI) },
        { type: 'velocity', linear: along(2000), angular: along(31) },
      ] as const)
        world.add_body({ shape: CUBE, center_of_mass, motion }).remove();
      const driven = world.add_body({ shape: CUBE, center_of_mass, motion: { type: 'driven' } });
      const target = along(2000 / tick_rate);
      driven.move_to(target);
      world.step();
      expect(driven.get_position().x).toBeCloseTo(target[0], 5);
      driven.remove();
    }
  },
);

test('the core refuses each option of a character past its range', async () => {
  const bare = await bareWorld();
  for (const [name, option] of Object.entries(CHARACTER_OPTIONS)) {
    const place = option.isRare ? 'RareSettings' : 'CharacterSettings';
    const statusOf = (value) => {
      const parts = {
        CharacterCommand: {},
        CharacterSettings: {},
        RareSettings: {},
        [place]: { [option.field]: value },
      };
      return bare.apply(Buffer.concat(bare.defaults('Character', parts)));
    };
    const most = storedValue(option, rangeOf(option)[1]);
    expect([-1, most, most + 1].map(statusOf), name).toEqual(['Malformed', 'Ok', 'Malformed']);
  }
});

test('a core starts once, with options in range, and takes no commands before that or from beyond its inbox', async () => {
  const core = await instantiateCore();
  expect([core.start(9, 0), core.start(361, 0), core.start(60, 2)]).toEqual([0, 0, 0]);
  expect(core.step(0)).toBe(-Status.Malformed);
  expect(core.start(360, 1)).toBeGreaterThan(0);
  expect(core.start(60, 0)).toBe(0);
  core.resizeInbox(64);
  expect([core.apply(0), core.apply(2 ** 30)]).toEqual([Status.Ok, Status.Malformed]);
});

test('the core refuses a query that is out of range', async () => {
  const bare = await bareWorld();
  const cast = (fields, shape = Buffer.alloc(0)) => {
    bare.defaults('Cast', { Query: { directionX: 1, ...fields } })[0].copy(bare.memory(bare.core.queryAddress()));
    return bare.core.cast(bare.post(shape));
  };
  expect([cast({}), cast({}, box(1, 1, 1))]).toEqual([0, 0]);
  const hull = record('ShapeSource', { kind: enums.ShapeKind.Hull, first: 1000 });
  for (const status of [
    cast({ directionX: 0 }),
    cast({ originX: constants.MAX_COORDINATE + 1 }),
    cast({ length: -1 }),
    cast({ radius: constants.MAX_EXTENT + 1 }),
    cast({ rotationW: 0 }),
    cast({ ignoredCount: constants.MAX_IGNORED + 1 }),
    cast({}, box(1, -1, 1)),
    cast({}, hull),
  ])
    expect(status).toBe(-Status.Malformed);
});
