import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forAll, signed, unitValue } from '../harness/draw.js';
import { ONE } from '../harness/exact.js';
import { core, long } from '../harness/module.js';
import { expectWithin } from '../harness/within.js';

const TURN = 2 ** 32;
/** Units of 2^-30. Half is the last rounding; the rest is the series, which has two more bits. */
const SINE_TOLERANCE = 1;
/** Units of 2^-32 radians (1.2 nanoradians): each term of the series rounds. */
const ARC_TOLERANCE = 5;
/** Units of 2^-32 turns, and as many again for each whole turn, since 2/π is held to 30 bits. */
const TURN_TOLERANCE = 0.6;
const TURN_TOLERANCE_PER_TURN = 3;

/** Anywhere, or near an eighth of a turn, where the series change over. */
const turns = fc.oneof(
  fc.noBias(fc.integer({ min: 0, max: TURN - 1 })),
  fc.tuple(fc.nat(7), signed(29)).map(([eighth, offset]) => (eighth * (TURN / 8) + Number(offset)) >>> 0),
);

describe('angles', () => {
  test('sine and cosine are within a unit, and never beyond 1', () => {
    forAll(
      [turns],
      (turn) => {
        const angle = (turn / TURN) * 2 * Math.PI;
        const [sine, cosine] = [Number(long.sine(turn)), Number(long.cosine(turn))];
        expectWithin('sine', Math.abs(sine - Math.sin(angle) * 2 ** 30), SINE_TOLERANCE);
        expectWithin('cosine', Math.abs(cosine - Math.cos(angle) * 2 ** 30), SINE_TOLERANCE);
        expectWithin('size', Math.max(Math.abs(sine), Math.abs(cosine)) - 2 ** 30, 0);
      },
      20_000,
    );
  });

  test('sine is exactly odd, cosine exactly even, and both mirror about the quarter turn', () => {
    forAll([turns], (turn) => {
      const [sine, cosine] = [long.sine(turn), long.cosine(turn)];
      expect([long.sine(-turn), long.cosine(-turn)]).toEqual([-sine, cosine]);
      expect([long.sine(TURN / 2 - turn), long.cosine(TURN / 2 - turn)]).toEqual([sine, -cosine]);
    });
  });

  test('the quarter turns are exact', () => {
    const quarters = [0, 1, 2, 3].map((quarter) => (quarter * TURN) / 4);
    expect(quarters.map((turn) => long.sine(turn))).toEqual([0n, ONE, 0n, -ONE]);
    expect(quarters.map((turn) => long.cosine(turn))).toEqual([ONE, 0n, -ONE, 0n]);
  });

  test('arcTangent is accurate in every quadrant, and exactly odd in y', () => {
    forAll(
      [unitValue, unitValue],
      (y, x) => {
        const angle = long.arcTangent(y, x);
        expectWithin('arcTangent', Math.abs(Number(angle) - Math.atan2(Number(y), Number(x)) * TURN), ARC_TOLERANCE);
        if (y !== 0n) expect(long.arcTangent(-y, x)).toBe(-angle);
      },
      20_000,
    );
    expect(long.arcTangent(0n, 0n)).toBe(0n);
  });

  test('toTurn wraps, and is exactly odd', () => {
    forAll([signed(40)], (radians) => {
      const wanted = Number(radians) / (2 * Math.PI);
      const error = core.toTurn(radians) - wanted;
      const tolerance = TURN_TOLERANCE + (TURN_TOLERANCE_PER_TURN * Math.abs(wanted)) / TURN;
      expectWithin('toTurn', Math.abs(error - TURN * Math.round(error / TURN)), tolerance);
      expect(core.toTurn(-radians) >>> 0).toBe(-core.toTurn(radians) >>> 0);
    });
  });
});
