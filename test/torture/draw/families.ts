// The kinds of level that cases are drawn from.
import type { BodyOptions, CharacterSettings, Shape } from 'surefoot';
import { carnival } from '../../support/carnival.js';
import { BLOCK_KINDS, block, blockShape, DECK_KINDS, deck, moving } from '../../support/fixtures.js';
import { MeshBuilder } from '../../support/mesh-builder.js';
import { meshLevel } from '../../support/mesh-level.js';
import type { Random } from '../../support/random.js';
import { add, scale, toVec, type Vec, Z, ZERO } from '../../support/vectors.js';
import { ERRANDS } from './errands.js';
import {
  animate,
  anyBody,
  anyCharacter,
  anyDirection,
  anyMotion,
  anySize,
  emptyYard,
  GENTLE,
  litter,
  type Pace,
  type Plan,
  times,
} from './plan.js';
import { anySliver, anyWedge, shapeOfSize } from './shapes.js';

/** Just inside the most that is taken. */
const UTMOST: Pace = { speed: 1990, spin: 30.9, reach: 40 };
/** Metres. */
const EDGE_OF_WORLD = 120e6;

/** What a game might hold: a fair with every policy, rooms of mesh, or a yard of props. */
function ordinary(random: Random): Plan {
  const plan = { ...emptyYard(random), pace: GENTLE, tickRates: [30, 60, 60, 120], headcount: 24 };
  const seed = random.below(2 ** 31);
  const spot = (): Vec => [random.between(-15, 15), random.between(-15, 15), random.between(3, 6)];
  return random.pick<() => Plan>([
    () => ({ ...plan, bodies: carnival(seed).bodies, headcount: 16 }),
    () => litter(random, { ...plan, bodies: [{ shape: meshLevel(seed) }], headcount: 48, spot }, 6, 0.8),
    () => litter(random, plan, 12, 0.3),
  ])();
}

function slivers(random: Random): Plan {
  return litter(random, { ...emptyYard(random), shape: () => anySliver(random) }, 12, 0.3);
}

/** Ground kilometres across, grit, and characters from mice to giants. */
function sizes(random: Random): Plan {
  const radius = anySize(random, 0.01, 16);
  const size = anySize(random, 100, 15_000);
  const ground = { shape: shapeOfSize(random, size), position: scale(Z, -size) };
  const pace = { speed: 40 * radius, spin: 4, reach: 8 * radius };
  const near = (height: number) => scale([random.between(-12, 12), random.between(-12, 12), height], radius);
  const plan: Plan = {
    ...emptyYard(random),
    pace,
    spot: () => near(random.between(3, 12)),
    shape: () => shapeOfSize(random, radius * anySize(random, 0.001, 8)),
    build: () => ({
      ...anyCharacter(random),
      radius: Math.min(16, Math.max(0.01, radius * anySize(random, 0.5, 2))),
      half_height: Math.min(16, radius * random.pick([0, 2, 2, 10])),
      step_height: Math.min(16, radius * random.pick([0, 1, 1, 4])),
      walk_speed: radius * anySize(random, 2, 40),
    }),
  };
  const groundPace = { ...pace, spin: (10 * radius) / size };
  const drift = anyMotion(random, ground, groundPace);
  const props = times(10, () => anyBody(random, plan, near(random.between(0, 3)), 0.4));
  return { ...plan, groundPace, bodies: [random.chance(0.5) ? ground : animate(random, ground, drift), ...props] };
}

function wedges(random: Random): Plan {
  const plan = { ...emptyYard(random), pace: { speed: 4, spin: 1, reach: 1 } };
  const places = times(4, (index): Vec => [index & 1 ? 3.5 : -3.5, index & 2 ? 3.5 : -3.5, 4.5]);
  const slabs = places
    .flatMap((place) => anyWedge(random, place))
    .map((slab) => (random.chance(0.2) ? animate(random, slab, anyMotion(random, slab, plan.pace)) : slab));
  const spot = () => (random.chance(0.7) ? add(random.pick(places), random.vector(0.6)) : plan.spot());
  return { ...plan, bodies: [...plan.bodies, ...slabs], spot };
}

/** Thin blades that turn, and sheets that fly, by more than a character's width in a tick. */
function rotors(random: Random): Plan {
  const shape = () =>
    blockShape(random.pick(BLOCK_KINDS), [random.between(1, 5), anySize(random, 0.005, 0.3), random.between(0.1, 2)]);
  const plan = { ...emptyYard(random), shape, pace: { ...UTMOST, speed: anySize(random, 20, 500), reach: 6 } };
  return litter(random, plan, 5, 1);
}

/** A ship with walls, on a line of ancestors that all move, and with moving parts of its own. */
function nested(random: Random): Plan {
  const depth = random.pick([1, 1, 2, 3, 6, 14]);
  const pace = { speed: anySize(random, 2, 60) / depth, spin: anySize(random, 0.1, 4) / depth, reach: 4 };
  const plan = { ...emptyYard(random), pace, ship: depth };
  const line = times(depth, (index) => {
    const link = index < depth - 1 ? { shape: plan.shape(), layers: 0 } : { shape: blockShape('box', [8, 8, 0.2]) };
    return animate(random, { ...link, parent: index || null }, anyMotion(random, link, pace));
  });
  const fittings = litter(random, { ...plan, pace: GENTLE, bodies: plan.bodies.slice(1) }, 6, 0.6).bodies;
  const aboard = fittings.map((body, index) => {
    const isOnLast = index > 4 && random.chance(0.3);
    return { ...body, parent: isOnLast ? depth + index : depth, ...(isOnLast && { position: random.vector(2) }) };
  });
  return { ...plan, bodies: [...line, ...aboard] };
}

