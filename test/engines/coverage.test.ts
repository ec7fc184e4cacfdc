import { describe, expect, test, vi } from 'vitest';
import { history } from './corpus/history.js';
import { CORPUS } from './corpus/index.js';
import type { Scene } from './corpus/scene.js';
import { declaredFeatures } from './coverage/declared.js';
import { ARGUMENTS, METHODS, playWatched, RESULTS } from './coverage/watch.js';
import { playAll, type TickRecord } from './play.js';

/** Bounds of the solver that no scene reaches. */
const UNREACHED = ['rounds', 'pieces', 'holds', 'work', 'contacts'].map(
  (limit) => `World.step WorldEvent(limit_reached).limit=${limit}`,
);

const options = [
  ...declaredFeatures('WorldOptions', 'WorldOptions'),
  ...Object.entries(ARGUMENTS).flatMap(([call, types]) =>
    types.flatMap((type) => (type ? declaredFeatures(type, `${call} ${type}`) : [])),
  ),
];
const results = Object.entries(RESULTS).flatMap(([call, type]) => declaredFeatures(type, `${call} ${type}`));

interface Run {
  scene: Scene;
  seen: Set<string>;
  records: TickRecord[];
}

const runs: Run[] = [];
for (const scene of CORPUS) {
  const run: Run = { scene, seen: new Set(), records: [] };
  const remember = (feature: string, value: unknown) => {
    run.seen.add(feature);
    return value;
  };
  for await (const record of playWatched(scene, remember)) run.records.push(record);
  runs.push(run);
}

function missing(features: { name: string }[]): string[] {
  return features.map(({ name }) => name).filter((name) => !runs.some(({ seen }) => seen.has(name)));
}

/** Whether a game could tell that a feature was replaced. Hashes do not count: they cover idle settings too. */
async function matters(name: string, replacement: unknown, byEventsAlone = false): Promise<boolean> {
  // The readings of `history` hold hashes.
  for (const { scene, records } of runs.filter(({ scene, seen }) => scene !== history && seen.has(name))) {
    let tick = 0;
    try {
      for await (const record of playWatched(scene, (feature, value) => (feature === name ? replacement : value))) {
        const { events, readings } = records[tick++];
        if (record.events !== events || (!byEventsAlone && record.readings !== readings)) return true;
      }
    } catch (error) {
      // The scene cannot be played without it.
      if ((error as Error).name === 'SurefootError') return true;
      throw error;
    }
  }
  return false;
}

describe('the corpus', () => {
  test('is held against the features that the types declare', () => {
    expect([...options, ...results].map(({ name }) => name)).toEqual(
      expect.arrayContaining([
        'WorldOptions.up=y',
        'World.add_body BodyOptions.shape(heightfield).holes',
        'World.add_body BodyOptions.motion(path).points.wait',
        'World.add_body BodyOptions.crush.response=kill',
        'World.add_character CharacterOptions.jump_cut',
        'World.step WorldEvent(overlap).other',
      ]),
    );
  });

  test('calls every method', () => {
    expect(missing(METHODS)).toEqual([]);
  });

  test('has every shape, motion, option and choice', () => {
    expect(missing(options)).toEqual([]);
  });

  test('gives every event, with every field, and every state', () => {
    expect(missing(results)).toEqual(UNREACHED);
  });

  test('plays otherwise if any option is left out, or any choice is made otherwise', async () => {
    const idle: string[] = [];
    for (const { name, isOptional, rivals = [] } of options) {
      for (const replacement of isOptional ? [undefined] : rivals) {
        if (!(await matters(name, replacement))) idle.push(`${name} -> ${replacement}`);
      }
    }
    expect(idle).toEqual([]);
  });

  test.each([
    ['shape', { type: 'sphere', radius: 0.01 }],
    ['motion', { type: 'velocity', linear: [0, 0, -0.5] }],
  ])('has characters meet every %s', async (option, other) => {
    const variants = options.filter(({ name }) => new RegExp(`BodyOptions\\.${option}\\(\\w+\\)$`).test(name));
    expect(variants.length).toBeGreaterThan(4);
    for (const { name } of variants) expect(await matters(name, other, true), name).toBe(true);
  });

  test('is not thought to depend on a choice that it only repeats', async () => {
    expect(await matters('WorldOptions.up=z', undefined)).toBe(false);
  });

  test('runs at the lowest and the highest tick rate', () => {
    expect(CORPUS.map(({ options }) => options.tick_rate)).toEqual(expect.arrayContaining([10, 360]));
  });

  test('and the package use no function that engines may round as they like', async () => {
    const exact = /^(abs|ceil|clz32|floor|fround|imul|max|min|round|sign|sqrt|trunc|[A-Z].*)$/;
    const names = Object.getOwnPropertyNames(Math).filter((name) => !exact.test(name));
    const spies = names.map((name) => vi.spyOn(Math, name as 'sin'));
    await playAll(CORPUS);
    const used = names.filter((_, index) => spies[index].mock.calls.length > 0);
    vi.restoreAllMocks();
    expect(names).toEqual(expect.arrayContaining(['sin', 'hypot', 'pow', 'random']));
    expect(used).toEqual([]);
  });
});
