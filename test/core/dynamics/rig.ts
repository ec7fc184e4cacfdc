// Props and the scenery for them. +Z is up.
import {
  type Body,
  type BodyOptions,
  create_world,
  type DynamicMotion,
  type Shape,
  type World,
  type WorldEvent,
  type WorldOptions,
} from 'surefoot';
import { floor } from '../../support/fixtures.js';
import { toLocal } from '../../support/poses.js';
import { poseOf, positionOf } from '../../support/readings.js';
import { length, toVec, type Vec } from '../../support/vectors.js';

export type Dynamic = Omit<DynamicMotion, 'type'>;

export const box = (x: number, y = x, z = x): Shape => ({ type: 'box', half_extents: [x, y, z] });
export const sphere = (radius: number): Shape => ({ type: 'sphere', radius });

const GOLDEN = (1 + Math.sqrt(5)) / 2;
const ICOSAHEDRON = [-1, 1].flatMap((a) => [-GOLDEN, GOLDEN].flatMap((b) => [0, a, b, a, b, 0, b, 0, a]));

/** One of each kind that a prop can have, reaching about `size` from its centre. */
export function shapesOf(size: number): Record<string, Shape> {
  const half = box(0.4 * size, 0.8 * size, 0.4 * size);
  return {
    box: box(0.8 * size),
    sphere: sphere(size),
    capsule: { type: 'capsule', radius: 0.6 * size, half_height: 0.5 * size },
    cylinder: { type: 'cylinder', radius: 0.8 * size, half_height: 0.8 * size },
    hull: { type: 'hull', points: ICOSAHEDRON.map((part) => 0.55 * size * part) },
    compound: {
      type: 'compound',
      children: [
        { shape: half, position: [-0.4 * size, 0, 0] },
        { shape: half, position: [0.4 * size, 0, 0.2 * size], rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
      ],
    },
  };
}

export function prop(shape: Shape, position: Vec, motion: Dynamic = {}, rest: Partial<BodyOptions> = {}): BodyOptions {
  return { shape, position, motion: { type: 'dynamic', ...motion }, ...rest };
}

export async function withFloor(options: WorldOptions = {}, ground: BodyOptions = floor()): Promise<[World, Body]> {
  const world = await create_world(options);
  return [world, world.add_body(ground)];
}

/** Steps for some seconds, and returns the events. `afterEach` gets the seconds so far. */
export function run(world: World, seconds: number, afterEach?: (time: number) => void): WorldEvent[] {
  const events: WorldEvent[] = [];
  for (let tick = 1; tick <= Math.round(seconds * world.tick_rate); tick++) {
    events.push(...world.step());
    afterEach?.(tick / world.tick_rate);
  }
  return events;
}

export { positionOf };
export const velocityOf = (body: Body): Vec => toVec(body.get_velocity());
export const speedOf = (body: Body): number => length(velocityOf(body));
export const placeOn = (deck: Body, body: Body): Vec => toLocal(poseOf(deck), positionOf(body));

/** As a share of the expected value. */
export const errorOf = (value: number, expected: number): number => Math.abs(value / expected - 1);
