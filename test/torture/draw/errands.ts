// Levels that provoke faults of feel, with input that stays the same for long stretches. +Z is up.
import type { BodyOptions, CharacterSettings, Crush } from 'surefoot';
import { BLOCK_KINDS, type BlockKind, block, blockShape, floor, moving, range } from '../../support/fixtures.js';
import { HEAD_HEIGHT, STANDING } from '../../support/formulas.js';
import { about, rotate } from '../../support/poses.js';
import type { Random } from '../../support/random.js';
import { add, heading, radians, scale, toVec, type Vec, X, Y, Z, ZERO } from '../../support/vectors.js';
import type { Case, Command } from '../case.js';
import { anySize, emptyYard, GENTLE, type Plan, times } from './plan.js';

type Level = Omit<Case, 'commands'>;

const RATES = [20, 30, 60, 60, 60, 120, 240];
/** Seconds between two looks at where a goal lies. */
const AIM_SECONDS = 0.1;

function walker(random: Random): CharacterSettings {
  return {
    collide_with_characters: false,
    ...(random.chance(0.5) && { walk_speed: random.between(2, 8) }),
    ...(random.chance(0.4) && { acceleration: random.pick([10, 20, 50]) }),
    ...(random.chance(0.25) && { radius: random.between(0.25, 0.4) }),
  };
}

function steady(random: Random, bodies: BodyOptions[], spot: () => Vec, script: Plan['script']): Plan {
  const plan = { ...emptyYard(random), pace: GENTLE, tickRates: RATES, headcount: 12 };
  return { ...plan, bodies: [floor(), ...bodies], spot, build: () => walker(random), script };
}

/** Each walks one way for some seconds, and then turns back or starts again. Some jump as they go. */
export function march(random: Random, { characters, ticks, world }: Level, yaw: () => number): Command[] {
  const ticksIn = (low: number, high: number) => Math.ceil(random.between(low, high) * (world.tick_rate ?? 60));
  return characters.flatMap(({ id, position }) => {
    const commands: Command[] = [];
    for (let tick = 1, way = yaw(), isOut = true; tick <= ticks; tick += ticksIn(2, 5)) {
      if (isOut && tick > 1) commands.push([tick, 'character', id, 'teleport', position]);
      commands.push([tick, 'character', id, 'set_move', 1, 0, way]);
      if (random.chance(0.25)) commands.push([tick + ticksIn(0.2, 2), 'character', id, 'jump']);
      isOut = !isOut || random.chance(0.5);
      way = isOut ? yaw() : way + Math.PI;
    }
    return commands;
  });
}

/** Squarely along +X, at 45° to it, or anyhow within 70°. */
const onwards = (random: Random) => () => radians(random.pick([0, 45, -45, random.between(-70, 70)]));

/** Rises along +X from the Y axis, and ends in a landing with a sheer drop. */
function flight(kind: BlockKind, count: number, rise: number, tread: number, halfWidth: number): BodyOptions[] {
  const end = count * tread + 2;
  return times(count, (index) =>
    block(kind, [index * tread, -halfWidth, index * rise], [end, halfWidth, (index + 1) * rise]),
  );
}

/** A wall of courses that are each set back: from a cliff to a stair. */
function courses(random: Random): Plan {
  const [rise, setBack] = [random.between(0.1, 0.38), anySize(random, 0.02, 0.5)];
  const bodies = flight(random.pick(BLOCK_KINDS), 14, rise, setBack, 12);
  const spot = (): Vec => [random.between(-3, -1), random.between(-4, 4), STANDING];
  return steady(random, bodies, spot, (level) => march(random, level, onwards(random)));
}

/** Stairs between walls that are upright, or lean either way. */
function wells(random: Random): Plan {
  const [rise, halfWidth] = [random.between(0.12, 0.3), random.between(0.7, 2)];
  const stairs = flight(random.pick(BLOCK_KINDS), 10, rise, rise * random.between(1.1, 2), halfWidth + 2);
  const walls = [-1, 1].map((side) => {
    const rotation = about(X, -side * radians(random.pick([0, 3, random.between(-3, 15)])));
    const position = add([0, side * halfWidth, 0], rotate(rotation, [1, side * 0.25, 3]));
    return { shape: blockShape(random.pick(BLOCK_KINDS), [6, 0.25, 4]), position, rotation };
  });
  const spot = (): Vec => [random.between(-3, -1), (halfWidth - 0.6) * random.between(-1, 1), STANDING];
  return steady(random, [...stairs, ...walls], spot, (level) => march(random, level, onwards(random)));
}

/** A revolving door, or a wall that moves off or comes on. */
function doors(random: Random): Plan {
  const leaf = (half: Vec) => ({ shape: blockShape(random.pick(BLOCK_KINDS), half), position: scale(Z, 1.5) });
  const spin = scale(Z, random.pick([-1, 1]) * random.between(0.1, 1));
  const bodies = random.chance(0.5)
    ? [{ ...leaf([0.2, 30, 1.5]), motion: moving([random.between(-1, 3), 0, 0]) }]
    : [leaf([0.1, 6, 1.5]), leaf([6, 0.1, 1.5])].map((body) => ({ ...body, motion: moving(ZERO, spin) }));
  const spot = (): Vec => [random.between(-3, -0.7), random.pick([-1, 1]) * random.between(0.7, 5), STANDING];
  return steady(random, bodies, spot, (level) => march(random, level, onwards(random)));
}

