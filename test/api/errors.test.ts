import fc from 'fast-check';
import {
  atan2,
  type Body,
  type Character,
  cos,
  create_world,
  type ErrorCode,
  load_world,
  rotation_about,
  sin,
  verify_replay,
  type World,
} from 'surefoot';
import { describe, expect, test } from 'vitest';
import { sized } from '../tiers/size.js';
import { bad, expectRefusal, expectRejection, unlessRefused } from './refusals.js';
import { BOX, COMPOUND, createSample, FIELD, HULL, MESH } from './sample.js';

type Sample = Awaited<ReturnType<typeof createSample>>;

/** Plays a short recorded game with `interfere` in the middle, while input is waiting, and gives all its traces. */
async function play(interfere: (sample: Sample) => void): Promise<unknown> {
  const sample = await createSample();
  const { world, player, driven } = sample;
  const recorder = world.record();
  player.set_move(1, 0);
  driven.move_to([6, 0, 0.1]);
  interfere(sample);
  const stored = Buffer.from(world.serialize()).toString('hex');
  const ids = [world.add_body({ shape: BOX, position: [0, 50, 0] }).id, world.add_character().id];
  return [stored, ids, world.step(), world.hash(), Buffer.from(recorder.finish()).toString('hex')];
}

const undisturbed = await play(() => {});
const expectNoTrace = async (interfere: (sample: Sample) => void) => expect(await play(interfere)).toEqual(undisturbed);

const POSE = [
  [6, 0, 0],
  [0, 0, 0, 1],
];
const CHARACTER_SETTINGS = {
  radius: 0.4,
  half_height: 0.8,
  walk_speed: 4,
  jump_speed: 5,
  gravity: 18,
  air_control: 20,
  max_fall_speed: 50,
  max_slope: 1,
  step_height: 0.4,
  snap_distance: 0.5,
  coyote_ticks: 6,
  jump_buffer_ticks: 6,
  turn_with_ground: true,
  collide_with_characters: true,
  knockback_friction: 20,
  acceleration: 30,
  jump_cut: 0.5,
  health: 100,
  crouch_half_height: 0.3,
  crouch_speed: 2,
  layers: 1,
  mask: 3,
};
const BODY_SETTINGS = {
  shape: BOX,
  center_of_mass: { x: 0, y: 0, z: 0 },
  carry: 'stick',
  crush: { response: 'stop', warning_ticks: 30, yield_ticks: 30, damage: 10, interval_ticks: 30 },
  detach_acceleration: 18,
  surface_velocity: [1, 0, 0],
  one_way: false,
  trigger: false,
  climbable: false,
  water: { drag: 2, flow: [1, 0, 0] },
  up_field: 'radial',
  layers: 1,
  parent: 1,
  transfer: { horizontal: 1, upward: 1, downward: 1, max_speed: 5 },
};
const SHAPES = [
  { type: 'sphere', radius: 1 },
  { type: 'capsule', radius: 1, half_height: 1 },
  { type: 'hull', points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], { x: 0, y: 0, z: 1 }] },
  { type: 'compound', children: [{ shape: COMPOUND, position: POSE[0], rotation: POSE[1] }] },
  { ...FIELD, spacing: [1, 2] },
  HULL,
  MESH,
  FIELD,
];
const MOTIONS = [
  { type: 'velocity', linear: [1, 0, 0], angular: [0, 0, 1] },
  {
    type: 'path',
    points: [{ position: POSE[0], rotation: POSE[1], seconds: 1, wait: 1 }],
    ease: 'smooth',
    repeat: 'loop',
  },
  { type: 'oscillate', offset: [1, 0, 0], axis: [0, 0, 1], angle: 1, period: 1, phase: 1 },
];

const ONCE = { type: 'path', points: [{ position: POSE[0], seconds: 1 }] };
const LIFTS = [{ start: 'manual', riders: 'locked', exit: 'inherit' }, { exit: { launch: [0, 0, 9] } }];

