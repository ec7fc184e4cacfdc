import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forAll, quaternion, signed, vector } from '../harness/draw.js';
import { difference, directionOf, exactCross, exactDot, negated, norm, ONE, rounded } from '../harness/exact.js';
import { core, long, output, place, read } from '../harness/module.js';
import { expectWithin } from '../harness/within.js';

/** Units of 2^-30: the inverse root's 30 bits, and a rounding. */
const UNIT_TOLERANCE = 2;
/** Units of 2^-32 radians. The sine is held to 2^-30, and the arc tangent adds its own error. */
const HALF_ANGLE_TOLERANCE = 10;
/** A share of the arm (37 µm at 5 km): a rounded quaternion is not quite of unit length, and its matrix rounds. */
const ROTATION_TOLERANCE = 8 / 2 ** 30;

function exactProduct(a: bigint[], b: bigint[]): bigint[] {
  const turned = exactCross(a, b).map((part, index) => part + a[3] * b[index] + b[3] * a[index]);
  return [...turned, a[3] * b[3] - exactDot(a.slice(0, 3), b)];
}

/** q v q*, divided by the squared length of q. */
function exactRotation(rotation: bigint[], point: bigint[]): number[] {
  const inverse = [...negated(rotation.slice(0, 3)), rotation[3]];
  const turned = exactProduct(exactProduct(rotation, [...point, 0n]), inverse);
  return turned.map((part) => Number(part) / Number(exactDot(rotation, rotation)));
}

function normalized(rotation: bigint[]): bigint[] {
  const address = place(rotation);
  core.normalize(address);
  return read(address, 4);
}

const matrixOf = (rotation: bigint[]) => output(9, (out) => core.setRotation(out, place(rotation)));
const rotated = (matrix: bigint[], point: bigint[]) =>
  output(3, (out) => core.rotate(out, place(matrix), place(point)));
const unrotated = (matrix: bigint[], point: bigint[]) =>
  output(3, (out) => core.unrotate(out, place(matrix), place(point)));

describe('quaternions', () => {
  test('a product rounds each part once, even when it writes over an argument', () => {
    forAll([quaternion, quaternion, fc.nat(1)], (a, b, target) => {
      const addresses = [place(a), place(b)];
      core.setProduct(addresses[target], ...addresses);
      expect(read(addresses[target], 4)).toEqual(exactProduct(a, b).map((part) => rounded(part, ONE)));
    });
  });

  test('normalize takes any length between 1/2 and 2, and is odd', () => {
    const lengths = fc.oneof(
      fc.bigInt(ONE / 2n + 2n, 2n * ONE - 4n),
      signed(28).map((offset) => ONE + offset),
    );
    forAll([quaternion, lengths], (unit, length) => {
      const given = unit.map((part) => rounded(part * length, ONE));
      const result = normalized(given);
      expectWithin('normalize', difference(result, directionOf(given)), UNIT_TOLERANCE);
      expect(normalized(negated(given))).toEqual(negated(result));
    });
  });

  test('normalize leaves the rounding of a true rotation alone', () => {
    forAll([quaternion], (unit) => {
      expect(normalized(unit)).toEqual(unit);
    });
  });

  test('toAxis gives the axis and half the angle', () => {
    forAll([quaternion], (rotation) => {
      const part = rotation.slice(0, 3);
      const axis = place([0n, 0n, 0n]);
      const halfAngle = Number(long.toAxis(axis, place(rotation)));
      const wanted = Math.atan2(norm(part), Number(rotation[3])) * 2 ** 32;
      expectWithin('half angle', Math.abs(halfAngle - wanted), HALF_ANGLE_TOLERANCE);
      expectWithin('axis', difference(read(axis, 3), norm(part) > 0 ? directionOf(part) : [0, 0, 0]), UNIT_TOLERANCE);
    });
  });
});

describe('matrices', () => {
  test('rotate and unrotate round each part once, narrow or wide', () => {
    forAll([quaternion, vector(61)], (rotation, point) => {
      const matrix = matrixOf(rotation);
      const rows = [0, 3, 6].map((first) => matrix.slice(first, first + 3));
      const columns = [0, 1, 2].map((column) => rows.map((row) => row[column]));
      expect(rotated(matrix, point)).toEqual(rows.map((row) => rounded(exactDot(row, point), ONE)));
      expect(unrotated(matrix, point)).toEqual(columns.map((column) => rounded(exactDot(column, point), ONE)));
    });
  });

  test('a matrix turns as its quaternion does, and unrotate turns back', () => {
    forAll([quaternion, vector(52)], (rotation, point) => {
      const matrix = matrixOf(rotation);
      const turned = rotated(matrix, point);
      const tolerance = 1 + ROTATION_TOLERANCE * norm(point);
      expectWithin('rotate', difference(turned, exactRotation(rotation, point)), tolerance);
      expectWithin('round trip', difference(unrotated(matrix, turned), point.map(Number)), 2 * tolerance);
    });
  });

  test('a mirrored rotation of a mirrored point gives mirrored bits', () => {
    forAll([quaternion, vector(61), fc.nat(2)], (rotation, point, axis) => {
      const mirror = (parts: bigint[]) => parts.with(axis, -parts[axis]);
      const image = [...negated(mirror(rotation.slice(0, 3))), rotation[3]];
      expect(rotated(matrixOf(image), mirror(point))).toEqual(mirror(rotated(matrixOf(rotation), point)));
    });
  });
});
