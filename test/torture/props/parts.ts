// What the families of props are made of. +Z is up.
import type { BodyOptions, CharacterSettings, Motion, Shape } from 'surefoot';
import { BLOCK_KINDS, block, DECK_KINDS, deck } from '../../support/fixtures.js';
import type { Random } from '../../support/random.js';
import { normalize, scale, type Vec } from '../../support/vectors.js';
import type { Case, Command } from '../case.js';
import { anyRotation, anySize, times } from '../draw/plan.js';

export type Dynamic = Extract<Motion, { type: 'dynamic' }>;

/** A shape that a prop can have, and that lies within `reach` of its origin. */
export function anyPropShape(random: Random, reach: number, isChild = false): Shape {
  const half = () => reach * (random.chance(0.2) ? random.between(0.15, 0.3) : random.between(0.35, 0.57));
  const corner = (index: number): Vec => {
    const tip: [number, number, number] = [...random.vector(0.4)];
    tip[index % 3] = index & 1 ? 1 : -1;
    return scale(normalize(tip), reach * random.between(0.7, 1));
  };
  const child = () => ({
    shape: anyPropShape(random, 0.6 * reach, true),
    position: random.vector(0.23 * reach),
    rotation: anyRotation(random),
  });
  const makers: (() => Shape)[] = [
    () => ({ type: 'box', half_extents: [half(), half(), half()] }),
    () => ({ type: 'sphere', radius: half() }),
    () => ({ type: 'capsule', radius: 0.7 * half(), half_height: half() }),
    () => ({ type: 'cylinder', radius: half(), half_height: half() }),
    () => ({ type: 'hull', points: times(6 + random.below(4), corner) }),
    () => ({ type: 'compound', children: times(2 + random.below(2), child) }),
  ];
  return random.pick(isChild ? makers.slice(0, -1) : makers)();
}

/** Its mass is within ten times `lightest`. */
export function anyProp(random: Random, position: Vec, reach: number, lightest: number, more?: Partial<Dynamic>) {
  const motion: Dynamic = {
    type: 'dynamic',
    mass: lightest * anySize(random, 1, 10),
    ...(random.chance(0.3) && { linear: random.vector(4), angular: random.vector(4) }),
    ...(random.chance(0.2) && { linear_damping: random.next(), angular_damping: random.pick([0, 2]) }),
    ...(random.chance(0.1) && { can_sleep: false }),
    ...more,
  };
  return {
    shape: anyPropShape(random, reach),
    position,
    rotation: anyRotation(random),
    motion,
    ...(random.chance(0.4) && { friction: random.pick([0, 0.2, 1, 2]) }),
    ...(random.chance(0.25) && { restitution: random.pick([0.3, 0.8, 1]) }),
    ...(random.chance(0.2) && { hit_speed: 2 }),
  } satisfies BodyOptions;
}

/** Places in layers of `side` by `side`, from `height` up, at which props of this reach do not touch. */
export function lattice(count: number, side: number, reach: number, height: number): Vec[] {
  const across = (index: number) => 2.1 * reach * ((index % side) - (side - 1) / 2);
  const layer = (index: number) => Math.floor(index / side ** 2);
  return times(count, (index) => [
    across(index),
    across(Math.floor(index / side)),
    height + 2.1 * reach * layer(index),
  ]);
}

function bumpyFloor(random: Random, half: number): BodyOptions {
  const [columns, roughness] = [random.pick([5, 9, 17]), half * anySize(random, 1e-4, 0.08)];
  const heights = times(columns ** 2, () => -roughness * random.next());
  return {
    shape: { type: 'heightfield', columns, spacing: (2 * half) / (columns - 1), heights },
    position: [-half, -half, 0],
  };
}

/** A floor at z = 0 or just under, four walls and a lid. */
export function room(random: Random, half: number, height: number, thickness = half / 8): BodyOptions[] {
  const far = half + thickness;
  const slab = (low: Vec, high: Vec) => block(random.pick(BLOCK_KINDS), low, high);
  const floor = random.chance(0.3) ? bumpyFloor(random, far) : deck(random.pick(DECK_KINDS), 1.5 * far);
  const walls = [half, -far].flatMap((low) => [
    slab([low, -far, -half], [low + thickness, far, height]),
    slab([-far, low, -half], [far, low + thickness, height]),
  ]);
  return [floor, ...walls, slab([-far, -far, height], [far, far, height + thickness])];
}

export function anyPusher(random: Random): CharacterSettings {
  return {
    collide_with_characters: random.chance(0.5),
    ...(random.chance(0.4) && { mass: anySize(random, 30, 200), strength: anySize(random, 200, 3000) }),
    ...(random.chance(0.3) && { radius: random.between(0.2, 0.6), walk_speed: random.between(1, 8) }),
  };
}

export const isProp = (body: Partial<BodyOptions>): boolean => body.motion?.type === 'dynamic';

/** Throws each prop about once in `meanTicks`, at up to `speed`. */
export function kicks(random: Random, level: Omit<Case, 'commands'>, meanTicks: number, speed: number): Command[] {
  const commands: Command[] = [];
  const wait = () => -Math.log(1 - random.next()) * meanTicks;
  for (const { id, motion } of level.bodies.filter(isProp)) {
    for (let time = 1 + wait(); time <= level.ticks; time += wait()) {
      const velocity = scale(normalize(random.vector(1)), speed * random.between(0.2, 1));
      const call = random.chance(0.5)
        ? (['set_velocity', velocity, random.vector(6)] as const)
        : (['add_impulse', scale(velocity, (motion as Dynamic).mass ?? 1)] as const);
      commands.push([Math.floor(time), 'body', id, ...call] as Command);
    }
  }
  return commands;
}
