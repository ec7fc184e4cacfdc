import { expect, test } from 'vitest';
import type { Contender } from '../../bench/contender.js';
import { jolt } from '../../bench/contenders/jolt.js';
import { surefootOnJolt } from '../../bench/contenders/surefoot-on-jolt.js';
import { PADDING } from '../../bench/contenders/tuning.js';
import { type Deck, LEAD_IN_TICKS, type Scene } from '../../bench/scene.js';
import { recordTape } from '../../bench/tape.js';
import { expectNear } from '../support/expect.js';
import { distanceFromFoot, GRAVITY, STANDING, standingOnSlope, TICK, WALK_SPEED } from '../support/formulas.js';
import { about, IDENTITY, rotate } from '../support/poses.js';
import { RADIUS } from '../support/readings.js';
import { add, distance, radians, type Vec, Y, Z } from '../support/vectors.js';

// One course, a lane for each obstacle, so that a difference on one does not carry into the next.

const TICKS = 150;
const LANE_SPACING = 40;

interface Lane {
  decks: Deck[];
  /** Metres a second along +X. */
  speed: number;
  jumpsOn?: number;
}

const block = (half: Vec, center: Vec, rotation = IDENTITY): Deck => ({
  halfExtents: [...half],
  poseAt: () => [...center, ...rotation],
});
const floor = block([15, 3, 0.5], [5, 0, -0.5]);

/** A slab whose top goes through (x, 0, 0), rising along +X. */
function slope(degrees: number, x: number): Deck {
  const rotation = about(Y, -radians(degrees));
  return block([20, 3, 0.5], add([x, 0, 0], rotate(rotation, [0, 0, -0.5])), rotation);
}

const stairs = (rise: number): Deck[] =>
  [0, 1, 2, 3, 4].map((step) => block([10, 3, rise / 2], [12 + 0.6 * step, 0, rise * (step + 0.5)]));
const mover = (poseAt: Deck['poseAt']): Deck[] => [{ halfExtents: [12, 12, 0.25], poseAt }];

const LANES = {
  flat: { decks: [floor], speed: WALK_SPEED },
  jump: { decks: [floor], speed: WALK_SPEED, jumpsOn: 20 },
  ramp: { decks: [floor, slope(30, 2)], speed: WALK_SPEED },
  descent: {
    decks: [
      block([2, 3, 0.5], [0, 0, -0.5]),
      block([10, 3, 0.5], add([2, 0, 0], rotate(about(Y, radians(30)), [10, 0, -0.5])), about(Y, radians(30))),
    ],
    speed: WALK_SPEED,
  },
  steep: { decks: [floor, slope(60, 2)], speed: WALK_SPEED },
  stairs: { decks: [floor, ...stairs(0.25)], speed: WALK_SPEED },
  ledge: { decks: [floor, ...stairs(0.6)], speed: WALK_SPEED },
  shuttle: { decks: mover((seconds) => [2 * Math.sin(2 * seconds), 0, -0.25, ...IDENTITY]), speed: 2 },
  turntable: { decks: mover((seconds) => [-5, 0, -0.25, ...about(Z, seconds)]), speed: 0 },
  lift: { decks: mover((seconds) => [0, 0, 5 * Math.abs(((2 * seconds + 1) % 2) - 1) - 0.25, ...IDENTITY]), speed: 0 },
} satisfies Record<string, Lane>;

interface Run {
  path: Vec[];
  airTicks: number;
}

