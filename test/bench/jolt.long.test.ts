import { expect, test } from 'vitest';
import { riderContenders } from '../../bench/adapter.js';
import { observe } from '../../bench/observe.js';
import { assertSameJob } from '../../bench/same-job.js';
import { SCENES } from '../../bench/scenes.js';
import { recordTape } from '../../bench/tape.js';

test("the benchmark's contenders do the same job", async () => {
  const whole = SCENES.riders();
  const scene = { ...whole, walkers: whole.walkers.slice(0, 48) };
  const outcomes = [];
  for (const contender of riderContenders())
    outcomes.push({ label: contender.setup, ...(await observe(contender, scene, recordTape(scene))) });
  expect(() => assertSameJob(outcomes, scene.positionTolerance)).not.toThrow();
});
