// Scenes that ask for far more work than one tick may do. Tests judge their outcome, and worst-ticks.ts times them.
import { type Body, type BodyOptions, type Character, type Crush, create_world, type World } from 'surefoot';

type Point = [number, number, number];

export interface CostlyScene {
  bodies: BodyOptions[];
  characters: { position: Point; radius: number; half_height: number }[];
  /** Of every character, along X, in m/s. */
  speed?: number;
}

export async function build(scene: CostlyScene): Promise<{ world: World; bodies: Body[]; crowd: Character[] }> {
  const world = await create_world();
  const bodies = scene.bodies.map((body) => world.add_body(body));
  const pace = scene.speed ? { walk_speed: scene.speed, acceleration: Infinity } : {};
  const crowd = scene.characters.map((character) => world.add_character({ ...character, ...pace }));
  if (scene.speed) for (const character of crowd) character.set_move(1, 0);
  return { world, bodies, crowd };
}

/** The longest warning there is, so the furthest look ahead. */
export const LONGEST_WARNING: Crush = { response: 'kill', warning_ticks: 3600 };
/** Metres. */
export const HEAP_HALF_EXTENT = 20;

/** A cylinder of radius 30 spins at 30 rad/s, `gap` metres from a character of the given radius. It never touches. */
export function besideSpinner(radius: number, gap: number, crush: Crush): CostlyScene {
  return {
    bodies: [
      { shape: { type: 'box', half_extents: [50, 50, 1] }, position: [0, 0, -1] },
      {
        shape: { type: 'cylinder', radius: 30, half_height: 2 },
        position: [0, 0, 2],
        motion: { type: 'velocity', angular: [0, 0, 30] },
        crush,
      },
    ],
    characters: [{ position: [30 + gap + radius, 0, radius + 0.8], radius, half_height: 0.8 }],
  };
}

/** Ten characters inside `count` overlapping 40 m boxes, whose centres are spread evenly through a 10 m cube. */
export function insideHeap(count: number): CostlyScene {
  const spread = (index: number, stride: number): number => ((index * stride) % 1009) / 100.9 - 5;
  return {
    bodies: Array.from({ length: count }, (_, index) => ({
      shape: { type: 'box', half_extents: [HEAP_HALF_EXTENT, HEAP_HALF_EXTENT, HEAP_HALF_EXTENT] },
      position: [spread(index, 827), spread(index, 677), spread(index, 555)],
    })),
    characters: Array.from({ length: 10 }, (_, index) => ({
      position: [index - 4.5, 0, 0],
      radius: 0.4,
      half_height: 0.8,
    })),
  };
}

const FLOOR: BodyOptions = { shape: { type: 'box', half_extents: [500, 50, 1] }, position: [0, 0, -1] };
const STANDER: CostlyScene['characters'] = [{ position: [0, 0, 1.2], radius: 0.4, half_height: 0.8 }];

/** 5,000 rails, 1 km long, that lie 1 cm to the side of a character at the origin. */
function rails(options: Partial<BodyOptions> = {}): BodyOptions[] {
  return Array.from({ length: 5000 }, (_, index) => ({
    shape: { type: 'box', half_extents: [500, 0.1, 0.1] },
    position: [0, 0.51, 1 + index / 10_000],
    ...options,
  }));
}

/** A character runs along the rails at 1,000 m/s. */
export function alongRails(): CostlyScene {
  return { bodies: [FLOOR, ...rails()], characters: STANDER, speed: 1000 };
}

/** The same, with rails that are triggers. */
export function alongTriggers(): CostlyScene {
  return { bodies: [FLOOR, ...rails({ trigger: true })], characters: STANDER, speed: 1000 };
}

/** A character stands by the rails, and on its other side one more goes by at 1,000 m/s. */
export function besidePassingRail(): CostlyScene {
  const passing: BodyOptions = {
    ...rails()[0],
    position: [0, -0.51, 1],
    motion: { type: 'velocity', linear: [1000, 0, 0] },
  };
  return { bodies: [FLOOR, ...rails(), passing], characters: STANDER };
}