/** A throng in a pen, with a belt, a turntable and a plough. */
function crowds(random: Random): Plan {
  const plan = { ...emptyYard(random), pace: GENTLE };
  const half = random.between(2, 4);
  const machines = [
    { ...block('box', [-7, -1, 0], [7, 1, 0.05]), surface_velocity: [random.between(-6, 6), 0, 0] },
    animate(random, deck(random.pick(DECK_KINDS), 2, [3, 3, 0.2]), moving(ZERO, scale(Z, random.between(-4, 4)))),
    animate(random, block('box', [-7, -half - 1, 0], [7, -half, 4]), {
      type: 'oscillate',
      offset: [0, random.between(2, 10), 0],
      period: random.between(3, 12),
    }),
  ];
  return {
    ...litter(random, { ...plan, bodies: [...plan.bodies, ...machines] }, 2, 0.5),
    headcount: random.pick([24, 40, 64]),
    spot: () => [random.between(-half, half), random.between(-half, 7), random.between(1.2, 5)],
    build: () => ({ ...anyCharacter(random), collide_with_characters: true }),
  };
}

/** A globe, or the inside of a ring, with an up field and things on it. */
function planets(random: Random): Plan {
  const plan = { ...emptyYard(random), pace: GENTLE, ship: 1 };
  const radius = anySize(random, 4, 60);
  const isRing = random.chance(0.4);
  const ring = new MeshBuilder().grid(32, 1, (side, row) => {
    const angle = (2 * Math.PI * (side % 32)) / 32;
    return [radius * Math.cos(angle), radius * Math.sin(angle), 30 * (row - 0.5)];
  });
  const shape: Shape = isRing ? ring.shape() : { type: 'sphere', radius };
  const above = (height: number): Vec => {
    const [x, y] = [random.between(-1, 1) * Math.min(1, 6 / radius), random.between(-6, 6)];
    if (isRing) return [(radius - height) * Math.cos(x), (radius - height) * Math.sin(x), y];
    const tilt = y / Math.max(6, radius);
    return scale([Math.sin(x) * Math.cos(tilt), Math.sin(tilt), Math.cos(x) * Math.cos(tilt)], radius + height);
  };
  const globe: BodyOptions = { shape, up_field: isRing ? 'axial' : 'radial' };
  const motion = anyMotion(random, globe, { speed: 5, spin: 5 / radius, reach: 2 });
  const props = times(8, () => ({ ...anyBody(random, plan, above(0.5), 0.3), parent: random.pick([1, 1, null]) }));
  return { ...plan, bodies: [animate(random, globe, motion), ...props], spot: () => above(random.between(1.5, 3.5)) };
}

function extremeBuild(random: Random): CharacterSettings {
  const extremes: CharacterSettings[] = [
    { radius: random.pick([0.01, 2]) },
    { half_height: random.pick([0, 16]) },
    { walk_speed: random.pick([0, 1e-4, 100, 2000]) },
    { jump_speed: random.pick([0, 100, 2000]) },
    { gravity: random.pick([0, 1e-3, 1e6]), max_fall_speed: random.pick([0, 100, Infinity]) },
    { max_slope: random.pick([0, 1.553]) },
    { step_height: random.pick([0, 16]) },
    { snap_distance: random.pick([0, 16]) },
    { acceleration: random.pick([0, 1e6]), air_control: random.pick([0, Infinity]) },
    { knockback_friction: random.pick([0, Infinity]) },
    { coyote_ticks: 60_000, jump_buffer_ticks: 60_000, health: random.pick([1e-6, 1e8]) },
  ];
  return Object.assign({}, ...times(2, () => random.pick(extremes)));
}

function limits(random: Random): Plan {
  const plan = { ...emptyYard(random), pace: UTMOST, tickRates: [10, 60, 360], build: () => extremeBuild(random) };
  return { ...litter(random, plan, 6, 0.5), headcount: 8 };
}

function churn(random: Random): Plan {
  return litter(random, { ...emptyYard(random), churn: 12 }, 8, 0.5);
}

function shift(body: BodyOptions, offset: Vec): BodyOptions {
  if (body.parent) return body;
  const moved = <Placed extends Pick<BodyOptions, 'position'>>(placed: Placed) => ({
    ...placed,
    position: add(toVec(placed.position ?? ZERO), offset),
  });
  const { motion } = body;
  return {
    ...moved(body),
    ...(motion?.type === 'path' && { motion: { ...motion, points: motion.points.map(moved) } }),
  };
}

/** Another family's level, a long way out or across the edge of the world. */
function far(random: Random): Plan {
  const plan = random.pick([ordinary, wedges, rotors, nested, planets])(random);
  const offset: Vec = random.chance(0.2)
    ? [random.pick([-1, 1]) * (EDGE_OF_WORLD - 6), 1e8, -1e8]
    : scale(anyDirection(random), anySize(random, 1e4, 1.19e8));
  return { ...plan, bodies: plan.bodies.map((body) => shift(body, offset)), spot: () => add(plan.spot(), offset) };
}

export const FAMILIES: Record<string, (random: Random) => Plan> = {
  ordinary,
  slivers,
  sizes,
  wedges,
  rotors,
  nested,
  crowds,
  planets,
  limits,
  churn,
  far,
  ...ERRANDS,
};