/** Every call that takes arguments, with good ones that use every option. */
const CALLS: [keyof Sample, string, unknown[]][] = [
  ['world', 'add_body', [{ id: 50, position: POSE[0], rotation: { x: 0, y: 0, z: 0, w: 1 }, ...BODY_SETTINGS }]],
  ...SHAPES.map((shape): (typeof CALLS)[0] => ['world', 'add_body', [{ shape, transfer: 1 }]]),
  ...MOTIONS.map((motion): (typeof CALLS)[0] => ['world', 'add_body', [{ shape: BOX, motion }]]),
  ...LIFTS.map((lift): (typeof CALLS)[0] => ['world', 'add_body', [{ shape: BOX, motion: ONCE, lift, carry: 0.5 }]]),
  ['world', 'add_character', [{ id: 50, position: POSE[0], ...CHARACTER_SETTINGS }]],
  ['world', 'get_body', [1]],
  ['world', 'get_character', [1]],
  ['driven', 'move_to', POSE],
  ['driven', 'teleport', POSE],
  ['driven', 'get_point_velocity', [POSE[0]]],
  ['driven', 'get_local_point', [POSE[0]]],
  ['driven', 'get_world_point', [POSE[0]]],
  ['driven', 'get_render_pose', [0.5]],
  ['driven', 'configure', [{ ...BODY_SETTINGS, shape: SHAPES[2], motion: MOTIONS[1] }]],
  [
    'spinner',
    'set_velocity',
    [
      [1, 0, 0],
      [0, 0, 1],
    ],
  ],
  ['player', 'set_move', [1, 0, 1]],
  ['player', 'set_facing', [1]],
  ['player', 'add_velocity', [POSE[0]]],
  ['player', 'set_velocity', [POSE[0]]],
  ['player', 'teleport', [POSE[0]]],
  ['player', 'set_crouch', [true]],
  ['player', 'set_rise', [0.5]],
  ['player', 'set_health', [50]],
  ['player', 'revive', [POSE[0]]],
  ['player', 'get_render_pose', [0.5]],
  ['player', 'set_gravity', [9]],
  ['player', 'set_reference_frame_gravity', [true]],
  ['player', 'configure', [CHARACTER_SETTINGS]],
];

type Path = string[];

/** Every place in the arguments, down to single numbers, with what is there. */
function places(value: unknown, path: Path = []): [Path, unknown][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]): [Path, unknown][] => [
    [[...path, key], part],
    ...places(part, [...path, key]),
  ]);
}

function replaced(value: unknown, [key, ...rest]: Path, part: unknown): unknown {
  if (key === undefined) return part;
  return Object.assign(Array.isArray(value) ? [] : {}, value, {
    [key]: replaced(Reflect.get(bad(value), key), rest, part),
  });
}

const invoke = (target: object, method: string, given: unknown) =>
  Reflect.apply(Reflect.get(target, method), target, bad(given));

const WRONG_TYPES = [null, 1n, Symbol('s'), () => 1, Promise.resolve(), new Map(), new DataView(new ArrayBuffer(8))];
const MAY_BE_INFINITE = /acceleration|air_control|knockback_friction|max_fall_speed|max_speed/;
const MAY_BE_NULL = /^(lift|water|parent|up_field)$/;
const MAY_BE_NUMBER = /transfer|spacing|carry/;
const MAY_BE_WORD = /carry|exit/;

