import { beforeAll, describe, expect, test } from 'vitest';
import type { Contender, Simulation } from '../../bench/contender.js';
import { surefoot } from '../../bench/contenders/surefoot.js';
import { dropFallers } from '../../bench/falls.js';
import { observe } from '../../bench/observe.js';
import { fastestPeers } from '../../bench/peers.js';
import { rooms } from '../../bench/rooms.js';
import { assertSameJob, type LabelledOutcome } from '../../bench/same-job.js';
import { measureWorkload } from '../../bench/scale.js';
import { SERIES } from '../../bench/scale-series.js';
import type { Mesh, Scene } from '../../bench/scene.js';
import { hills, SCENES } from '../../bench/scenes.js';
import { type Frame, INPUT_STRIDE, recordTape } from '../../bench/tape.js';
import { summarize } from '../../bench/timing.js';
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
    const { scene, falls } = await dropFallers([surefoot], await wanderersIn(flat(30), 40));
    expect(falls[0].count).toBeGreaterThan(0);
    expect(scene.walkers).toHaveLength(40 - falls[0].count);
    expect(await outcomeOf(surefoot, scene)).toMatchObject({ fallen: 0 });
  });

  test('fail the check if one contender loses many more', async () => {
    const floorless: Contender = {
      ...surefoot,
      name: 'Cheat',
      build: (scene) => surefoot.build({ ...scene, mesh: flat(100) }),
    };
    await expect(dropFallers([surefoot, floorless], inRooms)).rejects.toThrow(/0 for Surefoot, \d+ for Cheat/);
  });

  test('are refused a mesh with no room to stand', async () => {
    await expect(wanderersIn(flat(1), 1)).rejects.toThrow(/--up and --scale/);
  });
});

test.each(SERIES)(
  'the smallest world of a scale series keeps its characters on the ground: $summary',
  async (series) => {
    await expect(measureWorkload(series.make(series.sizes[0]))).resolves.toHaveProperty('coreBytes');
  },
);

test('samples are summarised by their median and their range', () => {
  expect(summarize([10, 2, 9])).toEqual({ median: 9, min: 2, max: 10 });
  expect(summarize([10, 2, 9, 3])).toEqual({ median: 6, min: 2, max: 10 });
});
