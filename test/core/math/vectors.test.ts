import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forAll, magnitude, signed, unitVector, vector } from '../harness/draw.js';
import { difference, directionOf, exactCross, negated, norm, ONE, rounded, sign, size } from '../harness/exact.js';
import { core, long, output, place, read } from '../harness/module.js';
import { expectWithin } from '../harness/within.js';

/** Units of 2^-30: the inverse root's 30 bits, and two roundings. */
const DIRECTION_TOLERANCE = 2;
/** A length rounds by a unit, and has the error of its direction as a share. */
const lengthTolerance = (length: number) => 1 + (length * DIRECTION_TOLERANCE) / 2 ** 30;

const mirrors = fc.array(fc.constantFrom(-1n, 1n), { minLength: 3, maxLength: 3 });
const mirrored = (parts: bigint[], signs: bigint[]) => parts.map((part, index) => part * signs[index]);

function direct(source: bigint[]) {
  const address = place(source);
  const length = long.setDirection(address, address);
  return { direction: read(address, 3), length };
}

function limited(source: bigint[], limit: bigint): bigint[] {
  const address = place(source);
  core.limitLength(address, limit);
  return read(address, 3);
}

describe('vectors', () => {
  test('setDirection gives the direction and the length', () => {
    forAll(
      [vector(61).filter((source) => norm(source) > 0)],
      (source) => {
        const { direction, length } = direct(source);
        expectWithin('direction', difference(direction, directionOf(source)), DIRECTION_TOLERANCE);
        expectWithin('length', Math.abs(Number(length) - norm(source)), lengthTolerance(norm(source)));
      },
      20_000,
    );
  });

  test('setDirection is exact along an axis, and for zero', () => {
    forAll([signed(61), fc.nat(2)], (value, axis) => {
      const source = [0n, 0n, 0n].with(axis, value);
      expect(direct(source)).toEqual({ direction: source.with(axis, BigInt(sign(value)) * ONE), length: size(value) });
    });
  });

  test('setDirection gives mirrored and swapped bits for mirrored and swapped axes', () => {
    forAll([vector(61), mirrors], (source, signs) => {
      const { direction, length } = direct(source);
      const image = (parts: bigint[]) => mirrored(parts, signs).toReversed();
      expect(direct(image(source))).toEqual({ direction: image(direction), length });
    });
  });

  test('setCross rounds each part once, even when it writes over an argument', () => {
    forAll([unitVector, vector(61)], (unit, other) => {
      const wanted = exactCross(unit, other).map((part) => rounded(part, ONE));
      expect(output(3, (out) => core.setCross(out, place(unit), place(negated(other))))).toEqual(negated(wanted));
      for (const target of [0, 1]) {
        const addresses = [place(unit), place(other)];
        core.setCross(addresses[target], ...addresses);
        expect(read(addresses[target], 3)).toEqual(wanted);
      }
    });
  });

  test('limitLength leaves a short vector alone, and shortens a long one along itself', () => {
    forAll([vector(60), magnitude(61), mirrors], (source, limit, signs) => {
      const result = limited(source, limit);
      const length = norm(source);
      if (length + lengthTolerance(length) <= limit) expect(result).toEqual(source);
      const kept = Math.min(length, Number(limit));
      const wanted = source.map((part) => (length === 0 ? 0 : (Number(part) * kept) / length));
      expectWithin('limitLength', difference(result, wanted), lengthTolerance(kept));
      expect(limited(mirrored(source, signs), limit)).toEqual(mirrored(result, signs));
    });
  });
});