describe.each(CALLS)('%s.%s, case %$', (target, method, good) => {
  test('refuses a bad value at every place, by its name, and leaves no trace', async () => {
    invoke((await createSample())[target], method, good);
    await expectNoTrace((sample) => {
      for (const [path, part] of places(good)) {
        const name = path.findLast((key) => !/^\d+$/.test(key));
        const refuse = (value: unknown, code: ErrorCode, message?: string) =>
          expectRefusal(() => invoke(sample[target], method, replaced(good, path, value)), code, message);
        for (const value of WRONG_TYPES) {
          if (value !== null || !MAY_BE_NULL.test(`${path.at(-1)}`)) refuse(value, 'wrong_type', name);
        }
        if (typeof part === 'string' || MAY_BE_WORD.test(`${path.at(-1)}`))
          refuse('other', 'invalid_value', `${name} cannot be 'other'`);
        else refuse('1', 'wrong_type', name);
        if (typeof part !== 'number')
          refuse(Number.NaN, MAY_BE_NUMBER.test(`${path.at(-1)}`) ? 'not_finite' : 'wrong_type', 'NaN');
        if (typeof part === 'object' && !Array.isArray(part) && !Object.hasOwn(bad(part), 'x')) {
          refuse({ ...part, colour: 1 }, 'unknown_option', "'colour'");
        }
        if (typeof part !== 'number') continue;
        const isIndex = name === 'indices' || name === 'holes';
        for (const value of [Number.NaN, -Infinity, ...(MAY_BE_INFINITE.test(`${name}`) ? [] : [Infinity])]) {
          refuse(value, isIndex ? 'bad_index' : 'not_finite', String(value));
        }
      }
    });
  });

  test('takes any value at any place, or refuses it by name', async () => {
    const serialized = (await createSample()).world.serialize();
    const odd = fc.oneof(
      fc.double(),
      fc.constantFrom(undefined, -0, 0, -1, 0.5, 1e-9, 1e-6, 16, 31, 2000, 16_000, 1e6, 1.2e8, 2 ** 32, 1e300),
      fc.anything({
        maxDepth: 2,
        withBoxedValues: true,
        withNullPrototype: true,
        withTypedArray: true,
        withSparseArray: true,
      }),
    );
    const { id } = Object((await createSample())[target]);
    const property = fc.asyncProperty(fc.constantFrom(...places(good)), odd, async ([path], value) => {
      const world = await load_world(serialized);
      const object = target === 'world' ? world : target === 'player' ? world.get_character(id) : world.get_body(id);
      const hash = world.hash();
      const outcome = await unlessRefused(() => [invoke(bad(object), method, replaced(good, path, value))]);
      if (!outcome) expect(world.hash()).toBe(hash);
      for (let tick = 0; tick < 2; tick++) world.step();
      world.restore(world.save());
    });
    await fc.assert(property, {
      seed: Number(process.env.FUZZ_SEED ?? 1),
      numRuns: Number(process.env.FUZZ_RUNS ?? sized(150, 500)) / 10,
      includeErrorInReport: true,
    });
  });
});

const body =
  (options: object) =>
  ({ world }: Sample) =>
    world.add_body(bad({ shape: BOX, ...options }));
const shape = (given: object) => body({ shape: given });
const motion = (given: object) => body({ motion: given });
const character =
  (options: object) =>
  ({ world }: Sample) =>
    world.add_character(options);
const endless: { type: string; children: object[] } = { type: 'compound', children: [] };
endless.children.push({ shape: endless });
const leg = (x: number, seconds: number) => ({ position: [x, 0, 0], seconds });

