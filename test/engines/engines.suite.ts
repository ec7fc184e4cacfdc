// Run by `npm run test:engines`. An engine that is not installed fails; none is skipped.
import { describe, test } from 'vitest';
import { compare } from './compare.js';
import { control, FAULT_TICK } from './control.js';
import { CORPUS } from './corpus/index.js';
import { playAll } from './play.js';
import { bundle } from './runners/bundle.js';
import { ENGINES, runOn } from './runners/engines.js';

const expected = await playAll(CORPUS);
const sound = await playAll([control(false)]);
const bundles = { optimised: await bundle('optimised'), debug: await bundle('debug') };

describe.concurrent.for(ENGINES)('$name', (engine) => {
  test.for(['optimised', 'debug'] as const)('plays every tick alike on the %s core', async (core, context) => {
    const { expect, signal, annotate } = context;
    const { identity, corpus, faulty } = await runOn(engine, bundles[core], signal);
    expect(identity).toMatch(engine.identity);
    await annotate(identity);
    const label = `${engine.name} (${core} core)`;
    expect(compare(label, expected, corpus).join('\n')).toBe('');
    const alarm = `${label} differs in scene 'control' from tick ${FAULT_TICK}: hash`;
    expect(compare(label, sound, faulty)).toEqual([expect.stringContaining(alarm)]);
  });
});
