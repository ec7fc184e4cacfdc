// What a family draws, and the parts that families share. +Z is up.
import type { BodyOptions, CharacterSettings, Motion, Shape } from 'surefoot';
import { anyPolicy, yard } from '../../support/carnival.js';
import { range } from '../../support/fixtures.js';
import { anyBuild, anyShape } from '../../support/junkyard.js';
import { about, compose, IDENTITY, type Quaternion, toQuaternion } from '../../support/poses.js';
import type { Random } from '../../support/random.js';
import { addScaled, normalize, scale, toVec, type Vec, Z, ZERO } from '../../support/vectors.js';
import type { Case, Command } from '../case.js';

/** How violent things are. */
export interface Pace {
  /** Metres a second. */
  speed: number;
  /** Radians a second. */
  spin: number;
  /** Metres that a mover strays from where it began. */
  reach: number;
}

export interface Plan {
  /** Ids count from 1, so a parent is named by its place here. */
  bodies: BodyOptions[];
  headcount: number;
  pace: Pace;
  /** That of the first body, if it is so large that the common one would take its surface past the limit of speed. */
  groundPace?: Pace;
  tickRates: number[];
  /** How many times more often than in an ordinary game objects are added, removed, moved and changed. */
  churn: number;
  /** The id of the body that most characters have as their frame. */
  ship?: number;
  /** A place to put a character or a new body. It need not be free. */
  spot(): Vec;
  build(): CharacterSettings;
  shape(): Shape;
  /** What the game does, in place of random input and calls. */
  script?(level: Omit<Case, 'commands'>): Command[];
}

export const GENTLE: Pace = { speed: 6, spin: 2, reach: 3 };
export const BRISK: Pace = { speed: 30, spin: 8, reach: 5 };
/** The default comes up most. */
export const ANY_RATE = [10, 15, 30, 60, 60, 60, 144, 360];

export const times = <Item>(count: number, make: (index: number) => Item): Item[] => range(count).map(make);

/** As likely to be in any one decade as in another. */
export const anySize = (random: Random, low: number, high: number): number => low * (high / low) ** random.next();

export const anyDirection = (random: Random): Vec => normalize(random.vector(1));

/** Level, turned about up, a hair off level, or anyhow. */
export function anyRotation(random: Random): Quaternion {
  const yaw = about(Z, random.between(-Math.PI, Math.PI));
  return random.pick([IDENTITY, yaw, compose(random.rotation(anySize(random, 1e-5, 0.1)), yaw), random.rotation()]);
}

export function anyMotion(random: Random, body: Partial<BodyOptions>, { speed, spin, reach }: Pace): Motion {
  const axis = random.chance(0.5) ? Z : anyDirection(random);
  const way = random.chance(0.3) ? Z : anyDirection(random);
  const [rate, turnRate] = [speed * random.between(0.05, 1), spin * random.between(-1, 1)];
  const stride = reach * random.between(0.2, 1);
  const period = Math.max((2 * Math.PI * stride) / rate, 0.02);
  const seconds = (2 * stride) / rate;
  const point = () => ({
    position: addScaled(toVec(body.position ?? ZERO), random.chance(0.5) ? way : anyDirection(random), stride),
    rotation: compose(
      random.chance(0.5) ? IDENTITY : about(axis, Math.min(Math.abs(turnRate) * seconds * 0.6, 3)),
      toQuaternion(body.rotation ?? IDENTITY),
    ),
    seconds: 1.6 * seconds,
    wait: random.pick([0, 0, 0.3]),
  });
  const swing = { axis, angle: Math.min((Math.abs(turnRate) * period) / (2 * Math.PI), 1.5) };
  return random.pick<() => Motion>([
    () => ({ type: 'driven' }),
    () => ({ type: 'velocity', angular: scale(axis, turnRate) }),
    () => ({ type: 'velocity', linear: scale(way, Math.min(rate, reach / 4)), angular: scale(axis, turnRate / 4) }),
    () => ({ type: 'oscillate', offset: scale(way, stride), period, phase: random.pick([0, 1]) }),
    () => ({ type: 'oscillate', offset: scale(way, stride * random.below(2)), ...swing, period }),
    () => ({
      type: 'path',
      points: times(1 + random.below(3), point),
      ease: random.pick(['linear', 'smooth'] as const),
      repeat: random.pick(['once', 'loop', 'ping_pong'] as const),
    }),
  ])();
}

/** Gives a body a motion, and half the time policies that go with it. */
export function animate(random: Random, body: BodyOptions, motion: Motion): BodyOptions {
  if (random.chance(0.5)) return { ...body, motion };
  const isLift = motion.type === 'path' && motion.repeat === 'once';
  const lift = {
    start: random.pick(['on_board', 'manual'] as const),
    riders: random.pick(['free', 'contained', 'locked'] as const),
    exit: random.pick(['stay', 'inherit', { launch: random.vector(8) }] as const),
  };
  return { ...body, motion, ...anyPolicy(random, motion.type !== 'driven'), ...(isLift && { lift }) };
}

/** A body of the plan's kind at a place, which moves with the chance given. */
export function anyBody(random: Random, plan: Plan, position: Vec, motionChance: number): BodyOptions {
  const body: BodyOptions = {
    shape: plan.shape(),
    position,
    rotation: anyRotation(random),
    ...(random.chance(0.15) && { center_of_mass: random.vector(1) }),
    ...(random.chance(0.15) && random.pick([{ one_way: true }, { trigger: true }, { layers: 2 }])),
  };
  return random.chance(motionChance) ? animate(random, body, anyMotion(random, body, plan.pace)) : body;
}

/** Adds bodies near the floor of a yard. */
export function litter(random: Random, plan: Plan, count: number, motionChance: number): Plan {
  const place = (): Vec => [random.between(-6, 6), random.between(-6, 6), random.between(-0.5, 3)];
  return { ...plan, bodies: [...plan.bodies, ...times(count, () => anyBody(random, plan, place(), motionChance))] };
}

export function anyCharacter(random: Random): CharacterSettings {
  if (random.chance(0.4)) return { collide_with_characters: random.chance(0.5) };
  return {
    ...anyBuild(random),
    collide_with_characters: random.chance(0.5),
    ...random.pick<CharacterSettings>([
      { acceleration: 15, knockback_friction: 5, turn_with_ground: false },
      { snap_distance: random.between(0, 1), crouch_half_height: 0, jump_cut: 0 },
      { jump_speed: 10, gravity: 30, coyote_ticks: 0, jump_buffer_ticks: 20 },
      { layers: random.pick([1, 2]), mask: random.pick([1, 3]), health: 30 },
    ]),
  };
}

/** An empty walled yard, which most families fill. */
export function emptyYard(random: Random): Plan {
  return {
    bodies: yard(),
    headcount: 16,
    pace: BRISK,
    tickRates: ANY_RATE,
    churn: 1,
    spot: () => [random.between(-6, 6), random.between(-6, 6), random.between(1.2, 7)],
    build: () => anyCharacter(random),
    shape: () => anyShape(random),
  };
}
