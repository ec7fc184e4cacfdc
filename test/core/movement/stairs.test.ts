import { describe, test } from 'vitest';
import { GRAVITY, STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about, compose } from '../../support/poses.js';
import { RADIUS } from '../../support/readings.js';
import { MAX_HOVER } from '../../support/tolerances.js';
import { radians, toVec, X, Y, ZERO } from '../../support/vectors.js';
import { lastOf, type Rig, type Sample, solesOf } from './rig.js';
import { anchored, between, flight, LEVEL } from './scenery.js';
import { atLeast, atMost, check, EVERY_VESSEL, grid, near, SHEER, sweep, within } from './sweep.js';

interface Walk {
  /** Rise and tread, in metres. */
  steps: number[];
  speed: number;
  /** Degrees from straight at the steps. */
  heading?: number;
}

const SNAP_DISTANCE = 0.5;
/** The share by which a mean speed over a flight may be off: the flight's ends fall between ticks and nosings. */
const PACE_TOLERANCE = 0.03;
const STEP_COUNT = 10;

function setOff(rig: Rig, { speed, heading = 0 }: Walk, settings = {}) {
  const walker = rig.addStanding(-0.6, 0, { walk_speed: speed, ...settings });
  walker.set_move(1, 0, radians(heading));
  return { walker, pace: speed * Math.cos(radians(heading)) };
}

/** Builds a flight up (1) or down (-1), and walks to the landing beyond it, in at most twice the time that it needs. */
function takeFlight(rig: Rig, walk: Walk, sense: number, settings = {}) {
  const [rise, tread] = walk.steps;
  rig.addGround(flight(sense * rise, tread, STEP_COUNT));
  const { walker, pace } = setOff(rig, walk, settings);
  const end = STEP_COUNT * tread + RADIUS;
  const go = (afterEach?: (sample: Sample) => void) =>
    rig.follow(walker, (2 * (end + 0.6)) / pace, (sample) => {
      afterEach?.(sample);
      return sample.position[0] > end;
    });
  return { walker, pace, go };
}

/** `turnedPace` is the other end of the range of speeds, where a wall may turn the walk. */
function walksFlight(rig: Rig, walk: Walk & { sense: number; turnedPace?: number }) {
  const { pace, go } = takeFlight(rig, walk, walk.sense);
  const path = go();
  const end = lastOf(path);
  // With no frame, the walker is upright on a deck that is not, and its pace is measured along the deck.
  const slack = (rig.setting.vessel === 'frameless ship' ? 3 : 1) * PACE_TOLERANCE * pace;
  const paces = [pace, walk.turnedPace ?? pace];
  return [
    near('final height', solesOf(end), walk.sense * STEP_COUNT * walk.steps[0], MAX_HOVER),
    within('mean speed', (end.position[0] + 0.6) / end.time, Math.min(...paces) - slack, Math.max(...paces) + slack),
    atMost('ticks in the air', path.filter(({ isGrounded }) => !isGrounded).length, 0),
  ];
}

describe('a wall of set-back courses', () => {
  const HEIGHT = 6;
  const COURSES = [
    [0.3, 0.04],
    [0.15, 0.04],
    [0.2, 0.02],
    [0.375, 0.06],
  ];

  function isBlocked(rig: Rig, walk: Walk) {
    const [rise, setBack] = walk.steps;
    rig.addGround(flight(rise, setBack, Math.round(HEIGHT / rise)));
    const path = rig.follow(setOff(rig, walk).walker, 0.6);
    return [
      atMost('height gained', Math.max(...path.map(solesOf)), MAX_HOVER),
      atMost('upward speed', Math.max(...path.map(({ velocity }) => velocity[2])), walk.speed),
    ];
  }

  function falls(rig: Rig, walk: Walk) {
    const [rise, setBack] = walk.steps;
    rig.addGround(flight(-rise, setBack, Math.round(HEIGHT / rise)));
    const path = rig.follow(setOff(rig, walk).walker, 3, (sample) => solesOf(sample) < 0.5 - HEIGHT);
    // Rounding the top edge and one snap are walking. All below that is a fall.
    const face = path.filter((sample) => solesOf(sample) < -RADIUS - SNAP_DISTANCE && solesOf(sample) > 0.5 - HEIGHT);
    const freeFall = (sample: Sample) => Math.sqrt(walk.speed ** 2 - 2 * GRAVITY * solesOf(sample));
    return [
      atMost('ticks grounded on the face', face.filter(({ isGrounded }) => isGrounded).length, 0),
      atMost('m/s over a free fall', Math.max(...face.map((sample) => -sample.velocity[2] - freeFall(sample))), 0.1),
    ];
  }

  test('blocks a walker, at 0.3 m set back 4 cm', () => check(isBlocked, { steps: COURSES[0], speed: WALK_SPEED }));
  test('blocks a walker, whatever the courses, speed and heading', () =>
    sweep(isBlocked, [
      ...grid({ steps: COURSES, speed: [2, 8] }),
      ...grid({ steps: COURSES.slice(0, 2), speed: [4], heading: [50] }),
    ]));
  test('blocks a walker if the courses are only slats', () =>
    sweep(
      (rig, { steps: [rise, setBack] }) => {
        rig.addGround(LEVEL);
        for (let slat = 1; slat <= 10; slat++)
          rig.addBlock(between([slat * setBack, -5, slat * rise - 0.05], [5, 5, slat * rise]));
        const path = rig.follow(setOff(rig, { steps: [], speed: WALK_SPEED }).walker, 0.6);
        return [atMost('height gained', Math.max(...path.map(solesOf)), MAX_HOVER)];
      },
      grid({ steps: COURSES }),
    ));
  test('is fallen down even at 1 m/s, at 0.3 m set back 4 cm', () => check(falls, { steps: COURSES[0], speed: 1 }));
  test('is fallen down, whatever the courses and speed', () => sweep(falls, grid({ steps: COURSES, speed: [1, 4] })));
});

