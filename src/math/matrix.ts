// Transforms by + - × ÷ alone, in a fixed order. The libraries' own take a matrix apart with `Math.hypot`, which
// engines may round as they like.

/** Four columns of three: the images of the axes, then the translation. */
export type Matrix = readonly number[];

export const IDENTITY: Matrix = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];

/** `inner` first, then `outer`. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  return inner.map((_, at) => {
    const [row, column] = [at % 3, at - (at % 3)];
    const turned = outer[row] * inner[column] + outer[3 + row] * inner[column + 1] + outer[6 + row] * inner[column + 2];
    return column === 9 ? turned + outer[9 + row] : turned;
  });
}

/** Scales, then rotates, then translates. The quaternion may have any length but zero. */
export function compose(
  translation: readonly number[] = [0, 0, 0],
  [x, y, z, w]: readonly number[] = [0, 0, 0, 1],
  scale: readonly number[] = [1, 1, 1],
): Matrix {
  const twice = 2 / (x * x + y * y + z * z + w * w);
  const columns = [
    [1 - twice * (y * y + z * z), twice * (x * y + z * w), twice * (x * z - y * w)],
    [twice * (x * y - z * w), 1 - twice * (x * x + z * z), twice * (y * z + x * w)],
    [twice * (x * z + y * w), twice * (y * z - x * w), 1 - twice * (x * x + y * y)],
  ];
  return [...columns.flatMap((column, axis) => column.map((part) => part * scale[axis])), ...translation];
}

export function isMirror([a, b, c, d, e, f, g, h, i]: Matrix): boolean {
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
}
