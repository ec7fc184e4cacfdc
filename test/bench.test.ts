import { beforeAll, describe, expect, test } from 'vitest';
import type { Contender, Simulation } from '../bench/contender.js';
import { surefoot } from '../bench/contenders/surefoot.js';
import { observe } from '../bench/observe.js';
import { fastestPeers } from '../bench/peers.js';
import { assertSameJob, type LabelledOutcome } from '../bench/same-job.js';
import type { Scene } from '../bench/scene.js';
import { SCENES } from '../bench/scenes.js';
import { type Frame, INPUT_STRIDE, recordTape } from '../bench/tape.js';
import { summarize } from '../bench/timing.js';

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

test('samples are summarised by their median and their range', () => {
  expect(summarize([10, 2, 9])).toEqual({ median: 9, min: 2, max: 10 });
  expect(summarize([10, 2, 9, 3])).toEqual({ median: 6, min: 2, max: 10 });
});
