import fc from 'fast-check';
import { atan2, cos, rotation_about, SurefootError, sin } from 'surefoot';
import { describe, expect, test } from 'vitest';

const SETTINGS = { seed: 24, numRuns: 10_000 };
const MAX_ANGLE = 10_000_000;
/** The last bit of a value near 1, here and in `Math`. */
const SINE_TOLERANCE = Number.EPSILON;
/** A share of the result: a few roundings in a row. */
const RELATIVE_TOLERANCE = 4 * Number.EPSILON;

const share = fc.noBias(fc.integer({ min: -(2 ** 52), max: 2 ** 52 })).map((value) => value / 2 ** 52);
/** Of any size; evenly over a few turns and over the whole range; and at the eighths, where the series change. */
const angles = fc.oneof(
  fc.double({ min: -MAX_ANGLE, max: MAX_ANGLE, noNaN: true }),
  share.map((value) => value * 10),
  share.map((value) => value * MAX_ANGLE),
  fc.integer({ min: -12_000_000, max: 12_000_000 }).map((eighths) => (eighths * Math.PI) / 4),
);
const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
const points = fc.oneof(fc.tuple(finite, finite), fc.tuple(share, share));

function forAll<Value>(values: fc.Arbitrary<Value>, check: (value: Value) => void): void {
  fc.assert(fc.property(values, check), SETTINGS);
}

function refusalOf(call: () => unknown): string {
  try {
    call();
  } catch (error) {
    if (error instanceof SurefootError) return error.code;
    throw error;
  }
  return 'accepted';
}

describe('sin and cos', () => {
  test("agree with Math's over the whole range, and stay within ±1", () => {
    forAll(angles, (angle) => {
      expect(Math.abs(sin(angle) - Math.sin(angle))).toBeLessThanOrEqual(SINE_TOLERANCE);
      expect(Math.abs(cos(angle) - Math.cos(angle))).toBeLessThanOrEqual(SINE_TOLERANCE);
      expect(Math.max(Math.abs(sin(angle)), Math.abs(cos(angle)))).toBeLessThanOrEqual(1);
    });
  });

  test('sin is exactly odd, and cos exactly even', () => {
    forAll(angles, (angle) => {
      expect(sin(-angle) + sin(angle)).toBe(0);
      expect(cos(-angle)).toBe(cos(angle));
    });
  });

  test('are exact at zero, at their peaks, and for tiny angles', () => {
    expect([sin(0), cos(0), sin(Math.PI / 2), cos(Math.PI), sin(1e-300)]).toEqual([0, 1, 1, -1, 1e-300]);
  });
});

describe('atan2', () => {
  test("agrees with Math's at every size", () => {
    forAll(points, ([y, x]) => {
      // Adding zero takes the sign off a zero.
      const wanted = Math.atan2(y + 0, x + 0);
      const tolerance = RELATIVE_TOLERANCE * Math.abs(wanted) + Number.MIN_VALUE;
      expect(Math.abs(atan2(y, x) - wanted)).toBeLessThanOrEqual(tolerance);
    });
  });

  test('is exactly odd in y', () => {
    forAll(points, ([y, x]) => {
      if (y !== 0) expect(atan2(-y, x)).toBe(-atan2(y, x));
    });
  });

  test('is exact on the axes and diagonals, and gives zero no sign', () => {
    const quarter = Math.PI / 2;
    expect([atan2(0, 2), atan2(2, 2), atan2(2, 0), atan2(0, -2)]).toEqual([0, quarter / 2, quarter, Math.PI]);
    expect([atan2(0, 0), atan2(-0, -0), atan2(-0, -2)]).toEqual([0, 0, Math.PI]);
  });
});

describe('rotation_about', () => {
  const axes = fc.tuple(share, share, share).filter((axis) => Math.hypot(...axis) > 0.001);

  test('gives the unit quaternion, however long the axis is', () => {
    forAll(fc.tuple(axes, fc.integer({ min: -950, max: 1023 }), angles), ([axis, exponent, angle]) => {
      const [a, b, c] = axis.map((part) => part * 2 ** exponent);
      const { x, y, z, w } = rotation_about([a, b, c], angle);
      const wanted = [...axis.map((part) => (part / Math.hypot(...axis)) * Math.sin(angle / 2)), Math.cos(angle / 2)];
      const errors = [x, y, z, w].map((part, index) => Math.abs(part - wanted[index]));
      expect(Math.max(...errors)).toBeLessThanOrEqual(RELATIVE_TOLERANCE);
    });
  });

  test('the opposite angle and the opposite axis both give the exact inverse, with no negative zero', () => {
    forAll(fc.tuple(axes, angles), ([[a, b, c], angle]) => {
      const { x, y, z, w } = rotation_about([a, b, c], angle);
      const inverse = { x: 0 - x, y: 0 - y, z: 0 - z, w };
      expect(rotation_about([a, b, c], -angle)).toEqual(inverse);
      expect(rotation_about({ x: -a, y: -b, z: -c }, angle)).toEqual(inverse);
    });
  });

  test('no angle gives the identity', () => {
    expect(rotation_about([-1, 0, Number.MIN_VALUE], 0)).toEqual({ x: 0, y: 0, z: 0, w: 1 });
  });
});

describe('refusals', () => {
  const ofAngles = [sin, cos, (angle: number) => rotation_about([0, 0, 1], angle)];
  const ofNumbers = [
    ...ofAngles,
    (y: number) => atan2(y, 1),
    (x: number) => atan2(1, x),
    (part: number) => rotation_about([1, part, 0], 1),
  ];

  test.each([
    [Number.NaN, 'not_finite'],
    [Infinity, 'not_finite'],
    [-Infinity, 'not_finite'],
    ['1', 'wrong_type'],
    [1n, 'wrong_type'],
    [null, 'wrong_type'],
    [undefined, 'wrong_type'],
  ])('%s is refused as %s', (value, code) => {
    for (const call of ofNumbers) expect(refusalOf(() => call(value as number))).toBe(code);
  });

  test.each([-1, 1])('an angle is taken up to its limit and no further, with sign %d', (sign) => {
    for (const call of ofAngles) {
      expect(refusalOf(() => call(sign * MAX_ANGLE))).toBe('accepted');
      expect(refusalOf(() => call(sign * (MAX_ANGLE + 1e-8)))).toBe('out_of_range');
    }
  });

  test('an axis must be a vector with a direction', () => {
    expect(refusalOf(() => rotation_about([0, 0, 0], 1))).toBe('invalid_value');
    expect(refusalOf(() => rotation_about('z' as never, 1))).toBe('wrong_type');
  });
});
