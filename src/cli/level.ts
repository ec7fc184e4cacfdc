// The demo's level. Only plain arithmetic and Surefoot's own trigonometry may shape it: Math.sin and its kin
// differ between engines, and so would the hash.
import { type Body, type CompoundChild, cos, sin, type World } from '../index.js';
import type { Random } from './random.js';

export interface Spot {
  x: number;
  y: number;
}

/** A part of the level, with the habits of those who ride it. */
export interface Attraction {
  name: string;
  riderCount: number;
  /** Riders take this body as their frame, with local gravity, and spots are in its space. */
  frame?: Body;
  /** Where a rider's feet start, in world space. */
  pickStart(random: Random): Spot & { z: number };
  pickGoal(random: Random): Spot;
  /** Ticks for which a rider keeps a goal that it has not reached. */
  patienceTicks: number;
}

/** Metres from the middle of the floor to its edge: far enough that nobody is flung over it. */
export const FLOOR_REACH: number = 60;
const FLOOR_CELL = 2;
/** The floor is flat north of this line, and rolls south of it. */
const HILLS_EDGE = -10;
const LONG_PATIENCE_TICKS = 240;

function spotNear(center: Spot, reachX: number, reachY: number, random: Random): Spot {
  return { x: center.x + reachX * (2 * random() - 1), y: center.y + reachY * (2 * random() - 1) };
}

function block(halfExtents: number[], position: number[]): CompoundChild {
  return { shape: { type: 'box', half_extents: halfExtents }, position };
}

/** Square steps that can be climbed from every side, standing on z = 0. */
function pyramid(steps: number, topReach: number, tread: number, rise: number): CompoundChild[] {
  return Array.from({ length: steps }, (_, step) => {
    const reach = topReach + (steps - 1 - step) * tread;
    return block([reach, reach, rise / 2], [0, 0, (step + 0.5) * rise]);
  });
}

function floorHeight({ x, y }: Spot): number {
  const depth = Math.max(0, HILLS_EDGE - y);
  return 0.6 * (1 - cos(0.4 * depth)) * sin(0.3 * x);
}

function addFloor(world: World): Attraction {
  const vertices: number[] = [];
  const indices: number[] = [];
  const columns = (2 * FLOOR_REACH) / FLOOR_CELL + 1;
  for (let y = -FLOOR_REACH; y <= FLOOR_REACH; y += FLOOR_CELL) {
    for (let x = -FLOOR_REACH; x <= FLOOR_REACH; x += FLOOR_CELL) {
      const here = vertices.length / 3;
      const north = here + columns;
      vertices.push(x, y, floorHeight({ x, y }));
      if (x < FLOOR_REACH && y < FLOOR_REACH) indices.push(here, here + 1, north + 1, here, north + 1, north);
    }
  }
  world.add_body({ shape: { type: 'mesh', vertices, indices } });
  const pickGoal = (random: Random): Spot => spotNear({ x: 0, y: -30 }, 45, 18, random);
  return {
    name: 'hills',
    riderCount: 200,
    pickStart(random) {
      const spot = pickGoal(random);
      // A short drop, because the triangles and a capsule on a slope are both a little off the curve.
      return { ...spot, z: floorHeight(spot) + 0.4 };
    },
    pickGoal,
    patienceTicks: LONG_PATIENCE_TICKS,
  };
}

function addTurntable(world: World): Attraction {
  const center = { x: -32, y: 12 };
  const top = 0.3;
  world.add_body({
    shape: { type: 'cylinder', radius: 10, half_height: top },
    position: { ...center, z: 0 },
    motion: { type: 'velocity', angular: [0, 0, 0.3] },
  });
  return {
    name: 'turntable',
    riderCount: 220,
    pickStart: (random) => ({ ...spotNear(center, 6, 6, random), z: top }),
    // The corners lie off the disc, so riders step off it and on again.
    pickGoal: (random) => spotNear(center, 10, 10, random),
    patienceTicks: LONG_PATIENCE_TICKS,
  };
}

function addStairs(world: World): Attraction {
  const center = { x: 0, y: 12 };
  const [steps, topReach, tread, rise] = [8, 2, 0.7, 0.25];
  world.add_body({
    shape: { type: 'compound', children: pyramid(steps, topReach, tread, rise) },
    position: { ...center, z: 0 },
  });
  return {
    name: 'stairs',
    riderCount: 150,
    pickStart: (random) => ({ ...spotNear(center, topReach, topReach, random), z: steps * rise }),
    pickGoal: (random) => spotNear(center, 10, 10, random),
    patienceTicks: LONG_PATIENCE_TICKS,
  };
}

