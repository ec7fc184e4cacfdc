// A small world with every shape, motion and policy in it, and a game that gives it every command.
import { create_world, rotation_about, type Shape, type World, type WorldOptions } from 'surefoot';
import type { Random } from '../support/random.js';

export const BOX = { type: 'box', half_extents: [2, 2, 0.25] } satisfies Shape;
export const HULL = { type: 'hull', points: [-2, -2, 0, 2, -2, 0, 0, 2, 0, 0, 0, -1] } satisfies Shape;
export const MESH = {
  type: 'mesh',
  vertices: [-2, -2, 0, 2, -2, 0, 2, 2, 0, -2, 2, 0],
  indices: [0, 1, 2, 0, 2, 3],
} satisfies Shape;
export const FIELD = {
  type: 'heightfield',
  heights: [0, 0, 0, 0, 0.2, 0],
  columns: 3,
  spacing: 2,
  holes: [1],
} satisfies Shape;
export const COMPOUND = {
  type: 'compound',
  children: [{ shape: { type: 'cylinder', radius: 2, half_height: 0.2 } }, { shape: HULL, position: [1, 0, 0.3] }],
} satisfies Shape;
const SHAPES: Shape[] = [
  BOX,
  HULL,
  MESH,
  FIELD,
  COMPOUND,
  { type: 'sphere', radius: 1 },
  { type: 'capsule', radius: 1, half_height: 1 },
];

/** Each deck has a character on it, and the first character has its body as a frame. */
export async function createSample(options: WorldOptions = {}) {
  const world = await create_world(options);
  const spinner = world.add_body({
    shape: COMPOUND,
    motion: { type: 'velocity', linear: [0.5, 0, 0], angular: [0, 0, 1] },
  });
  const driven = world.add_body({ shape: BOX, position: [6, 0, 0], motion: { type: 'driven' } });
  const points = [
    { position: [12, 0, 2], seconds: 0.5, wait: 0.1 },
    { position: [12, 1, 0], rotation: rotation_about([0, 0, 1], 1), seconds: 0.5 },
  ];
  world.add_body({ shape: MESH, position: [12, 0, 0], motion: { type: 'path', points, repeat: 'loop' } });
  world.add_body({
    shape: HULL,
    position: [18, 0, 0],
    motion: { type: 'oscillate', offset: [0, 0, 1], axis: [1, 0, 0], angle: 0.2, period: 2 },
  });
  const still = world.add_body({ shape: FIELD, position: [23.5, -0.5, 0] });
  const lift = world.add_body({
    shape: BOX,
    position: [30, 0, 0],
    motion: { type: 'path', points: [{ position: [30, 0, 2], seconds: 0.3 }] },
    lift: { riders: 'contained', exit: { launch: [0, 0, 3] } },
    carry: 0.5,
    surface_velocity: [0, 1, 0],
    detach_acceleration: 20,
  });
  world.add_body({ shape: BOX, position: [36, 0, 0], one_way: true, up_field: 'axial', layers: 3 });
  const sinking = { type: 'velocity', linear: [0, 0, -1] } as const;
  const hurting = { response: 'damage', warning_ticks: 5, interval_ticks: 3, damage: 30 } as const;
  world.add_body({ shape: BOX, position: [6, 0, 3.1], motion: sinking, crush: hurting });
  const press = world.add_body({
    shape: BOX,
    position: [0, 0, 3.3],
    parent: spinner,
    motion: sinking,
    crush: { response: 'yield' },
  });
  const trigger = world.add_body({ shape: BOX, position: [0, 0, -2], parent: press, trigger: true });
  const [player] = [0, 6, 12, 18, 24, 30, 36].map((x) => world.add_character({ position: [x, 0, 1.5] }));
  player.set_reference_frame(spinner, true);
  for (let tick = 0; tick < 15; tick++) world.step();
  return { world, spinner, driven, still, lift, press, trigger, player };
}

/** Gives every kind of command once, and leaves as many objects as there were. */
export function giveEveryCommand(world: World, random: Random): void {
  const character = random.pick(world.get_characters());
  const spinner = world.get_bodies()[0];
  const added = world.add_body({ shape: random.pick(SHAPES), position: random.vector(10), motion: { type: 'driven' } });
  const guest = world.add_character({ position: random.vector(10) });
  character.set_move(random.between(-1, 1), random.between(-1, 1), random.between(-4, 4));
  character.jump();
  character.set_facing(random.between(-4, 4));
  character.add_velocity(random.vector(1));
  character.configure({ walk_speed: random.between(1, 6) });
  character.set_gravity(random.between(10, 20));
  character.release_jump();
  character.set_crouch(random.chance(0.5));
  character.drop_through();
  character.set_health(random.pick([0, 25]));
  if (random.chance(0.8)) character.revive(character.get_position());
  for (const lift of world.get_bodies().filter((body) => body.get_lift_state())) {
    if (random.chance(0.3)) lift.reset();
    lift.start();
  }
  guest.set_velocity(random.vector(3));
  guest.teleport(random.vector(5));
  guest.set_reference_frame(added);
  guest.set_reference_frame_gravity(true);
  spinner.set_velocity(random.vector(1), random.vector(0.3));
  added.configure({
    shape: { type: 'compound', children: [{ shape: BOX, position: random.vector(1) }] },
    transfer: 0.5,
    parent: spinner,
    up_field: 'radial',
    crush: { response: random.pick(['kill', 'report'] as const) },
  });
  added.teleport(random.vector(1), random.rotation());
  added.move_to(random.vector(1), random.rotation());
  const saved = world.save();
  world.step();
  world.restore(saved);
  world.step();
  guest.clear_reference_frame();
  guest.remove();
  added.remove();
  if (random.chance(0.5)) world.prune_geometry();
}

/** Calls every getter, and returns what they gave. */
export function readEverything(world: World): unknown[] {
  const bodies = world
    .get_bodies()
    .map((body) => [
      body.id,
      body.is_held(),
      body.get_lift_state(),
      body.get_parent()?.id,
      body.get_render_pose(0.5),
      body.get_position(),
      body.get_rotation(),
      body.get_point_velocity([1, 2, 3]),
      body.get_local_point([1, 2, 3]),
      body.get_world_point([1, 2, 3]),
    ]);
  const characters = world.get_characters().map((character) => {
    const getters = Object.getOwnPropertyNames(Object.getPrototypeOf(character)).filter((name) =>
      /^(get|is)_/.test(name),
    );
    return getters.map((name) => Reflect.get(character, name).apply(character, name === 'get_render_pose' ? [1] : []));
  });
  return [world.tick, bodies, characters];
}
