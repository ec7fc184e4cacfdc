// Any carry goes with any transfer and any crush response, on any motion.
import { type BodySettings, type CrushResponse, create_world, type Transfer, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear } from '../../../support/expect.js';
import { characterOf, type Level, populate } from '../../../support/fairground.js';
import { block, blockingAt, DECK_HALF_THICKNESS, deck, moving, pairs } from '../../../support/fixtures.js';
import { fallDepth, HEAD_HEIGHT, HEALTH, JUMP_SPEED, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { about, IDENTITY, type Pose, rotate, toLocal, toWorld } from '../../../support/poses.js';
import { lowerCapOf, RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { ARC_TOLERANCE, MAX_HOVER, POSITION_TOLERANCE } from '../../../support/tolerances.js';
import {
  across,
  add,
  addScaled,
  cross,
  dot,
  length,
  scale,
  subtract,
  type Vec,
  Z,
  ZERO,
} from '../../../support/vectors.js';

const CARRIES = ['stick', 0.5, 0] as const;
const TRANSFERS = [1, 0, { horizontal: 0.5, upward: 0.25, downward: 0.75, max_speed: 1.2 }];
const RESPONSES: CrushResponse[] = ['stop', 'yield', 'damage', 'kill', 'report'];
/** Linear and angular velocity, about the middle of the deck's top, which starts at the origin. */
const MOTIONS: Record<string, [Vec, Vec]> = {
  sideways: [[3, -1, 0], ZERO],
  rising: [[0, 0, 2], ZERO],
  sinking: [[0, 0, -2], ZERO],
  turning: [ZERO, [0, 0, 0.8]],
  tilting: [ZERO, [0, 0.2, 0]],
};
const WALK: Vec = [0.6, 0.8, 0];
const PHASE_TICKS = 6;
const WARNING_TICKS = 4;
/** More than the longest flight, which is onto a sinking deck with nothing inherited. */
const LONGEST_FLIGHT = 70;
const [DECK_ID, PRESS_ID] = [1, 3];
const RIDER_IDS = [1, 2];

/** The deck by formula, and what it does to the centre of a lower cap. */
class Model {
  constructor(
    private readonly linear: Vec,
    private readonly angular: Vec,
    private readonly share: number,
  ) {}

  poseAt(tick: number): Pose {
    const angle = length(this.angular) * tick * TICK;
    return { position: scale(this.linear, tick * TICK), rotation: angle > 0 ? about(this.angular, angle) : IDENTITY };
  }

  normalAt(tick: number): Vec {
    return rotate(this.poseAt(tick).rotation, Z);
  }

  gapAt(tick: number, cap: Vec): number {
    return toLocal(this.poseAt(tick), cap)[2] - RADIUS;
  }

  /** All of a motion along the normal, and the share of the rest. */
  private loosened(motion: Vec, tick: number): Vec {
    return addScaled(motion, across(motion, this.normalAt(tick)), this.share - 1);
  }

  carried(tick: number, cap: Vec): Vec {
    const glued = toWorld(this.poseAt(tick), toLocal(this.poseAt(tick - 1), cap));
    return add(cap, this.loosened(subtract(glued, cap), tick));
  }

  walked(tick: number, cap: Vec, move: Vec): Vec {
    const [level, normal] = [scale(move, WALK_SPEED * TICK), this.normalAt(tick)];
    return addScaled(add(cap, level), Z, -dot(level, normal) / normal[2]);
  }

  inherited(tick: number, cap: Vec, transfer: number | Transfer): Vec {
    const arm = subtract(addScaled(cap, this.normalAt(tick), -RADIUS), this.poseAt(tick).position);
    const [x, y, z] = this.loosened(add(this.linear, cross(this.angular, arm)), tick);
    const rule =
      typeof transfer === 'number' ? { horizontal: transfer, upward: transfer, downward: transfer } : transfer;
    const { horizontal = 1, upward = 1, downward = 1, max_speed = Infinity } = rule;
    const kept: Vec = [x * horizontal, y * horizontal, z * (z > 0 ? upward : downward)];
    return scale(kept, Math.min(1, max_speed / length(kept)));
  }
}

/** The scene, and a world that gets its objects and its input in the opposite order. */
async function createRun(settings: BodySettings) {
  const level: Level = {
    bodies: [
      { ...deck('box', 20), ...settings, id: DECK_ID },
      { ...block('box', [40, -1, -1], [42, 1, 1]), id: 2 },
    ],
    characters: RIDER_IDS.map((id, index) => ({ ...blockingAt(3 - 6 * index, index), id })),
  };
  const [scene, reversed] = [await createScene(), await create_world()];
  populate(scene, level);
  populate(reversed, { bodies: [], characters: level.characters.toReversed() });
  populate(reversed, { bodies: level.bodies.toReversed(), characters: [] });
  const step = (input: (world: World, id: number) => void = () => {}) => {
    for (const id of RIDER_IDS) input(scene.world, id);
    for (const id of RIDER_IDS.toReversed()) input(reversed, id);
    const [events, others] = [scene.step(), reversed.step()];
    expect(JSON.stringify([others, reversed.hash()])).toBe(JSON.stringify([events, scene.world.hash()]));
  };
  return { scene, reversed, step, riders: RIDER_IDS.map((id) => characterOf(scene.world, id)) };
}

type Run = Awaited<ReturnType<typeof createRun>>;

function expectCarried({ scene, step, riders }: Run, model: Model, move: Vec): void {
  for (let done = 0; done < PHASE_TICKS; done++) {
    const caps = riders.map(lowerCapOf);
    step((world, id) => characterOf(world, id).set_move(move[0], move[1]));
    const { tick } = scene.world;
    riders.forEach((rider, index) => {
      const expected = model.walked(tick, model.carried(tick, caps[index]), move);
      expectNear(lowerCapOf(rider), expected, ARC_TOLERANCE, `lower cap on tick ${tick}`);
      expectGrounded(rider, tick);
    });
  }
}

function expectFlown({ scene, step, riders }: Run, model: Model, transfer: number | Transfer): void {
  const takeOff = scene.world.tick + 1;
  const starts = riders.map((rider) => model.carried(takeOff, lowerCapOf(rider)));
  const flying = new Set(riders.keys());
  step((world, id) => characterOf(world, id).jump());
  for (let flown = 1; flown < LONGEST_FLIGHT && flying.size > 0; flown++) {
    const { tick } = scene.world;
    for (const index of flying) {
      const drifted = addScaled(starts[index], model.inherited(takeOff, starts[index], transfer), (flown - 1) * TICK);
      const expected = addScaled(drifted, Z, JUMP_SPEED * flown * TICK - fallDepth(flown));
      const gap = model.gapAt(tick, expected);
      if (Math.abs(gap) > MAX_HOVER) expectGrounded(riders[index], tick, gap < 0);
      if (riders[index].is_grounded()) flying.delete(index);
      // A landing ends the arc above where it would have gone.
      const tolerance = POSITION_TOLERANCE + (riders[index].is_grounded() ? Math.abs(gap) * 1.1 : 0);
      expectNear(lowerCapOf(riders[index]), expected, tolerance, `lower cap on tick ${tick}`);
    }
    step();
  }
  expect(scene.eventsOf('landed')).toHaveLength(riders.length);
}

/** A lid on the deck comes down at 3 m/s, and reaches both riders in its seventh tick. */
function expectAnswered({ scene, reversed, step, riders }: Run, crush: BodySettings['crush']): void {
  const underside = DECK_HALF_THICKNESS + HEAD_HEIGHT + 0.33;
  const lid = { ...block('box', [-20, -20, underside], [20, 20, 4]), motion: moving([0, 0, -3]), crush };
  const [press] = [scene, reversed].map((target) => target.add_body({ ...lid, id: PRESS_ID, parent: DECK_ID }));
  const before = scene.events.length;
  for (let done = 0; done < 2 * PHASE_TICKS; done++) step();
  const types = new Set(scene.events.slice(before).map((event) => event.type));
  const [needed, health, isHeld] = {
    stop: [['crush'], HEALTH, true],
    yield: [['crush'], HEALTH, false],
    damage: [['crush_warning', 'crush', 'damage'], HEALTH - 10, true],
    kill: [['crush_warning', 'crush', 'killed'], 0, false],
    report: [['overlap'], HEALTH, false],
  }[crush?.response ?? 'stop'];
  expect([...types]).toEqual(expect.arrayContaining(needed as string[]));
  expect([...riders.map((rider) => rider.get_health()), press.is_held()]).toEqual([health, health, isHeld]);
  expect(press.get_parent()?.is_held()).toBe(false);
}

describe.each(pairs(Object.keys(MOTIONS), CARRIES))('on a %s deck with carry %s', (name, carry) => {
  test.each(pairs(TRANSFERS, RESPONSES))(
    'transfer %j and response %s: riders stand, walk, jump, land and are pinched',
    async (transfer, response) => {
      const crush = { response, warning_ticks: WARNING_TICKS };
      const model = new Model(...MOTIONS[name], carry === 'stick' ? 1 : carry);
      const run = await createRun({ motion: moving(...MOTIONS[name]), carry, transfer, crush });
      for (const move of [ZERO, WALK, ZERO]) expectCarried(run, model, move);
      expectFlown(run, model, transfer);
      expectCarried(run, model, ZERO);
      expectAnswered(run, crush);
    },
  );
});
