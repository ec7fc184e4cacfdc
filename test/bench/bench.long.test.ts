import { beforeAll, describe, expect, test } from 'vitest';
import type { Contender, Simulation } from '../../bench/contender.js';
import { surefoot } from '../../bench/contenders/surefoot.js';
import { figuresOf } from '../../bench/figures.js';
import { observeAll } from '../../bench/measure-scene.js';
import { CROWD_SCENES } from '../../bench/named-scenes.js';
import { observe } from '../../bench/observe.js';
import { fastestPeers } from '../../bench/peers.js';
import { rooms } from '../../bench/rooms.js';
import { assertSameJob, type LabelledOutcome } from '../../bench/same-job.js';
import { measureWorkload } from '../../bench/scale.js';
import { SERIES } from '../../bench/scale-series.js';
import type { Mesh, Scene } from '../../bench/scene.js';
import { hills, SCENES } from '../../bench/scenes.js';
import { rowOf } from '../../bench/summary.js';
import { type Frame, INPUT_STRIDE, recordTape } from '../../bench/tape.js';
import { summarize, takeTurns, timesFaster } from '../../bench/timing.js';
import { wanderersIn } from '../../bench/wanderers.js';

async function outcomeOf(contender: Contender, scene: Scene): Promise<LabelledOutcome> {
  return { label: contender.name, ...(await observe(contender, scene, recordTape(scene))) };
}

/** Surefoot, with part of its driver replaced. */
function cheat(replace: (honest: Simulation) => Partial<Simulation>): Contender {
  return {
    name: 'Cheat',
    setup: '',
    async build(scene) {
      const honest = await surefoot.build(scene);
      return { ...honest, ...replace(honest) };
    },
  };
}

function withInputs(change: (value: number, isJump: boolean) => number): Contender {
  return cheat((honest) => ({
    step({ poses, inputs }: Frame) {
      honest.step({ poses, inputs: inputs.map((value, at) => change(value, at % INPUT_STRIDE === 2)) });
    },
  }));
}

function shiftedBy(metres: number): Contender {
  return cheat((honest) => ({
    positionOf(walker) {
      const [x, y, z] = honest.positionOf(walker);
      return [x, y, walker === 3 ? z + metres : z];
    },
  }));
}

/** A level square around the origin, of that many metres a side. */
function flat(size: number): Mesh {
  const { vertices, indices } = hills(size);
  return { vertices: vertices.map((value, at) => (at % 3 === 2 ? 0 : value)), indices };
}

describe('the check that all contenders did the same job', () => {
  const match = SCENES.match();
  let honest: LabelledOutcome;
  beforeAll(async () => {
    honest = await outcomeOf(surefoot, match);
  });

  test.each(Object.keys(SCENES))('passes for a sample of the characters of %s', async (name) => {
    const whole = SCENES[name]();
    const stride = Math.ceil(whole.walkers.length / 48);
    const scene = { ...whole, walkers: whole.walkers.filter((_, index) => index % stride === 0) };
    const outcomes: LabelledOutcome[] = [];
    for (const contender of [surefoot, ...fastestPeers(scene)]) outcomes.push(await outcomeOf(contender, scene));
    expect(() => assertSameJob(outcomes, scene.positionTolerance)).not.toThrow();
  });

  test('sees what the script asks for: 40 m of walking and 20 jumps', () => {
    expect(honest).toMatchObject({ fallen: 0, jumps: 20 });
    expect(honest.metresWalked).toBeCloseTo(40, 0);
    expect(honest.groundedShare).toBeCloseTo(0.86, 1);
  });

  test.each<[string, Contender, RegExp]>([
    ['never jumps', withInputs((value, isJump) => (isJump ? 0 : value)), /jumps: 20 for Surefoot and 0 for Cheat/],
    ['walks a tenth slower', withInputs((value, isJump) => (isJump ? value : 0.9 * value)), /metres walked/],
    ['walks off its deck', withInputs((value) => Math.abs(value)), /fallen characters: \d+ for Cheat/],
    ['does nothing', cheat(() => ({ step() {} })), /final positions/],
    ['never finds the ground', cheat(() => ({ isGrounded: () => false })), /grounded share/],
    ['leaves one character elsewhere', shiftedBy(1), /final positions: Surefoot and Cheat are up to 1 m apart/],
    ['loses one character to NaN', shiftedBy(Number.NaN), /fallen characters: 1 for Cheat/],
  ])('fails for a contender that %s', async (_, contender, message) => {
    const outcome = await outcomeOf(contender, match);
    expect(() => assertSameJob([honest, outcome], match.positionTolerance)).toThrow(message);
  });

  test('fails when all fall alike', () => {
    const fallen = { ...honest, fallen: 8 };
    expect(() => assertSameJob([fallen, fallen], match.positionTolerance)).toThrow(/fallen characters: 8/);
  });
});