describe('steep stairs', () => {
  const STEEP = [
    [0.3, 0.3],
    [0.2, 0.15],
  ];

  test.each(grid({ steps: STEEP, sense: [1, -1] }))('of $steps are walked, in sense $sense', (variant) =>
    check(walksFlight, { ...variant, speed: WALK_SPEED }),
  );
  test('are climbed at walking speed', () =>
    sweep(walksFlight, grid({ steps: STEEP, speed: [2, 6], sense: [1] }), EVERY_VESSEL));
  test('are walked down without leaving them', () =>
    sweep(walksFlight, grid({ steps: STEEP, speed: [2, 4], sense: [-1] })));
});

describe('stairs by a wall', () => {
  /** `lean` is in degrees, back from the stairs. `well` is the width at the foot between two such walls. */
  function climbs(rig: Rig, walk: Walk & { lean: number; well?: number }) {
    for (const side of walk.well ? [1, -1] : [1]) {
      const foot = (side * (walk.well ?? 2 * RADIUS + 0.3)) / 2;
      rig.addBlock(anchored([8, 0.5, 5], about(X, -side * radians(walk.lean)), [0, -side * 0.5, -4], [2, foot, 0]));
    }
    // Seen from above, a leaning wall meets a ramp of the stairs' slope at an angle, and a walk slides along that line.
    const turn = Math.atan((walk.steps[0] / walk.steps[1]) * Math.tan(radians(walk.lean)));
    const turnedPace = walk.speed * Math.cos(radians(Math.abs(walk.heading ?? 0)) - turn) * Math.cos(turn);
    return walksFlight(rig, { ...walk, sense: 1, turnedPace });
  }
  const walk = { steps: [0.2, 0.25], speed: WALK_SPEED, heading: 45 };

  test('are climbed at 2.83 m/s, pressing at 45° on one that leans back 3°', () => check(climbs, { ...walk, lean: 3 }));
  test('are climbed beside an upright one', () =>
    sweep(
      climbs,
      [20, 45, 60].map((heading) => ({ ...walk, heading, lean: 0 })),
    ));
  test('are climbed however it leans', () =>
    sweep(climbs, [
      ...grid({ steps: [walk.steps], speed: [4], lean: [-3, 0.5, 3, 15], heading: [20, 60] }),
      { steps: [0.3, 0.3], speed: 7, lean: 3, heading: 45 },
    ]));
  test('are climbed between two that lean', () =>
    sweep(climbs, grid({ steps: [walk.steps], speed: [4], heading: [-45], lean: [1, 8], well: [0.8, 1.1] })));
});

