// A seeded yard in which every policy meets every other, with a game that depends only on the seed and the tick.
import type { Body, BodyOptions, BodySettings, Character, CharacterSettings, Crush, Motion, World } from 'surefoot';
import { giveInput, type Level } from './fairground.js';
import { BLOCK_KINDS, block, deck, floor, moving, pathBy, range } from './fixtures.js';
import { STANDING } from './formulas.js';
import { Random } from './random.js';
import { positionOf } from './readings.js';
import type { Scene } from './scene.js';
import { add, heading, scale, type Vec, X, ZERO } from './vectors.js';

export type Stage = Pick<
  Scene,
  'world' | 'add_body' | 'add_character' | 'configureBody' | 'configureCharacter' | 'attach'
>;

const HALF_WIDTH = 7;
const CHARACTERS = 10;
const IDS = { disc: 6, raft: 7, driven: 9, visitor: 40 };

/** Lets the game be played on a world with no checker. */
export function stageOf(world: World): Stage {
  return {
    world,
    add_body: (options) => world.add_body(options),
    add_character: (options) => world.add_character(options),
    configureBody: (body, settings) => body.configure(settings),
    configureCharacter: (character, settings) => character.configure(settings),
    attach: (character, body, position) => character.attach(body, position),
  };
}

function anyCrush(random: Random, mayYield = true): Crush {
  const response = random.pick(['stop', 'damage', 'kill', 'report', mayYield ? 'yield' : 'stop'] as const);
  return { response, warning_ticks: random.pick([0, 5, 30]), yield_ticks: 12, damage: 40, interval_ticks: 8 };
}

export function anyPolicy(random: Random, mayYield = true): BodySettings {
  return {
    carry: random.pick(['stick', 'stick', 0.5, 0] as const),
    transfer: random.pick([1, 0.5, { upward: 0, max_speed: 3 }]),
    detach_acceleration: random.pick([Infinity, Infinity, 0, 30]),
    surface_velocity: random.chance(0.25) ? random.vector(3) : ZERO,
    crush: anyCrush(random, mayYield),
  };
}

function anyBuild(random: Random): CharacterSettings {
  return {
    walk_speed: random.between(2, 8),
    acceleration: random.pick([Infinity, 15]),
    collide_with_characters: random.chance(0.8),
    layers: random.pick([1, 1, 1, 2]),
    mask: random.pick([3, 3, 3, 1]),
  };
}

export function yard(): BodyOptions[] {
  const [near, far] = [HALF_WIDTH, HALF_WIDTH + 1];
  const walls = [near, -far].flatMap((low) => [
    block('box', [low, -far, 0], [low + 1, far, 12]),
    block('box', [-far, low, 0], [far, low + 1, 12]),
  ]);
  return [floor(), ...walls];
}

function rides(random: Random): BodyOptions[] {
  const kind = () => random.pick(BLOCK_KINDS);
  const swing = (offset: Vec): Motion => ({ type: 'oscillate', offset, period: random.between(1.5, 4) });
  const cage = deck('box', 1.5, [-4, 4, 0.1]);
  const exit = random.pick(['stay', 'inherit', { launch: [2, -2, 6] }] as const);
  const machines: BodyOptions[] = [
    { ...deck('cylinder', 2.5, [4, 4, 0.3]), motion: moving(ZERO, [0, 0, random.between(-2, 2)]) },
    { ...deck(kind(), 2, [4, -4, 0.6]), motion: { type: 'oscillate', axis: X, angle: 0.25, offset: X, period: 3 } },
    {
      ...cage,
      motion: pathBy(cage, [1, 0, 2.5], random.between(0.5, 2)),
      lift: { riders: random.pick(['free', 'contained', 'locked'] as const), exit },
    },
    { ...block(kind(), [-6, -6, 2.8], [-3, -3, 3.3]), motion: { type: 'driven' } },
    { ...block(kind(), [-1.5, -6, 2.9], [1.5, -3, 3.4]), motion: swing([0, 0, -1.6]) },
    { ...block(kind(), [-5.5, -1.5, 0], [-5, 1.5, 2]), motion: swing([-1.4, 0, 0]) },
    { ...block(kind(), [-2, -0.1, 0], [2, 0.1, 1.5]), motion: moving(ZERO, [0, 0, random.between(-3, 3)]) },
    { ...block(kind(), [0.5, -1, 2.9], [2.4, 1, 3.2]), parent: IDS.disc, motion: swing([0, 0, -1]) },
    { ...block(kind(), [-0.2, -1.5, 0.1], [0.2, 1.5, 2]), parent: IDS.raft, motion: swing([1.5, 0, 0]) },
    { ...block(kind(), [1.7, -2, 0.1], [2, 2, 2]), parent: IDS.raft },
  ];
  return machines.map((body) => ({ ...body, ...anyPolicy(random, body.motion?.type !== 'driven') }));
}

