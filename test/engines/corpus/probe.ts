import { type ConvexShape, type QueryFilter, rotation_about, type World } from 'surefoot';
import type { Random } from '../../support/random.js';

const SHAPES: ConvexShape[] = [
  { type: 'sphere', radius: 0.4 },
  { type: 'capsule', radius: 0.3, half_height: 0.6 },
  { type: 'box', half_extents: [0.2, 0.5, 0.9] },
  { type: 'cylinder', radius: 0.7, half_height: 0.2 },
  { type: 'hull', points: [0, 0, 0, 1, 0, 0.2, 0, 0.8, 0, -0.3, 0.1, 0.9, 0.5, 0.5, 0.5] },
];

/** The answers to one query of each kind, aimed near a character so that most of them meet something. */
export function probe(world: World, random: Random): unknown[] {
  const target = random.pick(world.get_characters());
  const { x, y, z } = target.get_position();
  const offset = random.vector(3);
  const origin = [x + offset[0], y + offset[1], z + offset[2]];
  const direction = offset.map((part) => random.between(-1, 1) - part);
  const filter = random.pick<QueryFilter>([
    {},
    { mask: 2 },
    { characters: true },
    { characters: false, triggers: true },
    { characters: true, ignore: [target, world.get_bodies()[0]] },
    { characters: true, ignore: [{ character: target.id }, { body: world.get_bodies()[0].id }] },
  ]);
  const reach = { ...filter, max_distance: random.between(1, 20) };
  const turned = { ...filter, rotation: rotation_about(direction, 1.2) };
  const shape = SHAPES[world.tick % SHAPES.length];
  return [
    world.raycast(origin, direction, reach),
    world.sphere_cast(origin, direction, random.between(0.05, 0.8), reach),
    world.overlap({ type: 'sphere', radius: 2 }, origin, filter),
    world.overlap({ type: 'capsule', radius: 0.5, half_height: 2 }, origin, turned),
    world.shape_cast(shape, origin, direction, { ...reach, ...turned }),
    world.overlap(shape, origin, turned),
  ];
}