test.each<[ErrorCode, string, (sample: Sample) => unknown]>([
  ['missing_option', "add_body needs the option 'shape'", ({ world }) => world.add_body(bad({}))],
  ['wrong_type', 'add_body must be an object, not undefined', ({ world }) => world.add_body(bad(undefined))],
  ['missing_option', "shape needs the option 'half_height'", shape({ type: 'capsule', radius: 1 })],
  ['missing_option', "both 'axis' and 'angle'", motion({ type: 'oscillate', period: 1, angle: 1 })],
  ['unknown_option', "no option 'walkSpeed'. Did you mean 'walk_speed'?", character({ walkSpeed: 1 })],
  ['unknown_option', "Did you mean 'radius'?", character({ raduis: 1 })],
  ['unknown_option', "Did you mean 'half_extents'?", shape({ type: 'box', extents: [1, 1, 1] })],
  ['unknown_option', "Did you mean 'center_of_mass'?", body({ centreOfMass: [0, 0, 0] })],
  ['unknown_option', "configure has no option 'id'", ({ player }) => player.configure(bad({ id: 2 }))],
  ['unknown_option', "'a\\u{1b}[2J\\u{a}\\u{202e}'", character({ 'a\u001b[2J\n\u202e': 1 })],
  ['unknown_option', "xxx…'", character({ ['x'.repeat(100_000)]: 1 })],
  ['invalid_value', "Did you mean 'ping_pong'?", motion({ type: 'path', points: [leg(1, 1)], repeat: 'pingpong' })],
  ['invalid_value', "shape.type cannot be 'constructor'", shape({ type: 'constructor' })],
  ['wrong_type', 'position must be [x, y, z] or { x, y, z }, not an array of 2', body({ position: [1, 2] })],
  ['wrong_type', 'not { X, \\u{7} }', body({ position: { X: 1, '\u0007': 2 } })],
  ['wrong_type', 'not an array of 3', body({ rotation: [0, 0, 1] })],
  ['invalid_value', 'rotation must be a quaternion of length 1, not 0', body({ rotation: [0, 0, 0, 0] })],
  ['invalid_value', 'id must be a whole number, not 1.5', body({ id: 1.5 })],
  ['out_of_range', 'id must be from 1 to 4294967295, not 0', character({ id: 0 })],
  ['out_of_range', 'not 4294967296', body({ id: 2 ** 32 })],
  ['duplicate_id', 'already a body with id 2', body({ id: 2, shape: { ...MESH, indices: [0, 1, 2] } })],
  ['duplicate_id', 'already a character with id 3', character({ id: 3 })],
  [
    'out_of_range',
    'position.y must be from -120000000 to 120000000 m, not 120000001',
    body({ position: [0, 120_000_001, 0] }),
  ],
  ['out_of_range', 'position.z', ({ player }) => player.teleport([0, 0, -120_000_001])],
  ['out_of_range', 'radius must be from 0.01 to 16 m, not 0', character({ radius: 0 })],
  ['out_of_range', 'walk_speed must be from 0 to 2000 m/s, not -1', character({ walk_speed: -1 })],
  ['out_of_range', 'max_slope is in radians', character({ max_slope: 45 })],
  ['out_of_range', 'coyote_ticks must be from 0 to 60000', character({ coyote_ticks: 60_001 })],
  ['out_of_range', 'gravity must be from 0 to 1000000 m/s², not -9.81', ({ player }) => player.set_gravity(-9.81)],
  ['out_of_range', 'transfer.upward must be from 0 to 1, not 2', body({ transfer: { upward: 2 } })],
  [
    'out_of_range',
    'velocity is 2500 m/s, over the limit of 2000 m/s',
    ({ player }) => player.add_velocity([1500, 2000, 0]),
  ],
  [
    'out_of_range',
    'angular is 32 rad/s, over the limit of 31',
    ({ spinner }) => spinner.set_velocity([1, 0, 0], [0, 0, 32]),
  ],
  ['out_of_range', 'use teleport', ({ driven }) => driven.move_to([100, 0, 0])],
  [
    'out_of_range',
    'on the way to motion.points[1] is 3000 m/s',
    motion({ type: 'path', points: [leg(0, 1), leg(3000, 1)] }),
  ],
  ['out_of_range', 'its seconds must be more than 0', motion({ type: 'path', points: [leg(1, 0)] })],
  ['out_of_range', 'back to the first', motion({ type: 'path', points: [leg(0, 1), leg(3000, 9)], repeat: 'loop' })],
  ['out_of_range', 'The time of the whole path', motion({ type: 'path', points: [leg(0, 1e6), leg(0, 1)] })],
  ['out_of_range', 'from 1 to 4096, not 0', motion({ type: 'path', points: [] })],
  ['out_of_range', 'motion.offset and motion.period', motion({ type: 'oscillate', offset: [400, 0, 0], period: 1 })],
  [
    'invalid_value',
    'motion.axis must have a direction',
    motion({ type: 'oscillate', axis: [0, 0, 0], angle: 1, period: 1 }),
  ],
  ['conflicting_options', 'lift', body({ lift: {} })],
  ['conflicting_options', 'path', body({ lift: {}, motion: { type: 'driven' } })],
  ['conflicting_options', 'lift', body({ lift: {}, motion: { ...ONCE, repeat: 'loop' } })],
  ['conflicting_options', 'once', body({ lift: {}, motion: { ...ONCE, repeat: 'ping_pong' } })],
  ['conflicting_options', 'lift', ({ spinner }) => spinner.configure({ shape: MESH, transfer: 0, lift: {} })],
  ['conflicting_options', 'lift', ({ lift }) => lift.configure({ motion: { type: 'static' } })],
  ['conflicting_options', 'yield', body({ motion: { type: 'driven' }, crush: { response: 'yield' } })],
  ['conflicting_options', 'driven', ({ driven }) => driven.configure({ crush: { response: 'yield' } })],
  ['conflicting_options', 'yield', ({ press }) => press.configure({ motion: { type: 'driven' } })],
  ['conflicting_options', 'one_way', body({ trigger: true, one_way: true })],
  ['conflicting_options', 'trigger', ({ trigger }) => trigger.configure({ one_way: true })],
  ['conflicting_options', 'trigger', body({ trigger: true, motion: ONCE, lift: {} })],
  ['conflicting_options', 'trigger', ({ lift }) => lift.configure({ trigger: true })],
  ['parent_cycle', 'parent', ({ spinner }) => spinner.configure({ parent: spinner })],
  ['parent_cycle', 'parent', ({ spinner, press }) => spinner.configure({ parent: press })],
  ['parent_cycle', 'parent', ({ spinner, trigger }) => spinner.configure({ transfer: 0, parent: trigger.id })],
  ['invalid_value', 'parent is 99', body({ parent: 99 })],
  ['wrong_type', 'parent', ({ still, player }) => still.configure({ parent: bad(player) })],
  ['wrong_motion', 'lift', ({ still }) => still.start()],
  ['wrong_motion', 'lift', ({ spinner }) => spinner.reset()],
  ['out_of_range', 'carry must be from 0 to 1, not -0.5', body({ carry: -0.5 })],
  ['out_of_range', 'carry must be from 0 to 1, not 1.5', body({ carry: 1.5 })],
  ['out_of_range', 'transfer must be from 0 to 1, not -1', body({ transfer: -1 })],
  ['out_of_range', 'detach_acceleration', body({ detach_acceleration: -1 })],
  ['out_of_range', 'surface_velocity', body({ surface_velocity: [2001, 0, 0] })],
  ['out_of_range', 'launch', body({ motion: ONCE, lift: { exit: { launch: [0, 0, 2001] } } })],
  ['missing_option', 'launch', body({ motion: ONCE, lift: { exit: {} } })],
  ['out_of_range', 'crush.warning_ticks', body({ crush: { response: 'kill', warning_ticks: -1 } })],
  ['out_of_range', 'crush.interval_ticks', body({ crush: { response: 'damage', interval_ticks: 0 } })],
  ['out_of_range', 'crush.damage', body({ crush: { response: 'damage', damage: -1 } })],
  ['invalid_value', 'crush.yield_ticks must be a whole number', body({ crush: { yield_ticks: 1.5 } })],
  ['invalid_value', "Did you mean 'on_board'?", body({ motion: ONCE, lift: { start: 'onboard' } })],
  ['unknown_option', "Did you mean 'one_way'?", body({ oneWay: true })],
  ['out_of_range', 'layers', body({ layers: 2 ** 32 })],
  ['invalid_value', 'mask must be a whole number', character({ mask: 0.5 })],
  ['out_of_range', 'jump_cut must be from 0 to 1, not 2', character({ jump_cut: 2 })],
  ['out_of_range', 'acceleration', character({ acceleration: -1 })],
  ['out_of_range', 'crouch_half_height', character({ crouch_half_height: -1 })],
  ['out_of_range', 'health', character({ health: 0 })],
  ['out_of_range', 'health', ({ player }) => player.set_health(-1)],
  ['out_of_range', 'position.z', ({ player }) => player.revive([0, 0, 120_000_001])],
  ['wrong_type', 'out', ({ player }) => player.get_render_pose(0.5, bad({ position: { x: 0, y: 0, z: 0 } }))],
  ['wrong_motion', "the motion of body 5 is 'static'", ({ still }) => still.move_to([0, 0, 0])],
  ['wrong_motion', "{ type: 'velocity' }", ({ driven }) => driven.set_velocity([0, 0, 0])],
  [
    'out_of_range',
    'half_extents.z must be from 0.000001 to 16000 m, not 0',
    shape({ type: 'box', half_extents: [1, 1, 0] }),
  ],
  ['out_of_range', 'from 0.000001 to 16000 m, not 16001', shape({ type: 'box', half_extents: [16_001, 1, 1] })],
  ['out_of_range', 'shape.half_height', shape({ type: 'cylinder', radius: 1, half_height: 0 })],
  ['bad_shape', 'has 3 points, and needs at least 4', shape({ type: 'hull', points: HULL.points.slice(3) })],
  ['bad_shape', 'one plane', shape({ type: 'hull', points: MESH.vertices })],
  [
    'bad_shape',
    'one plane',
    ({ still }) => still.configure({ transfer: 0, shape: { type: 'hull', points: new Array(12).fill(1) } }),
  ],
  ['limit_exceeded', 'over the limit of 2048', shape({ type: 'hull', points: new Float32Array(3 * 2049) })],
  ['bad_shape', 'not a multiple of three', shape({ ...MESH, indices: [0, 1] })],
  ['bad_shape', 'no triangle has an area', shape({ ...MESH, indices: [0, 1, 1] })],
  ['bad_index', 'shape.indices[2] is 4, but there are 4 vertices', shape({ ...MESH, indices: [0, 1, 4] })],
  ['bad_index', 'shape.indices[0] is -1', shape({ ...MESH, indices: [-1, 1, 2] })],
  ['limit_exceeded', 'over the limit of 4200000', shape({ ...MESH, indices: new Uint8Array(3 * 4_200_001) })],
  ['bad_index', 'shape.holes[0] is 2, but there are 2 cells', shape({ ...FIELD, holes: [2] })],
  ['bad_shape', 'no triangle has an area', shape({ ...FIELD, holes: [0, 1] })],
  ['bad_shape', 'do not fill rows of 4', shape({ ...FIELD, columns: 4 })],
  ['out_of_range', 'beyond the limit of 16000 m', shape({ ...FIELD, spacing: 8001 })],
  ['bad_shape', 'has 0 children', shape({ type: 'compound', children: [] })],
  ['limit_exceeded', 'more than 8 deep', shape(endless)],
  [
    'out_of_range',
    'more than 16000 m',
    shape({ type: 'compound', children: [{ shape: BOX, position: [16_000, 0, 0] }] }),
  ],
  ['wrong_type', "body must be a Body or its id, not '1'", ({ player }) => player.set_reference_frame(bad('1'))],
  ['invalid_value', 'body is 99, but there is no body', ({ player }) => player.set_reference_frame(99)],
  ['invalid_value', 'needs a body with trigger: true', ({ still }) => still.get_occupants()],
  ['wrong_type', 'not an instance of Character', ({ player }) => player.set_reference_frame(bad(player))],
  [
    'wrong_type',
    'local_gravity must be true or false',
    ({ player, still }) => player.set_reference_frame(still, bad(1)),
  ],
  [
    'wrong_type',
    'out must be an object to fill, not an array of 3',
    ({ player }) => player.get_position(bad([0, 0, 0])),
  ],
  ['wrong_type', 'out must be an object to fill, not null', ({ still }) => still.get_rotation(bad(null))],
  ['wrong_type', 'frozen', ({ player }) => player.get_velocity(Object.freeze({ x: 0, y: 0, z: 0 }))],
  ['wrong_type', 'frozen', ({ player }) => player.get_rotation(bad(Object.seal({ x: 0, y: 0, z: 0 })))],
  ['wrong_type', 'into must be a Uint8Array', ({ world }) => world.save(bad([]))],
  ['wrong_type', 'is an await missing?', ({ world }) => world.restore(bad(Promise.resolve()))],
])('%s: %s', (code, message, call) => expectNoTrace((sample) => expectRefusal(() => call(sample), code, message)));

