import * as z from 'zod';
import { characterSettings } from './character-schema.js';
import { declaration, initialData } from './data-schema.js';
import { flag, number, press, rate, whole } from './field-schemas.js';
import { listOf } from './list.js';

// The level format, from which level.schema.json is made. A level must open in every later release: add optional
// fields here, and never remove, rename or narrow one. Ranges are left to the calls that take the values.

export const LEVEL_VERSION: number = 1;

const numbers = z.array(z.number());
// Once any object that starts with `x` holds something else than a number, V8 boxes the numbers of all that are like it.
const coordinates = { z: z.number(), y: z.number(), x: z.number() };
const vector = z.union([numbers.length(3), z.strictObject(coordinates)]).meta({ id: 'vector' });
const rotation = z
  .union([
    numbers.length(4),
    z.strictObject({ axis: vector, angle: z.number().describe('Radians.') }),
    z.strictObject({ ...coordinates, w: z.number() }),
  ])
  .meta({ id: 'rotation', description: 'A quaternion [x, y, z, w], or { "axis": [x, y, z], "angle": radians }.' });
const axis = z.enum(['y', 'z']);
const name = z.string().min(1);
const bodyReference = z.union([name, z.int()]);
const data = z.unknown().optional().describe('Anything, for your game. Surefoot passes it on.');

const fromFile = {
  file: name.optional().describe("An .obj, .gltf or .glb, as a path from this file's folder."),
  up: axis.optional().describe("The axis that points up in the file. Default 'y'."),
  scale: z
    .union([z.number(), numbers.length(3)])
    .optional()
    .describe('Metres to one unit of the file: one number, or one for each axis of the body. Default 1.'),
  include: listOf(name).optional().describe('Only these objects, groups or nodes of the file. * stands for any text.'),
  exclude: listOf(name).optional().describe('Not these objects, groups or nodes. * stands for any text.'),
};

const round = { radius: z.number(), half_height: z.number().describe('Of the straight part, along the up axis.') };
const simpleShapes = [
  z.strictObject({ type: z.literal('box'), half_extents: vector }),
  z.strictObject({ type: z.literal('sphere'), radius: z.number() }),
  z.strictObject({ type: z.literal('capsule'), ...round }),
  z.strictObject({ type: z.literal('cylinder'), ...round }),
  z.strictObject({ type: z.literal('hull'), points: z.union([listOf(vector), numbers]).optional(), ...fromFile }),
  z.strictObject({
    type: z.literal('mesh'),
    vertices: numbers.optional().describe('Three numbers a vertex, in the place of a file.'),
    indices: numbers.optional().describe('Three vertices a triangle, counted from 0.'),
    ...fromFile,
  }),
  z.strictObject({
    type: z.literal('heightfield'),
    heights: numbers.describe("Row after row. Columns run along +X, and rows along +Y (+Z with up 'y')."),
    columns: z.int().describe('Samples in one row.'),
    spacing: z.union([z.number(), numbers.length(2)]).describe('Metres between samples, or [columns, rows].'),
    holes: numbers.optional().describe('Cells left open, each as row * (columns - 1) + column.'),
  }),
] as const;

export type VectorEntry = z.output<typeof vector>;
export type RotationEntry = z.output<typeof rotation>;
export type ShapeEntry =
  | z.output<(typeof simpleShapes)[number]>
  | { type: 'compound'; children: { shape: ShapeEntry; position?: VectorEntry; rotation?: RotationEntry }[] };

const pose = { position: vector.optional(), rotation: rotation.optional() };
const shape: z.ZodType<ShapeEntry> = z
  .discriminatedUnion('type', [
    ...simpleShapes,
    z.strictObject({
      type: z.literal('compound'),
      children: listOf(z.strictObject({ shape: z.lazy(() => shape), ...pose })),
    }),
  ])
  .meta({ id: 'shape' });

const pathPoint = z.strictObject({
  position: vector,
  rotation: rotation.optional(),
  seconds: z.number().describe('Time to get here from the point before.'),
  wait: number('Seconds to stay here. Default 0.'),
});

