// Run by `npm run test:engines`. An engine that is not installed fails; none is skipped.
import { test } from 'vitest';
import { compare } from './compare.js';
import { control, FAULT_TICK } from './control.js';
import { CORPUS } from './corpus/index.js';
import { playAll } from './play.js';
import { bundle } from './runners/bundle.js';
import { ENGINES, runOn } from './runners/engines.js';

const expected = await playAll(CORPUS);
const sound = await playAll([control(false)]);
const bundles = { debug: await bundle('debug'), optimised: await bundle('optimised') };

const runs = ENGINES.flatMap((engine) =>
  Object.entries(bundles).map(([core, code]) => ({ engine, code, label: `${engine.name} (${core} core)` })),
);

for (const { engine, code, label } of runs) {
  test.concurrent(`${label} plays every tick alike`, async ({ expect, signal, annotate }) => {
    const { identity, corpus, faulty } = await runOn(engine, code, signal);
    expect(identity).toMatch(engine.identity);
    await annotate(identity);
    expect(compare(label, expected, corpus).join('\n')).toBe('');
    const alarm = `${label} differs in scene 'control' from tick ${FAULT_TICK}: hash`;
    expect(compare(label, sound, faulty)).toEqual([expect.stringContaining(alarm)]);
  });
}
