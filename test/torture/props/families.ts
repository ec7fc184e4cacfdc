// The kinds of level that have props. +Z is up.
import type { BodyOptions, Motion, Shape } from 'surefoot';
import { BLOCK_KINDS, block, blockShape, DECK_KINDS, deck, moving } from '../../support/fixtures.js';
import type { Random } from '../../support/random.js';
import { add, scale, toVec, type Vec, X, Z, ZERO } from '../../support/vectors.js';
import type { Case, Command } from '../case.js';
import { anyDirection, anySize, emptyYard, GENTLE, type Plan, times } from '../draw/plan.js';
import { Script } from '../draw/script.js';
import { LINKAGES } from './linkages.js';
import { anyProp, anyPropShape, anyPusher, isProp, kicks, lattice, room } from './parts.js';

/** Seeds from here on draw these families alone. */
export const FIRST_PROP_SEED = 9_000_000;

type Level = Omit<Case, 'commands'>;

/** The lightest of a case's props, in kilograms. Stacks are only promised to bear a hundred times their mass. */
const anyLightest = (random: Random) => anySize(random, 4, 40);

function emptyRoom(random: Random, half: number): Plan {
  return {
    ...emptyYard(random),
    bodies: room(random, half, 12),
    headcount: 3,
    pace: GENTLE,
    tickRates: [20, 30, 60, 60, 60, 144],
    churn: 0.01,
    spot: () => [random.between(0.7 - half, half - 0.7), random.between(0.7 - half, half - 0.7), random.between(8, 10)],
    build: () => anyPusher(random),
    shape: () => anyPropShape(random, 1),
  };
}

/** The usual input and calls, and more of its own. */
function scripted(random: Random, plan: Plan, more: (level: Level) => Command[]): Plan {
  return { ...plan, script: (level) => [...more(level), ...new Script(random, plan, level).write()] };
}

function heap(random: Random, count: number, side: number): BodyOptions[] {
  const [reach, lightest] = [random.between(0.4, 0.7), anyLightest(random)];
  return lattice(count, side, reach, 1.8).map((place) => anyProp(random, place, reach, lightest));
}

function anyMachine(random: Random, half: number): BodyOptions {
  const kind = random.pick(BLOCK_KINDS);
  const swing = (offset: Vec): Motion => ({ type: 'oscillate', offset, period: random.between(3, 8) });
  const crush = { response: random.pick(['stop', 'stop', 'yield', 'damage'] as const) };
  return random.pick<() => BodyOptions>([
    () => ({
      ...block(kind, [-2.5, -0.15, 0.02], [2.5, 0.15, 0.8]),
      motion: moving(ZERO, [0, 0, random.between(-2, 2)]),
      crush,
    }),
    () => ({
      ...block(kind, [-half, -half - 0.5, 0], [half, 0.2 - half, 3]),
      motion: swing([0, 1.5 * half, 0]),
      crush,
    }),
    () => ({ ...block(kind, [-2, -2, 0], [2, 2, 0.3]), motion: swing([0, 0, 3]), crush }),
    () => ({ ...block(kind, [-half, -1, 0], [half, 1, 0.1]), surface_velocity: [random.between(-4, 4), 0, 0] }),
    () => ({ ...block('box', [-half, -half, 0], [half, half, 1]), water: { flow: random.vector(1) } }),
    () => ({ ...block('box', [-1, -1, 0], [2, 2, 1]), trigger: true }),
  ])();
}

/** A heap that machines stir and characters wade through. In a third of the cases, bodies come, go and change. */
function heaps(random: Random): Plan {
  const plan = emptyRoom(random, 4);
  const machines = times(1 + random.below(2), () => anyMachine(random, 4));
  const bodies = [...plan.bodies, ...machines, ...heap(random, 48, 4)];
  const churn = random.pick([0.01, 0.01, 1]);
  return scripted(random, { ...plan, bodies, churn }, (level) => kicks(random, level, 1500, 10));
}

/** Nothing adds energy. In half the cases there are joints. */
function unstirred(random: Random): Plan {
  const plan = { ...emptyRoom(random, 6), headcount: 0, script: () => [] };
  if (random.chance(0.5)) return withLinkages(random, plan, false);
  return { ...plan, bodies: [...plan.bodies, ...heap(random, random.pick([1, 4, 48]), random.pick([3, 4]))] };
}

/** Flat things that cannot roll away: dropped at a tilt, or laid in stacks of up to six. All must fall asleep. */
function resting(random: Random): Plan {
  const plan = emptyRoom(random, 6);
  const piles = lattice(9, 3, 1.6, 0).flatMap((place): BodyOptions[] => {
    const radius = anySize(random, 0.12, 0.7);
    const half = Math.max(0.01, radius * anySize(random, 0.04, 0.35));
    const shape: Shape = random.chance(0.5)
      ? { type: 'cylinder', radius, half_height: half }
      : blockShape(random.pick(['box', 'hull'] as const), [radius, radius * random.between(0.6, 1), half]);
    const motion = { type: 'dynamic', mass: anySize(random, 1, 50) } as const;
    const at = (height: number) => add(place, [0, 0, height]);
    if (random.chance(0.5)) return [{ shape, motion, position: at(1.2), rotation: random.rotation(0.4) }];
    return times(2 + random.below(5), (level) => ({ shape, motion, position: at(half * (2 * level + 1)) }));
  });
  return { ...plan, bodies: [deck(random.pick(DECK_KINDS), 9), ...piles], headcount: 0, script: () => [] };
}