const motion = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('static') }),
  z.strictObject({ type: z.literal('driven').describe("Goes where your game's move_to says.") }),
  z.strictObject({
    type: z.literal('velocity'),
    linear: vector.optional().describe('Metres a second.'),
    angular: vector.optional().describe('Radians a second, about the centre of mass.'),
  }),
  z.strictObject({
    type: z.literal('path'),
    points: listOf(pathPoint).describe("From the body's own pose, through these."),
    ease: z.enum(['linear', 'smooth']).optional(),
    repeat: z.enum(['once', 'loop', 'ping_pong']).optional(),
  }),
  z.strictObject({
    type: z.literal('oscillate').describe("A sine about the body's own pose."),
    offset: vector.optional(),
    axis: vector.optional(),
    angle: number('Radians to either side, about the axis.'),
    period: z.number().describe('Seconds.'),
    phase: number('Radians. Default 0.'),
  }),
  z.strictObject({
    type: z.literal('dynamic').describe('A prop, which falls, collides and is pushed.'),
    mass: number('Kilograms, from 0.01 to 100,000.'),
    density: number('In place of mass, in kg/m³. Water has 1000. Default 500.'),
    linear: vector.optional().describe('Metres a second.'),
    angular: vector.optional().describe('Radians a second.'),
    linear_damping: number('How fast its velocity fades, per second. Default 0.'),
    angular_damping: number('How fast its spin fades, per second. Default 0.05.'),
    gravity_scale: number("Times the world's gravity. Default 1."),
    mask: number('A 32-bit set: the layers that it meets. Default all.'),
    frame: bodyReference.nullable().optional().describe('The name or id of a body whose own down it falls by.'),
    can_sleep: flag('Default true.'),
  }),
]);

const transfer = z.strictObject({
  horizontal: number('From 0 to 1. Default 1.'),
  upward: number('From 0 to 1. Default 1.'),
  downward: number('From 0 to 1. Default 1.'),
  max_speed: rate('A cap on what is kept, in m/s. Default "Infinity".'),
});

const water = z.strictObject({
  drag: number('How fast a fall or a knock fades, per second. Default 4.'),
  flow: vector.optional().describe("The current, in m/s in the body's own space."),
});

const lift = z.strictObject({
  start: z.enum(['on_board', 'manual']).optional(),
  riders: z.enum(['free', 'contained', 'locked']).optional(),
  exit: z.union([z.enum(['stay', 'inherit']), z.strictObject({ launch: vector })]).optional(),
});

const crush = z.strictObject({
  response: z.enum(['stop', 'yield', 'damage', 'kill', 'report']).optional(),
  warning_ticks: whole('The fewest ticks from the warning to harm. Default 30.'),
  yield_ticks: whole('How long the body backs away. Default 30.'),
  damage: number('The health taken each time. Default 10.'),
  interval_ticks: whole('The ticks from one damage to the next. Default 30.'),
  wedge_angle: number('Surfaces that close within this many radians of parallel grip a character. Default 30°.'),
});

const identity = {
  name: name.optional().describe('Unique among bodies, among characters, or among joints.'),
  id: z.int().min(1).optional().describe('Default one more than the highest id above it in this list.'),
};
const tick = z.int().min(0).describe("Given when the world's tick is this, ahead of the next step.");

const bodyInput = z.strictObject({
  tick,
  reset: press('Puts a lift back at its start.'),
  start: press('Makes a waiting lift run.'),
});

const body = z.strictObject({
  ...identity,
  shape,
  ...pose,
  center_of_mass: vector.optional().describe('The point that the body turns about, in its own space.'),
  parent: bodyReference.nullable().optional().describe('The name or id of the body in whose space the poses are.'),
  motion: motion.optional().describe('Left out, the body is static.'),
  carry: z
    .union([z.literal('stick'), z.number()])
    .optional()
    .describe("'stick' (default), or the share of the motion along the surface that riders get."),
  transfer: z
    .union([z.number(), transfer])
    .optional()
    .describe('The share of its velocity that a rider keeps on leaving. Default 1.'),
  detach_acceleration: rate('Riders are left in the air when it drops away faster, in m/s². Default "Infinity".'),
  lift: lift.nullable().optional().describe('Runs its path once, until it is reset.'),
  crush: crush.optional().describe('What it does when it leaves a character no room.'),
  surface_velocity: vector.optional().describe('Makes it a conveyor: m/s in its own space.'),
  knock: z
    .union([
      z.number(),
      z.strictObject({ share: number('From 0 to 1. Default 1.'), upward: number('Metres a second. Default 0.') }),
    ])
    .optional()
    .describe('The share of a push that a character keeps as a knock. Default 0.'),
  bounce: z
    .union([z.number(), z.strictObject({ speed: z.number().describe('Metres a second.') })])
    .optional()
    .describe('The share of the closing speed, or the speed, with which a character leaves it. Default 0.'),
  traction: number("Scales a rider's acceleration and knockback_friction. Default 1."),
  friction: number('Against props, from 0 to 4. Default 0.6.'),
  restitution: number('The share of its closing speed that a prop bounces off with. Default 0.'),
  hit_speed: rate('A prop gives a hit event from this closing speed on, in m/s. Default "Infinity".'),
  one_way: flag('Solid only as ground, from above.'),
  trigger: flag('Not solid: it gives trigger_enter and trigger_exit.'),
  water: water.nullable().optional().describe('Not solid: a character swims once its centre is inside.'),
  climbable: flag('A character that walks into it climbs it.'),
  up_field: z.enum(['radial', 'axial']).nullable().optional().describe('Up for those who have it as their frame.'),
  layers: number('A 32-bit set. Default 1.'),
  inputs: listOf(bodyInput).optional(),
  initial_data: initialData,
  data,
});