/** A press that is tilted, or a lid that swings shut on its hinge, over some who stand and some who walk. */
function lids(random: Random): Plan {
  const crush: Crush = { response: random.pick(['stop', 'yield', 'damage', 'kill'] as const) };
  const shape = blockShape(random.pick(BLOCK_KINDS), [4, 4, 0.25]);
  const tilt = radians(random.pick([2, 5, 10, random.between(0, 60)]));
  const press: BodyOptions = {
    shape,
    position: [0, 0, HEAD_HEIGHT + 0.5 + 4 * Math.sin(tilt)],
    rotation: about(Y, tilt),
    motion: moving([0, 0, -anySize(random, 0.5, 5)]),
  };
  const lid: BodyOptions = {
    shape,
    position: [0, 0, HEAD_HEIGHT + random.between(-1.5, 0.2)],
    center_of_mass: [-4, 0, 0],
    motion: { type: 'oscillate', axis: Y, angle: 0.8, period: random.between(2, 8), phase: -Math.PI / 2 },
  };
  const spot = (): Vec => [random.between(-1, 3), random.between(-3, 3), STANDING];
  const script = (level: Level) => march(random, { ...level, characters: level.characters.slice(8) }, onwards(random));
  return steady(random, [{ ...random.pick([press, lid]), crush }], spot, script);
}

/** A driven deck that pins someone to a quay for a while, as its targets go on. Its riders jump as it gets free. */
function ferries(random: Random): Plan {
  const ferry = { ...block(random.pick(BLOCK_KINDS), [-8, -3, 0], [0, 3, 1]), motion: { type: 'driven' } } as const;
  const quay = block('box', [2, -3, 0], [3, 3, 0.9]);
  const speed = random.between(2, 10);
  const script = ({ characters, ticks, world }: Level): Command[] => {
    const rate = world.tick_rate ?? 60;
    const [pinned, free] = [characters.length + 1, Math.ceil((1.2 / speed + random.between(0.2, 1)) * rate)];
    return [
      [1, 'character', pinned, 'add', { position: [1.5, 0, STANDING], step_height: 0 }],
      [free, 'character', pinned, 'remove'],
      ...range(ticks).map(
        (tick): Command => [tick + 1, 'body', 2, 'move_to', add(ferry.position, scale(X, (speed * tick) / rate))],
      ),
      ...characters.map(({ id }): Command => [free + id - 2, 'character', id, 'jump']),
    ];
  };
  return steady(random, [ferry, quay], () => [random.between(-7, -1), random.between(-2, 2), 1 + STANDING], script);
}

/** Each steers for its places in turn. */
function headFor({ characters, ticks, world }: Level, goalOf: (start: Vec) => Vec[]): Command[] {
  const period = Math.ceil(AIM_SECONDS * (world.tick_rate ?? 60));
  return characters.flatMap(({ id, position = ZERO }) =>
    times(
      Math.ceil(ticks / period),
      (index): Command => [1 + index * period, 'character', id, 'head_for', ...goalOf(toVec(position))],
    ),
  );
}

/** A crowd that makes for one door, or crosses a circle. */
function crossings(random: Random): Plan {
  const build = () => ({ ...walker(random), collide_with_characters: true });
  const [headcount, tickRates] = [random.pick([2, 3, 4, 8, 12]), [20, 30, 60, 60]];
  let count = 0;
  if (random.chance(0.5)) {
    const spot = () =>
      add(scale(heading((2 * Math.PI * count++) / headcount), 5), [
        random.between(-0.1, 0.1),
        random.between(-0.1, 0.1),
        STANDING,
      ]);
    const script = (level: Level) => headFor(level, ([x, y, z]) => [[-x, -y, z]]);
    return { ...steady(random, [], spot, script), headcount, tickRates, build: () => ({}) };
  }
  const [kind, half] = [random.pick(BLOCK_KINDS), random.between(0.45, 0.8)];
  const wall = [block(kind, [0, half, 0], [0.3, 12, 3]), block(kind, [0, -12, 0], [0.3, -half, 3])];
  const spot = (): Vec => [
    -2 - (count >> 1) - random.between(0, 0.15),
    (count++ % 2 ? -1 : 1) * random.between(0.5, 2),
    STANDING,
  ];
  // Each ends on a spot of its own: two who want the same one rightly stand and press.
  const script = (level: Level) =>
    headFor(level, ([x, y]) => [
      [0.5, 0, STANDING],
      [40 + 2 * x, 2 * Math.sign(y), STANDING],
    ]);
  return { ...steady(random, wall, spot, script), headcount, tickRates, build };
}

export const ERRANDS = { courses, wells, doors, lids, ferries, crossings };
