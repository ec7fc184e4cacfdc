import { CHARACTER, type Triple } from './scene.js';

/** Tells of each two upright capsules that overlap, and by how many metres. */
export function forEachOverlap(
  centers: readonly Triple[],
  visit: (first: number, second: number, depth: number) => unknown,
): void {
  const order = [...centers.keys()].sort((first, second) => centers[first][0] - centers[second][0]);
  const width = 2 * CHARACTER.radius;
  for (const [rank, first] of order.entries()) {
    const [x, y, z] = centers[first];
    for (let next = rank + 1; next < order.length && centers[order[next]][0] - x < width; next++) {
      const other = centers[order[next]];
      if (Math.abs(other[1] - y) >= width) continue;
      const above = Math.max(Math.abs(other[2] - z) - 2 * CHARACTER.halfHeight, 0);
      const depth = width - Math.hypot(other[0] - x, other[1] - y, above);
      if (depth > 0) visit(first, order[next], depth);
    }
  }
}