const frame = z.strictObject({
  body: bodyReference.describe("A body's name or id."),
  local_gravity: flag("Whether gravity acts against the body's up. Default false."),
});

const seat = z.strictObject({
  body: bodyReference.describe("A body's name or id."),
  position: vector.describe("The centre of the capsule, in the body's space."),
});

const characterInput = z.strictObject({
  tick,
  revive: vector.optional(),
  teleport: vector.optional(),
  set_health: number('0 kills.'),
  clear_reference_frame: press('Leaves the frame.'),
  set_reference_frame: frame.optional(),
  detach: press('Lets go of what it is attached to.'),
  set_mode: z.enum(['walk', 'fly', 'custom']).optional(),
  attach: seat.optional(),
  set_velocity: vector.optional(),
  add_velocity: vector.optional(),
  set_facing: number('Radians about up.'),
  set_move: numbers.min(2).max(3).optional().describe('[x, y] or [x, y, yaw]. Holds until changed.'),
  set_rise: number('Input along up, from -1 to 1. Holds until changed.'),
  set_crouch: flag('Holds until changed.'),
  drop_through: press('Lets go of one_way ground.'),
  jump: press('A press.'),
  release_jump: press('Cuts the jump short.'),
});

const character = z.strictObject({
  ...identity,
  position: vector.optional().describe('The centre of the capsule: by default 1.2 m above its feet.'),
  ...characterSettings(),
  reference_frame: frame.optional().describe('The frame that it starts in.'),
  inputs: listOf(characterInput).optional(),
  initial_data: initialData,
  data,
});

const ends = {
  ...identity,
  body: bodyReference.describe("A body's name or id."),
  to: bodyReference.nullable().optional().describe("Another body's name or id. Left out, the world."),
  anchor: vector.optional().describe("In the world. Default the body's position."),
  collide: flag('Whether the two bodies collide with each other. Default true only for a rope.'),
  data,
};

const alongAxis = {
  axis: vector.describe('In the world.'),
  limits: numbers
    .length(2)
    .nullable()
    .optional()
    .describe('[lower, upper], in radians or metres from where it begins.'),
  motor: z
    .strictObject({
      speed: z.number().describe('Radians or metres a second. At 0 it is a brake.'),
      max_force: z.number().describe('Newton-metres for a hinge, and newtons for a slider.'),
    })
    .nullable()
    .optional(),
  spring: z
    .strictObject({
      frequency: z.number().describe('Swings a second, about where it begins.'),
      damping: number('0 swings on and on, and 1 comes back with no overshoot. Default 1.'),
    })
    .nullable()
    .optional(),
};

const joint = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('hinge'), ...ends, ...alongAxis }),
  z.strictObject({ type: z.literal('slider'), ...ends, ...alongAxis }),
  z.strictObject({ type: z.literal('ball'), ...ends }),
  z.strictObject({
    type: z.literal('rope'),
    ...ends,
    to_anchor: vector.optional().describe("The rope's other end, in the world. Default the position of `to`."),
    length: number('Metres. Default the distance between its anchors.'),
  }),
]);

export const LEVEL = z
  .strictObject({
    $schema: z.string().optional().describe('For editors. Surefoot does not read it.'),
    version: z.literal(LEVEL_VERSION).describe('Of the level format.'),
    world: z
      .strictObject({
        tick_rate: whole('Steps a second, from 10 to 360. Default 60.'),
        up: axis.optional().describe("The axis that points up. Default 'z'."),
        gravity: number('What props fall by, in m/s². Default 18.'),
        data: declaration,
        seed: whole('Of world.random(). Default 0.'),
      })
      .optional(),
    bodies: listOf(body).optional(),
    joints: listOf(joint).optional(),
    characters: listOf(character).optional(),
    initial_data: initialData,
    data,
  })
  .meta({ title: 'Surefoot level', description: 'Metres, seconds and radians.' });

export type LevelEntry = z.output<typeof LEVEL>;
export type BodyEntry = z.output<typeof body>;
export type BodyInput = z.output<typeof bodyInput>;
export type JointEntry = z.output<typeof joint>;
export type CharacterEntry = z.output<typeof character>;
export type CharacterInput = z.output<typeof characterInput>;

/** What the custom properties of a glTF file are made of. */
export const LEVEL_PARTS = { vector, rotation, body, joint, character };