function furniture(random: Random): BodyOptions[] {
  return [
    block('mesh', [-4, 3, 4.4], [-2, 4, 4.8]),
    block('box', [5, -1, 1.6], [7, 1, 2]),
    { ...block('box', [-1.5, 3, 0], [1, 7, 0.05]), surface_velocity: [0, 3, 0] },
    { ...deck('box', 1, [3, 0, 0.6]), one_way: true },
    { ...deck('box', 1.5, [0, 4, 1]), one_way: true, motion: { type: 'oscillate', offset: [0, 0, 1.5], period: 3 } },
    { ...block('box', [-3.5, -2, 0], [-3, 2, 1]), layers: 2 },
    { shape: { type: 'sphere', radius: 1.5 }, position: random.vector(3), trigger: true },
    { ...block('box', [0, -0.1, 0], [4, 0.1, 3]), parent: IDS.disc, trigger: true },
  ];
}

export function carnival(seed: number): Level {
  const random = new Random(seed);
  const underMachines: Vec[] = [
    [-4.5, -4.5, 0],
    [0, -4.5, 0],
    [-6.4, 0, 0],
    [-4, 4, 0.1],
    [5.5, 4, 0.3],
    [5, -4, 0.6],
  ];
  const starts = range(CHARACTERS).map((index) => underMachines[index] ?? add(scale(heading(index), 2.5), [0, 0, 2]));
  return {
    bodies: [...yard(), ...rides(random), ...furniture(random)].map((body, index) => ({ ...body, id: index + 1 })),
    characters: starts.map((start, index) => ({
      id: index + 1,
      position: add(start, [0, 0, STANDING]),
      ...anyBuild(random),
    })),
  };
}

/** Input that has no vector in it, so it suits a level in any axes. */
export function pressButtons(world: World, seed: number, order = world.get_characters()): void {
  for (const character of order) {
    const random = new Random(seed, world.tick, character.id);
    const reach = random.chance(0.3) ? 0 : 1;
    const move = [random.between(-reach, reach), random.between(-reach, reach)] as const;
    giveInput(world, character.id, { move: random.chance(0.025) ? move : undefined, jump: random.chance(0.015) });
    if (random.chance(0.05)) character.release_jump();
    if (random.chance(0.02)) character.set_crouch(random.chance(0.3));
    if (random.chance(0.02)) character.drop_through();
  }
}

const anywhere = (random: Random): Vec => [random.between(-6, 6), random.between(-6, 6), random.between(6.5, 8)];

function meddleWithCharacter(stage: Stage, character: Character, random: Random): void {
  const frame = stage.world.get_body(random.pick([IDS.disc, IDS.raft]));
  if (!character.is_alive() && random.chance(0.05)) character.revive(anywhere(random));
  if (random.chance(0.004)) character.add_velocity(random.vector(9));
  if (random.chance(0.001)) character.set_health(random.pick([0, 30]));
  if (random.chance(0.001)) character.teleport(anywhere(random));
  if (random.chance(0.001)) stage.configureCharacter(character, anyBuild(random));
  if (random.chance(0.001) && frame) character.set_reference_frame(frame, true);
  if (random.chance(0.01)) character.clear_reference_frame();
}

function meddleWithBody(stage: Stage, body: Body, random: Random): void {
  if (body.id === IDS.driven) {
    const [x, y, z] = positionOf(body);
    const isSinking = stage.world.tick % 120 < 70;
    body.move_to([x, y, isSinking ? Math.max(z - 0.03, 1.5) : Math.min(z + 0.05, 3)]);
  }
  if (body.get_lift_state() === 'arrived' && random.chance(0.02)) body.reset();
  if (body.id >= IDS.disc && random.chance(0.001)) stage.configureBody(body, anyPolicy(random, body.id !== IDS.driven));
}

/** All that the game does before a step. */
export function playCarnival(stage: Stage, seed: number): void {
  const { world } = stage;
  const random = new Random(seed, world.tick);
  pressButtons(world, seed);
  for (const character of world.get_characters()) meddleWithCharacter(stage, character, random);
  for (const body of world.get_bodies()) meddleWithBody(stage, body, random);
  if (random.chance(0.005)) random.pick(world.get_characters()).remove();
  if (random.chance(0.005)) stage.add_character({ position: anywhere(random), ...anyBuild(random) });
  if (!random.chance(0.01)) return;
  const visitor = world.get_body(IDS.visitor);
  if (visitor) visitor.remove();
  else {
    const slab = { ...deck('box', 2, add(anywhere(random), [0, 0, 3])), id: IDS.visitor };
    stage.add_body({ ...slab, motion: moving([0, 0, -8], random.vector(0.3)), ...anyPolicy(random) });
  }
}
