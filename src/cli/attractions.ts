// The demo's level is a file; this is how its riders behave. Only plain arithmetic and Surefoot's own trigonometry
// may steer them: Math.sin and its kin differ between engines, and so would the hash.
import { fileURLToPath } from 'node:url';
import type { Body, World } from '../index.js';
import type { Level } from '../level/index.js';
import { loadLevelFile } from './level-file.js';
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

const LONG_PATIENCE_TICKS = 240;
/** Metres: above all but the ship. */
const SKY = 10;

export const DEMO_LEVEL: string = fileURLToPath(new URL('../../examples/levels/demo.json', import.meta.url));

export function loadDemoLevel(): Promise<Level> {
  return loadLevelFile(DEMO_LEVEL);
}

function spotNear(center: Spot, reachX: number, reachY: number, random: Random): Spot {
  return { x: center.x + reachX * (2 * random() - 1), y: center.y + reachY * (2 * random() - 1) };
}

function onGround(world: World, spot: Spot): Spot & { z: number } {
  return { ...spot, z: world.raycast({ ...spot, z: SKY }, [0, 0, -1])?.point.z ?? 0 };
}

function hills({ world }: Level): Attraction {
  const pickGoal = (random: Random): Spot => spotNear({ x: 0, y: -30 }, 45, 18, random);
  return {
    name: 'hills',
    riderCount: 200,
    pickStart(random) {
      const start = onGround(world, pickGoal(random));
      // A short drop, because a capsule on a slope rests above the ground under its middle.
      return { ...start, z: start.z + 0.4 };
    },
    pickGoal,
    patienceTicks: LONG_PATIENCE_TICKS,
  };
}

/** Riders start within `startReach` metres of the body's middle. Goals further out take them off it, and on again. */
function platform(level: Level, name: string, riderCount: number, startReach: number, goalReach: number): Attraction {
  const center = level.get_body(name).get_position();
  return {
    name,
    riderCount,
    pickStart: (random) => onGround(level.world, spotNear(center, startReach, startReach, random)),
    pickGoal: (random) => spotNear(center, goalReach, goalReach, random),
    patienceTicks: LONG_PATIENCE_TICKS,
  };
}

function press(level: Level): Attraction {
  const body = level.get_body('press');
  const center = body.get_position();
  const refuge = { x: center.x, y: center.y - 5 };
  /** Metres. The underside is then just over a rider's head, so those who leave only now are too late. */
  const alarmingHeight = 3.1;
  return {
    name: 'press',
    riderCount: 30,
    pickStart: (random) => ({ ...spotNear(center, 2, 2, random), z: 0 }),
    pickGoal: (random) => spotNear(body.get_position().z < alarmingHeight ? refuge : center, 2, 1, random),
    // They look up at every decision.
    patienceTicks: 0,
  };
}

function ship(level: Level): Attraction {
  const frame = level.get_body('ship');
  const { x, y, z } = frame.get_position();
  return {
    name: 'ship',
    riderCount: 220,
    frame,
    pickStart: (random) => ({ ...spotNear({ x: x - 8.5, y }, 4, 5.5, random), z }),
    pickGoal: (random) => spotNear({ x: 0, y: 0 }, 13, 6, random),
    patienceTicks: LONG_PATIENCE_TICKS,
  };
}

export function findAttractions(level: Level): Attraction[] {
  return [
    hills(level),
    platform(level, 'turntable', 220, 6, 10),
    platform(level, 'stairs', 150, 2, 10),
    ...['fast lift', 'lift', 'slow lift'].map((name) => platform(level, name, 60, 3, 4.5)),
    press(level),
    ship(level),
  ];
}