/** Calls each method with good arguments. */
function callsOn(target: World | Body | Character, frame: Body, saved?: Uint8Array): (() => unknown)[] {
  const special: Record<string, unknown[]> = {
    configure: [{}],
    set_mode: ['fly'],
    set_velocity: [POSE[0]],
    set_reference_frame: [frame],
    restore: [saved],
    get_joint: [1],
    advance: [0.1],
    set_inputs: [{}],
    get_character_poses: [{}],
    get_body_poses: [{}],
    raycast: [POSE[0], POSE[0]],
    sphere_cast: [POSE[0], POSE[0], 1],
    shape_cast: [BOX, POSE[0], POSE[0]],
    overlap: [{ type: 'sphere', radius: 1 }, POSE[0]],
  };
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(target)).filter(
    (name) => !/^(constructor|dispose|tick_rate|up)$/.test(name),
  );
  return methods.map(
    (method) => () => invoke(target, method, special[method] ?? CALLS.find((call) => call[1] === method)?.[2] ?? []),
  );
}

test('bodies nest 16 deep under a root, and no deeper by adding one or by joining two chains', async () => {
  const world = await create_world();
  const chain = (levels: number) => {
    const bodies: Body[] = [];
    while (bodies.length < levels) bodies.push(world.add_body({ shape: BOX, parent: bodies.at(-1) }));
    return bodies;
  };
  const [long, short] = [chain(17), chain(3)];
  const hash = world.hash();
  expectRefusal(() => world.add_body({ shape: BOX, parent: long[16] }), 'limit_exceeded', '16');
  expectRefusal(() => short[0].configure({ parent: long[14] }), 'limit_exceeded', '16');
  expect(world.hash()).toBe(hash);
  short[0].configure({ parent: long[13] });
  expect(short[0].get_parent()).toBe(long[13]);
});