async function runCourse(contender: Contender): Promise<Record<string, Run>> {
  const lanes: [string, Lane][] = Object.entries(LANES);
  const scene: Scene = {
    summary: '',
    decks: lanes.flatMap(([, { decks }], lane) =>
      decks.map(
        ({ halfExtents, poseAt }): Deck => ({
          halfExtents,
          poseAt(seconds) {
            const pose = poseAt(seconds);
            pose[1] += (lane - 5) * LANE_SPACING;
            return pose;
          },
        }),
      ),
    ),
    walkers: lanes.map(([, { speed, jumpsOn = -Infinity }], lane) => ({
      start: [0, (lane - 5) * LANE_SPACING, STANDING + 0.05],
      inputAt: (tick) => ({ x: tick < LEAD_IN_TICKS ? 0 : speed, y: 0, jump: tick === LEAD_IN_TICKS + jumpsOn }),
    })),
    timedTicks: TICKS,
    positionTolerance: 0,
  };
  const simulation = await contender.build(scene);
  const runs = lanes.map((): Run => ({ path: [], airTicks: 0 }));
  for (const [tick, frame] of recordTape(scene).entries()) {
    simulation.step(frame);
    for (const [lane, run] of tick < LEAD_IN_TICKS ? [] : runs.entries()) {
      run.path.push(add(simulation.positionOf(lane), [0, (5 - lane) * LANE_SPACING, -STANDING]));
      if (!simulation.isGrounded(lane)) run.airTicks++;
    }
  }
  simulation.dispose();
  return Object.fromEntries(lanes.map(([name], lane) => [name, runs[lane]]));
}

const ours = await runCourse(surefootOnJolt('plain', { proxies: 'apart' }));
const theirs = await runCourse(jolt('plain', {}));

/** Where a character ended, over where it would stand at the start. CharacterVirtual's padding is taken off. */
const endOf = (run: Run, padding = 0): Vec => add(run.path[TICKS - 1], [0, 0, -padding]);
const WALKED = WALK_SPEED * TICKS * TICK;
const RAMP = radians(30);

test.each(['flat', 'jump', 'shuttle', 'turntable'])(
  'on the %s lane both take one path, but for the padding',
  (lane) => {
    for (const [tick, place] of ours[lane].path.entries())
      expectNear(theirs[lane].path[tick], add(place, [0, 0, PADDING]), 2e-3, `tick ${tick}`);
    expect([ours[lane].airTicks, theirs[lane].airTicks]).toEqual(lane === 'jump' ? [35, 35] : [0, 0]);
  },
);

test('up a ramp we keep our speed across the up axis, and CharacterVirtual slides its velocity along the slope', () => {
  const foot = 2 - distanceFromFoot(RAMP);
  expectNear(endOf(ours.ramp), [WALKED, 0, (WALKED - foot) * Math.tan(RAMP)]);
  // It keeps cos² of its speed, less what gravity takes along the slope in each tick.
  const speed = WALK_SPEED * Math.cos(RAMP) ** 2 - GRAVITY * TICK * Math.sin(RAMP) * Math.cos(RAMP);
  expectNear(endOf(theirs.ramp)[0], foot + (speed * (WALKED - foot)) / WALK_SPEED, 0.05);
});

test('down a ramp both keep their speed and the ground', () => {
  const end: Vec = [WALKED, 0, standingOnSlope(RAMP) - STANDING - (WALKED - 2) * Math.tan(RAMP)];
  expectNear(endOf(ours.descent), end);
  expectNear(endOf(theirs.descent, PADDING / Math.cos(RAMP)), end);
  expect([ours.descent.airTicks, theirs.descent.airTicks]).toEqual([0, 0]);
});

test.each([
  ['steep', Math.tan(radians(30))],
  ['ledge', 1],
])('both stop at the %s lane, CharacterVirtual its padding sooner', (lane, reach) => {
  expectNear(endOf(ours[lane]), [2 - RADIUS * reach, 0, 0]);
  expectNear(endOf(theirs[lane], PADDING), [2 - (RADIUS + PADDING) * reach, 0, 0]);
});

test('both climb the stairs, and CharacterVirtual loses about 0.1 m on each', () => {
  expectNear(endOf(ours.stairs), [WALKED, 0, 1.25]);
  expectNear(endOf(theirs.stairs, PADDING)[2], 1.25);
  expectNear(endOf(theirs.stairs)[0], WALKED - 0.52, 0.02);
});

test('when a lift reverses at 10 m/s we stay on it, and CharacterVirtual is left in the air', () => {
  expect([ours.lift.airTicks, theirs.lift.airTicks]).toEqual([0, 14]);
  const gaps = ours.lift.path.map((place, tick) => distance(place, theirs.lift.path[tick]));
  expectNear(Math.max(...gaps), 10 * TICK + PADDING);
});