describe('ordinary stairs', () => {
  const ORDINARY = [
    [0.18, 0.28],
    [0.2, 0.25],
    [0.15, 0.3],
  ];

  function sinksEvenly(rig: Rig, walk: Walk) {
    const { walker, pace, go } = takeFlight(rig, walk, -1);
    const heights = [rig.placeOf(walker)[2]];
    const path = go(() => heights.push(...[0.5, 1].map((alpha) => rig.drawnPlaceOf(walker, alpha)[2])));
    const speeds = heights.slice(1).map((height, index) => (heights[index] - height) / (rig.tick / 2));
    const drop = STEP_COUNT * walk.steps[0];
    return [
      atMost('drawn sinking speed', Math.max(...speeds), (1.25 * pace * walk.steps[0]) / walk.steps[1]),
      near('final height', solesOf(lastOf(path)), -drop, MAX_HOVER),
      atLeast('drawn drop', heights[0] - heights[heights.length - 1], drop - SNAP_DISTANCE),
    ];
  }

  function hasWalkableNormal(rig: Rig, walk: Walk & { sense: number; maxSlope: number }) {
    const { walker, go } = takeFlight(rig, walk, walk.sense, { max_slope: radians(walk.maxSlope) });
    const slopes: number[] = [];
    const path = go(({ isGrounded }) => {
      const [x, y, z] = rig.toShipAxes(toVec(walker.get_ground_normal()));
      if (isGrounded) slopes.push(Math.atan2(Math.hypot(x, y), z) / radians(1));
    });
    return [
      atMost('degrees of the ground normal', Math.max(...slopes), walk.maxSlope + 0.01),
      near('final height', solesOf(lastOf(path)), walk.sense * STEP_COUNT * walk.steps[0], MAX_HOVER),
    ];
  }
  const walk = { steps: ORDINARY[0], speed: WALK_SPEED };

  test('of 0.18 by 0.28 are drawn sinking at no more than 1.25 times the mean', () => check(sinksEvenly, walk));
  test('are drawn sinking evenly at any size and speed', () =>
    sweep(sinksEvenly, grid({ steps: ORDINARY, speed: [2.5, 6] })));
  test('of 0.18 by 0.28 give a ground normal within max_slope', () =>
    check(hasWalkableNormal, { ...walk, sense: 1, maxSlope: 50 }));
  test('give a ground normal within any max_slope, up and down', () =>
    sweep(
      hasWalkableNormal,
      grid({ steps: [ORDINARY[0], [0.3, 0.3]], speed: [4], sense: [1, -1], maxSlope: [35, 50] }),
    ));
});

test('a groove between two steep faces is walked down without leaving it, whichever side is pressed on', () =>
  sweep(
    (rig, { heading, speed, degrees }) => {
      const [side, dip] = [radians(55), radians(degrees)];
      for (const sign of [1, -1]) {
        const rotation = compose(about(Y, dip), about(X, sign * side));
        rig.addBlock(anchored([20, 3, 0.5], rotation, [0, -sign * 2, 0.5], ZERO));
      }
      const walker = rig.addCharacter([0, 0, STANDING + 0.6], { walk_speed: speed });
      rig.run(0.6);
      walker.set_move(1, 0, radians(heading));
      const path = rig.follow(walker, 1);
      return [
        atMost('ticks in the air', path.filter(({ isGrounded }) => !isGrounded).length, 0),
        atLeast('distance', lastOf(path).position[0], (speed * Math.cos(radians(heading))) / 2),
      ];
    },
    grid({ heading: [0, 15, -50], speed: [1, 5], degrees: [2, 8, 30] }),
    SHEER,
  ));

test('a bank that is too steep, but no taller than a step, is walked up at full speed', () =>
  sweep(
    (rig, { heading }) => {
      const corners: [number, number][] = [
        [-4, 0],
        [0, 0],
        [0.4, 0.28],
        [4, 0.28],
      ];
      rig.addGround({ corners, spacing: 0.4 });
      const walker = rig.addStanding(-0.6, 0, { max_slope: radians(25), walk_speed: 1 });
      walker.set_move(1, 0, radians(heading));
      const speeds = rig.follow(walker, 2).map(({ velocity }) => velocity[0]);
      return [atLeast('least speed', Math.min(...speeds), 0.9 * Math.cos(radians(heading)))];
    },
    grid({ heading: [0, 40] }),
    { kinds: ['mesh', 'heightfield'] },
  ));

test('one who is wedged between a wall and a ledge can walk out over the ledge, however slowly', () =>
  sweep(
    (rig, { speed, degrees }) => {
      const width = RADIUS * (1 + Math.sin(radians(degrees)));
      rig.addBlock(between([-1 - width, -5, -5], [-width, 5, 5]));
      rig.addBlock(between([0, -5, -5], [9, 5, 0]));
      const walker = rig.addStanding(RADIUS - width, 0, { walk_speed: speed, max_slope: radians(25) });
      rig.run(0.5);
      walker.set_move(1, 0);
      const path = rig.follow(walker, 1 / speed);
      return [near('distance', lastOf(path).position[0], 1 + RADIUS - width, 0.1)];
    },
    grid({ speed: [1, 4], degrees: [35, 50, 60] }),
    SHEER,
  ));
