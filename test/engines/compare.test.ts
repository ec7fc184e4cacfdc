import { afterEach, describe, expect, test, vi } from 'vitest';
import { compare } from './compare.js';
import { control, FAULT_TICK } from './control.js';
import { Digest } from './digest.js';
import { playAll } from './play.js';
import { ENGINES, runOn } from './runners/engines.js';

const expected = await playAll([control(false)]);

describe('the comparison', () => {
  test('passes a scene that is played again', async () => {
    expect(compare('Bun', expected, await playAll([control(false)]))).toEqual([]);
  });

  test('names the engine, the scene and the first tick of a planted fault', async () => {
    const faulty = await playAll([control(true)]);
    const [found, wanted] = [faulty, expected].map((traces) => traces.control[FAULT_TICK].hash);
    expect(compare('Bun', expected, faulty)).toEqual([
      `Bun differs in scene 'control' from tick ${FAULT_TICK}: hash ${found}, expected ${wanted}`,
    ]);
  });

  test.each(['events', 'readings'] as const)('finds %s that differ under equal hashes', (part) => {
    const actual = structuredClone(expected);
    for (const tick of [5, 9]) actual.control[tick][part] = 'other';
    expect(compare('Firefox', expected, actual)).toEqual([expect.stringContaining(`from tick 5: ${part} other,`)]);
  });

  test('finds a run that stops early, a scene left out and a scene too many', () => {
    expect(compare('Node', expected, { control: expected.control.slice(0, 7) })[0]).toContain('tick 7: hash missing');
    expect(compare('Node', expected, {})[0]).toContain("'control' from tick 0: hash missing");
    expect(compare('Node', {}, expected)[0]).toContain('expected none');
  });

  test('tells readings apart by their last bit, the sign of a zero and their grouping', () => {
    const readings = [1, 1 + Number.EPSILON, 0, -0, undefined, '1', [[1], 2], [[1, 2]], { x: 1 }, Uint8Array.of(2)];
    expect(new Set(readings.map((reading) => String(new Digest().add(reading)))).size).toBe(readings.length);
  });
});

describe('an engine', () => {
  afterEach(() => vi.unstubAllEnvs());
  const run = (name: string, code: string, signal: AbortSignal) =>
    runOn(ENGINES.filter((engine) => engine.name === name)[0], code, signal);

  test.for([
    ['Bun', 'SUREFOOT_BUN'],
    ['Chromium', 'SUREFOOT_CHROMIUM'],
    ['Firefox', 'SUREFOOT_FIREFOX'],
    ['arm64 Node', 'SUREFOOT_ARM64_ROOT'],
  ])('that is not installed is a failure: %s', async ([name, variable], { signal }) => {
    vi.stubEnv(variable, 'not-installed');
    await expect(run(name, '', signal)).rejects.toThrow(`Install it with .ci/engines, or set ${variable}`);
  });

  test('that throws is a failure, with its error', async ({ signal }) => {
    const code = `export function report() { throw new Error('No SIMD'); }`;
    await expect(run('Node', code, signal)).rejects.toThrow('No SIMD');
  });

  test('that quits without a report is a failure', async ({ signal }) => {
    // Node refuses a browser's flags.
    vi.stubEnv('SUREFOOT_CHROMIUM', process.execPath);
    await expect(run('Chromium', '', signal)).rejects.toThrow('before it reported');
  });
});