describe('wanderers in a mesh', () => {
  let inRooms: Scene;
  let honest: LabelledOutcome;
  const check = (others: LabelledOutcome[]) =>
    assertSameJob([honest, ...others], inRooms.positionTolerance, inRooms.tolerances);
  beforeAll(async () => {
    inRooms = await wanderersIn(rooms(), 60);
    honest = await outcomeOf(surefoot, inRooms);
  });

  test('do the same job with every peer in the generated rooms, where walls hold them up', async () => {
    const outcomes: LabelledOutcome[] = [];
    for (const peer of fastestPeers(inRooms)) outcomes.push(await outcomeOf(peer, inRooms));
    expect(() => check(outcomes)).not.toThrow();
    expect(honest.metresWalked).toBeGreaterThan(10);
    expect(honest.metresWalked).toBeLessThan(15);
  });

  test.each<[string, Contender, RegExp]>([
    ['never jumps', withInputs((value, isJump) => (isJump ? 0 : value)), /jumps/],
    ['walks a fifth slower', withInputs((value, isJump) => (isJump ? value : 0.8 * value)), /metres walked/],
    [
      'passes through walls',
      { ...surefoot, build: (scene) => surefoot.build({ ...scene, mesh: flat(200) }) },
      /walked/,
    ],
  ])('fail the check for a contender that %s', async (_, contender, message) => {
    const outcome = await outcomeOf(contender, inRooms);
    expect(() => check([outcome])).toThrow(message);
  });

  test('are taken out for all if they walk off the edge', async () => {
    const whole = await wanderersIn(flat(30), 40);
    const { fallers, outcomes } = await observeAll([surefoot], whole);
    expect(fallers.length).toBeGreaterThan(0);
    const scene = { ...whole, walkers: whole.walkers.filter((_, index) => !fallers.includes(index)) };
    const { fallen, metresWalked, jumps, finalPositions } = await outcomeOf(surefoot, scene);
    expect(fallen).toBe(0);
    expect(outcomes[0]).toMatchObject({ fallen, metresWalked, jumps, finalPositions });
  });

  test('fail the check if one contender loses many more', async () => {
    const floorless: Contender = {
      ...surefoot,
      name: 'Cheat',
      build: (scene) => surefoot.build({ ...scene, mesh: flat(100) }),
    };
    await expect(observeAll([surefoot, floorless], inRooms)).rejects.toThrow(/0 for Surefoot, \d+ for Cheat/);
  });

  test('are refused a mesh with no room to stand', async () => {
    await expect(wanderersIn(flat(1), 1)).rejects.toThrow(/--up and --scale/);
  });
});

describe.each(Object.keys(CROWD_SCENES))('characters that block each other in %s', (name) => {
  let scene: Scene;
  const check = async (others: Contender[]) =>
    assertSameJob((await observeAll([surefoot, ...others], scene)).outcomes, scene.positionTolerance, scene.tolerances);
  beforeAll(async () => {
    const whole = await CROWD_SCENES[name]();
    scene = { ...whole, walkers: whole.walkers.slice(0, 100) };
  });

  test('do the same job with every peer', () => check(fastestPeers(scene)));

  test('fail the check for a contender in which they pass through each other', async () => {
    const ghosts = { ...surefoot, name: 'Cheat', build: () => surefoot.build({ ...scene, isCrowd: false }) };
    await expect(check([ghosts])).rejects.toThrow(/sunk in each other: [\d.]+ for Cheat/);
  });
});

test.each(SERIES)(
  'the smallest world of a scale series keeps its characters on the ground: $summary',
  async (series) => {
    await expect(measureWorkload(series.make(series.sizes[0]))).resolves.toHaveProperty('coreBytes');
  },
);

test('samples are summarised by their median and their range', () => {
  expect(summarize([10, 2, 9])).toMatchObject({ median: 9, min: 2, max: 10 });
  expect(summarize([10, 2, 9, 3])).toMatchObject({ median: 6, min: 2, max: 10 });
});

test('a ratio is not moved by a slow spell of the machine, or by a warm-up', async () => {
  let turns = 0;
  // Everything takes three times as long in two turns of every five, and the second starts out slower still.
  const costing = (cost: () => number) => async (time: number) => [time, time / cost()] as [number, number];
  const load = (turn: number) => (turn % 5 < 2 ? 3 : 1);
  const [ours, theirs] = await takeTurns(
    [costing(() => 2 * load(++turns)), costing(() => (turns < 15 ? 100 : 14 * load(turns)))],
    3,
  );
  expect(timesFaster(ours, theirs)).toBeCloseTo(7);
  expect(theirs.max).toBeCloseTo(42);
});

test('the summary compares with the fastest peer, and gives the median of its runs', () => {
  const run = (...times: number[]) =>
    figuresOf(
      ['Surefoot', 'A', 'B', 'C'].slice(0, times.length),
      times.map((time) => summarize([time])),
    );
  expect(run(2, 12, 10, 40)).toMatchObject({ ratio: 5, plan: { rivals: ['A', 'B'] } });
  const row = rowOf('scene', [run(2, 12, 10, 40), run(1, 9, 11), run(4, 24, 30)]);
  expect(row).toEqual(['scene', '2.00', 'A 12.0, B 11.0, C 40.0', '6.00', '5.00, 9.00, 6.00']);
});