/** Makes the room a ship, whose first body carries the rest. */
function launch(random: Random, plan: Plan): Plan {
  const keel: BodyOptions = { shape: { type: 'sphere', radius: 0.1 }, layers: 0 };
  const motion = random.pick<Motion>([
    moving(random.vector(2), scale(Z, random.between(-0.5, 0.5))),
    { type: 'oscillate', offset: random.vector(2), axis: X, angle: random.pick([0.05, 0.2, 0.8]), period: 9 },
  ]);
  const fitted = plan.bodies.map((body) => (isProp(body) ? body : { ...body, parent: 1 }));
  return { ...plan, bodies: [{ ...keel, motion }, ...fitted], ship: random.pick([1, undefined]) };
}

/** Stacks and loose things in the hold of a ship, most of which can sleep. */
function cargo(random: Random): Plan {
  const plan = emptyRoom(random, 7);
  const [lightest, frame] = [anyLightest(random), random.chance(0.3) ? { frame: 1 } : {}];
  const stacks = lattice(25, 5, 1.1, 0).flatMap((place): BodyOptions | BodyOptions[] => {
    if (random.chance(0.4)) return anyProp(random, add(place, [0, 0, 0.8]), 0.7, lightest, frame);
    const shape = blockShape(random.pick(['box', 'box', 'hull', 'compound'] as const), [0.5, 0.5, 0.4]);
    const motion = { type: 'dynamic', mass: lightest * anySize(random, 1, 10), ...frame } as const;
    return times(1 + random.below(4), (level) => ({ shape, position: add(place, [0, 0, 0.4 + 0.8 * level]), motion }));
  });
  const removals = (level: Level) =>
    times(
      3,
      (): Command => [1 + random.below(level.ticks), 'body', random.pick(level.bodies.filter(isProp)).id, 'remove'],
    );
  const ship = launch(random, { ...plan, bodies: [...plan.bodies, ...stacks] });
  return scripted(random, ship, (level) => [...removals(level), ...kicks(random, level, 10_000, 6)]);
}

/** Four linkages, and things that fall on them. Its script adds the joints. */
function withLinkages(random: Random, plan: Plan, isDriven: boolean, ground?: number): Plan {
  const bodies = [...plan.bodies];
  const commands: Command[] = [];
  for (const place of lattice(4, 2, 2.6, 0)) {
    const linkage = random.pick(LINKAGES)(random, place, isDriven);
    const first = bodies.length + 1;
    bodies.push(...linkage.bodies);
    for (const { body, to, ...link } of linkage.links) {
      const options = { ...link, id: commands.length + 1, to: to === undefined ? ground : first + to };
      commands.push([1, 'body', first + body, 'add_joint', options]);
    }
  }
  bodies.push(...lattice(16, 4, 1, 7).map((place) => anyProp(random, place, 0.6, 10)));
  return { ...plan, bodies, script: () => commands };
}

function linkages(random: Random): Plan {
  const still = { ...emptyRoom(random, 6), headcount: 4 };
  const isShip = random.chance(0.4);
  const plan = withLinkages(random, isShip ? launch(random, still) : still, true, isShip ? 1 : undefined);
  return scripted(random, plan, (level) => {
    const joints = plan.script?.(level) ?? [];
    const cuts = joints
      .filter(() => random.chance(0.1))
      .map(
        ([, , body, , options]): Command => [
          2 + random.below(level.ticks),
          'body',
          body,
          'remove_joint',
          (options as { id: number }).id,
        ],
      );
    return [...joints, ...cuts, ...kicks(random, level, 1500, 8)];
  });
}

/** Small things at up to 100 m/s, in a room with thin walls. */
function bullets(random: Random): Plan {
  const plan = emptyRoom(random, 4);
  const reach = anySize(random, 0.05, 0.5);
  const shots = lattice(24, 3, 0.9, 2).map((place) =>
    anyProp(random, place, reach, 1, { linear: scale(anyDirection(random), anySize(random, 10, 100)) }),
  );
  const bodies = [...room(random, 4, 12, anySize(random, 0.005, 0.3)), ...shots];
  return scripted(random, { ...plan, bodies, headcount: 1 }, (level) => kicks(random, level, 100, 100));
}

/** Props from 1 cm to 100 m and from 10 g to 100 t, up to 100 km out. */
function extremes(random: Random): Plan {
  const reach = anySize(random, 0.02, 50);
  const offset = random.chance(0.5) ? ZERO : scale(anyDirection(random), 100_000);
  const [lightest, isMixed] = [anySize(random, 0.01, 10_000), random.chance(0.3)];
  const props = lattice(18, 3, reach, 1.1 * reach).map((place) =>
    anyProp(random, place, reach, lightest, {
      linear: random.vector(Math.sqrt(reach)),
      angular: ZERO,
      ...(isMixed && { mass: random.pick([0.01, 100_000]) }),
    }),
  );
  const bodies = [...room(random, 4 * reach, 9 * reach), ...props].map((body) => ({
    ...body,
    position: add(toVec(body.position ?? ZERO), offset),
  }));
  return { ...emptyRoom(random, 4), bodies, headcount: 0, script: () => [] };
}

export const PROP_FAMILIES: Record<string, (random: Random) => Plan> = {
  heaps,
  cargo,
  linkages,
  unstirred,
  bullets,
  extremes,
  resting,
};
