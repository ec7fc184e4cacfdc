// Props that are jointed, each within 2.4 m of a place on the floor. +Z is up.
import type { BodyOptions, JointOptions } from 'surefoot';
import type { Random } from '../../support/random.js';
import { add, type Vec, X, Y, Z } from '../../support/vectors.js';
import { anyDirection, anySize, times } from '../draw/plan.js';
import { anyProp } from './parts.js';

type Without<Options, Name extends PropertyKey> = Options extends unknown ? Omit<Options, Name> : never;

/** `body` and `to` count from the linkage's first body. With no `to`, it is fixed to the ground. */
export type Link = Without<JointOptions, 'body' | 'to'> & { body: number; to?: number };

export interface Linkage {
  bodies: BodyOptions[];
  links: Link[];
}

/** With `isDriven`, it may have motors and springs. */
type Maker = (random: Random, place: Vec, isDriven: boolean) => Linkage;

const plank = (random: Random, half_extents: Vec, position: Vec): BodyOptions => ({
  shape: { type: 'box', half_extents },
  position,
  motion: { type: 'dynamic', mass: anySize(random, 20, 100) },
});

function drive(random: Random, isDriven: boolean, limit: number) {
  return {
    ...(random.chance(0.6) && { limits: [-limit * random.next(), limit * random.next()] as [number, number] }),
    ...(isDriven &&
      random.chance(0.4) && { motor: { speed: random.between(-2, 2), max_force: anySize(random, 20, 2000) } }),
    ...(isDriven && random.chance(0.3) && { spring: { frequency: anySize(random, 0.3, 5), damping: random.next() } }),
  };
}

const seeSaw: Maker = (random, place, isDriven) => {
  const anchor = add(place, [0, 0, 0.5]);
  const link: Link = { type: 'hinge', body: 0, anchor, axis: Y, ...drive(random, isDriven, 0.4) };
  return { bodies: [plank(random, [2, 0.5, 0.08], anchor)], links: [link] };
};

const door: Maker = (random, place, isDriven) => ({
  bodies: [plank(random, [0.8, 0.06, 1], add(place, [0.8, 0, 1.1]))],
  links: [{ type: 'hinge', body: 0, anchor: add(place, [0, 0, 1]), axis: Z, ...drive(random, isDriven, 2.5) }],
});

const drawer: Maker = (random, place, isDriven) => {
  const [anchor, axis] = [add(place, [0, 0, 1.2]), random.pick([X, Z, anyDirection(random)])];
  const link: Link = { type: 'slider', body: 0, anchor, axis, limits: [-1, 1], ...drive(random, isDriven, 1) };
  return { bodies: [anyProp(random, anchor, 0.8, 20, { linear: [0, 0, 0], angular: [0, 0, 0] })], links: [link] };
};

/** It starts level, and swings down. */
const chain: Maker = (random, place) => {
  const count = 1 + random.below(6);
  const at = (links: number) => add(place, [0.75 * links - 2.2, 0, 5]);
  const bodies = times(count, (index) => anyProp(random, at(index + 0.5), 0.35, 20, { linear: [0, 0, 0] }));
  const links = times(count, (body): Link => {
    const ends = { body, anchor: at(body), ...(body > 0 && { to: body - 1 }) };
    return random.chance(0.7) ? { type: 'ball', ...ends } : { type: 'hinge', axis: Y, ...ends };
  });
  return { bodies, links };
};

const wreckingBall: Maker = (random, place) => {
  const [anchor, to_anchor] = [add(place, [random.between(-1.5, 1.5), 1.5, 3.5]), add(place, [0, 0, 5])];
  const link: Link = { type: 'rope', body: 0, anchor, to_anchor, length: random.between(2.7, 4.5) };
  return { bodies: [anyProp(random, anchor, 0.8, 40)], links: [link] };
};

/** It hangs in a shallow V, since a straight one would need endless tension. */
const bridge: Maker = (random, place) => {
  const at = (planks: number) => add(place, [0.75 * (planks - 3), 0, 0.5 + 0.25 * Math.abs(planks - 3)]);
  const bodies = times(6, (index) => plank(random, [0.3, 0.7, 0.06], at(index + 0.5)));
  const links = times(7, (index): Link => {
    const ends = index % 6 === 0 ? { body: Math.min(index, 5) } : { body: index, to: index - 1 };
    return { type: 'hinge', anchor: at(index), axis: Y, ...ends };
  });
  return { bodies, links };
};

export const LINKAGES: readonly Maker[] = [seeSaw, door, drawer, chain, wreckingBall, bridge];