describe('handles', () => {
  test('whose object is gone refuse every call', async () => {
    const { world, player, driven, still } = await createSample();
    player.remove();
    driven.remove();
    const hash = world.hash();
    for (const call of callsOn(player, still)) expectRefusal(call, 'stale_handle', 'no character 1');
    for (const call of callsOn(driven, still)) expectRefusal(call, 'stale_handle', 'no body 2');
    expectRefusal(() => world.get_characters()[0].set_reference_frame(driven), 'stale_handle', 'no body 2');
    expectRefusal(() => still.configure({ parent: driven }), 'stale_handle', 'no body 2');
    expect(world.hash()).toBe(hash);
  });

  test('of another world are refused', async () => {
    const { still } = await createSample();
    await expectNoTrace(({ player }) =>
      expectRefusal(() => player.set_reference_frame(still), 'foreign_handle', 'Body 5'),
    );
    await expectNoTrace(({ driven }) =>
      expectRefusal(() => driven.configure({ parent: still }), 'foreign_handle', 'Body 5'),
    );
  });

  test('of a disposed world refuse every call, as it does', async () => {
    const { world, player, driven } = await createSample();
    const saved = world.save();
    player.jump();
    world.dispose();
    world.dispose();
    for (const target of [world, player, driven]) {
      for (const call of callsOn(target, driven, saved)) expectRefusal(call, 'world_disposed');
    }
  });
});

