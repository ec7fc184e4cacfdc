// A seeded walled yard full of shapes at any angle, some of them moving, with characters of many builds dropped in.
import type { Character, CharacterSettings, Motion, Shape } from 'surefoot';
import { block, range } from './fixtures.js';
import type { Random } from './random.js';
import type { Scene } from './scene.js';
import { add, type Vec } from './vectors.js';

const HALF_WIDTH = 7;

export function anyShape(random: Random, isChild = false): Shape {
  const size = () => (random.chance(0.15) ? random.between(0.01, 0.1) : random.between(0.2, 2.5));
  const points = (count: number) => range(count).map(() => random.vector(2));
  const makers: (() => Shape)[] = [
    () => ({ type: 'box', half_extents: [size(), size(), size()] }),
    () => ({ type: 'sphere', radius: size() }),
    () => ({ type: random.pick(['capsule', 'cylinder'] as const), radius: size(), half_height: size() }),
    () => ({ type: 'hull', points: points(5 + random.below(8)) }),
    () => ({ type: 'mesh', vertices: points(12).flat(), indices: range(12) }),
    () => ({ type: 'heightfield', columns: 6, spacing: 0.6, heights: range(36).map(() => random.between(0, 0.6)) }),
  ];
  if (isChild || random.chance(0.8)) return random.pick(makers)();
  const child = () => ({ shape: anyShape(random, true), position: random.vector(1.5), rotation: random.rotation() });
  return { type: 'compound', children: range(3).map(child) };
}

function anyMotion(random: Random, position: Vec): Motion {
  const point = { position: add(position, random.vector(4)), rotation: random.rotation(), seconds: 2 };
  return random.pick<Motion>([
    { type: 'velocity', angular: random.vector(3) },
    { type: 'oscillate', offset: random.vector(4), period: random.between(1, 8) },
    { type: 'path', repeat: 'ping_pong', points: [point] },
  ]);
}

export function anyBuild(random: Random): CharacterSettings {
  return {
    radius: random.between(0.2, 0.7),
    half_height: random.between(0, 1),
    walk_speed: random.between(1, 10),
    step_height: random.between(0, 0.6),
    air_control: random.pick([0, 20, Infinity]),
    max_slope: random.between(0.3, 1.4),
  };
}

export function buildJunkyard(scene: Scene, random: Random): Character[] {
  const [near, far] = [HALF_WIDTH, HALF_WIDTH + 0.2];
  const ground = scene.add_body(block('box', [-far, -far, -1], [far, far, 0]));
  for (const side of [-1, 1]) {
    const [low, high] = side < 0 ? [-far, -near] : [near, far];
    scene.add_body(block('box', [low, -far, 0], [high, far, 12]));
    scene.add_body(block('mesh', [-far, low, 0], [far, high, 12]));
  }
  const spot = (height: number): Vec => [random.between(-6, 6), random.between(-6, 6), height];
  for (const _ of range(12)) {
    const position = spot(random.between(-0.5, 2));
    const motion = random.chance(0.35) ? anyMotion(random, position) : undefined;
    scene.add_body({ shape: anyShape(random), position, rotation: random.rotation(), motion });
  }
  return range(8).map(() => {
    const options = { position: spot(10), ...(random.chance(0.5) ? anyBuild(random) : {}) };
    const character = scene.add_character({ ...options, collide_with_characters: false });
    if (random.chance(0.2)) character.set_reference_frame(ground);
    return character;
  });
}