/** Pillars that sink into the floor, so that nobody gets under one and holds it up. */
function addLift(world: World, center: Spot, seconds: number): Attraction {
  const [lowestTop, travel, halfHeight] = [0.2, 4, 2.5];
  const lowest = { ...center, z: lowestTop - halfHeight };
  const wait = 1;
  world.add_body({
    shape: { type: 'box', half_extents: [4, 4, halfHeight] },
    position: lowest,
    motion: {
      type: 'path',
      points: [
        { position: { ...lowest, z: lowest.z + travel }, seconds, wait },
        { position: lowest, seconds, wait },
      ],
      ease: 'smooth',
      repeat: 'loop',
    },
  });
  return {
    name: 'lift',
    riderCount: 60,
    pickStart: (random) => ({ ...spotNear(center, 3, 3, random), z: lowestTop }),
    // A few goals lie over the edge: those riders drop to the floor and wait to board again.
    pickGoal: (random) => spotNear(center, 4.5, 4.5, random),
    patienceTicks: LONG_PATIENCE_TICKS,
  };
}

function addPress(world: World): Attraction {
  const center = { x: 0, y: 38 };
  const [reach, halfHeight] = [3, 0.5];
  const [highestUnderside, lowestUnderside] = [5, 1];
  /** Metres. Just over a rider's head, so those who leave only then are too late. */
  const alarmingUnderside = 2.6;
  const press = world.add_body({
    shape: { type: 'box', half_extents: [reach, reach, halfHeight] },
    position: { ...center, z: highestUnderside + halfHeight },
    motion: {
      type: 'path',
      points: [{ position: { ...center, z: lowestUnderside + halfHeight }, seconds: 2 }],
      repeat: 'ping_pong',
    },
    crush: { response: 'stop' },
  });
  return {
    name: 'press',
    riderCount: 30,
    pickStart: (random) => ({ ...spotNear(center, 2, 2, random), z: 0 }),
    pickGoal(random) {
      const alarmed = press.get_position().z - halfHeight < alarmingUnderside;
      return spotNear(alarmed ? { x: center.x, y: center.y - reach - 2 } : center, 2, 1, random);
    },
    // They look up at every decision.
    patienceTicks: 0,
  };
}

function addShip(world: World): Attraction {
  const origin = { x: 0, y: 0, z: 40 };
  const [halfLength, halfWidth, halfWall] = [14, 7, 1.25];
  const prow: CompoundChild = {
    shape: {
      type: 'hull',
      points: [[6, 0, 0], ...[-halfWidth, halfWidth].flatMap((y) => [-0.5, 2 * halfWall].map((z) => [0, y, z]))],
    },
    position: [halfLength + 0.25, 0, 0],
  };
  const mast: CompoundChild = { shape: { type: 'capsule', radius: 0.3, half_height: 3 }, position: [6, 0, 3] };
  const ship = world.add_body({
    shape: {
      type: 'compound',
      children: [
        block([halfLength, halfWidth, 0.25], [0, 0, -0.25]),
        ...[-1, 1].flatMap((side) => [
          block([halfLength, 0.25, halfWall], [0, side * halfWidth, halfWall]),
          block([0.25, halfWidth, halfWall], [side * halfLength, 0, halfWall]),
        ]),
        ...pyramid(3, 1.5, 0.7, 0.25),
        prow,
        mast,
      ],
    },
    position: origin,
    motion: { type: 'velocity', angular: [0.5, 0.3, 0.2] },
  });
  return {
    name: 'ship',
    riderCount: 220,
    frame: ship,
    pickStart: (random) => ({ ...spotNear({ x: origin.x - 8.5, y: origin.y }, 4, 5.5, random), z: origin.z }),
    pickGoal: (random) => spotNear({ x: 0, y: 0 }, halfLength - 1, halfWidth - 1, random),
    patienceTicks: LONG_PATIENCE_TICKS,
  };
}

export function buildLevel(world: World): Attraction[] {
  return [
    addFloor(world),
    addTurntable(world),
    addStairs(world),
    addLift(world, { x: 32, y: 4 }, 1.5),
    addLift(world, { x: 32, y: 18 }, 2),
    addLift(world, { x: 32, y: 32 }, 3),
    addPress(world),
    addShip(world),
  ];
}