test.each<[ErrorCode, string, () => Promise<unknown>]>([
  ['out_of_range', 'tick_rate must be from 10 to 360, not 9', () => create_world({ tick_rate: 9 })],
  ['out_of_range', 'not 361', () => create_world({ tick_rate: 361 })],
  ['invalid_value', 'whole number', () => create_world({ tick_rate: 59.94 })],
  ['not_finite', 'NaN', () => create_world({ tick_rate: Number.NaN })],
  ['invalid_value', "Did you mean 'y'?", () => create_world({ up: bad('Y') })],
  ['unknown_option', "Did you mean 'tick_rate'?", () => create_world(bad({ tickRate: 30 }))],
  ['wrong_type', 'not an instance of Map', () => create_world(bad(new Map([['tick_rate', 30]])))],
  ['wrong_type', "not 'level.bin'", () => load_world(bad('level.bin'))],
  ['wrong_type', 'not undefined', () => verify_replay(bad(undefined))],
  ['wrong_type', 'on_progress must be a function', () => verify_replay(new Uint8Array(), { on_progress: bad(1) })],
  ['unknown_option', "Did you mean 'on_progress'?", () => verify_replay(new Uint8Array(), bad({ onProgress: 1 }))],
])('rejects with %s: %s', async (code, message, call) => {
  await expectRejection(call(), code, message);
});

test('the trigonometry refuses what is not a finite number', () => {
  const calls = [
    sin,
    cos,
    (y: number) => atan2(y, 1),
    (x: number) => atan2(1, x),
    (angle: number) => rotation_about([0, 0, 1], angle),
    (x: number) => rotation_about([x, 0, 1], 1),
  ];
  for (const call of calls) {
    for (const value of [Number.NaN, Infinity]) expectRefusal(() => call(value), 'not_finite');
    for (const value of WRONG_TYPES) expectRefusal(() => call(bad(value)), 'wrong_type');
  }
  expectRefusal(() => sin(1e8), 'out_of_range', '10000000 rad');
  expectRefusal(() => rotation_about([0, 0, 0], 1), 'invalid_value');
});
