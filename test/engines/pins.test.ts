import { describe, expect, test } from 'vitest';
import { RULES_VERSION } from '../../src/generated/layout.js';
import { measureScenes, type Pins, pinAgain, readPins, release } from './pins.js';

test('the rules have not changed', async () => {
  const { rules, scenes } = readPins();
  const advice = 'If the change is meant, run `npm run pin`';
  expect({ rules: RULES_VERSION, scenes: await measureScenes() }, advice).toEqual({ rules, scenes });
});

describe('pinning again', () => {
  const draft: Pins = { rules: 2, released: 1, scenes: { stairs: 'a', lifts: 'b' } };
  const released = release(draft, 2, draft.scenes);
  const changed = { stairs: 'a', lifts: 'c' };

  test('is free until the rules are released', () => {
    expect(pinAgain(draft, 2, changed)).toEqual({ ...draft, scenes: changed });
  });

  test('then refuses to change or drop a scene, and names it', () => {
    expect(() => pinAgain(released, 2, changed)).toThrow('Raise RULES_VERSION to change the pins of: lifts.');
    expect(() => pinAgain(released, 2, { lifts: 'b' })).toThrow('pins of: stairs.');
  });

  test('can add a scene to released rules', () => {
    const scenes = { ...draft.scenes, ramps: 'd' };
    expect(pinAgain(released, 2, scenes)).toEqual({ rules: 2, released: 2, scenes });
  });

  test('is free again under a higher version, which cannot be taken back', () => {
    const next = pinAgain(released, 3, changed);
    expect(next).toEqual({ rules: 3, released: 2, scenes: changed });
    expect(() => pinAgain(next, 2, changed)).toThrow('already of rules 3');
    expect(() => pinAgain(released, 1, draft.scenes)).toThrow('already of rules 2');
  });

  test('must come before a release', () => {
    expect(() => release(draft, 2, changed)).toThrow('out of date');
    expect(() => release(draft, 3, draft.scenes)).toThrow('out of date');
  });
});
