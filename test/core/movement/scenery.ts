// Blocks and profiles as bodies of each type of shape. +Z is up, and a profile runs along +X.
import type { BodyOptions } from 'surefoot';
import { blockShape, type RampKind, range } from '../../support/fixtures.js';
import { MeshBuilder } from '../../support/mesh-builder.js';
import { about, IDENTITY, type Quaternion, rotate } from '../../support/poses.js';
import { add, mix, subtract, type Vec, Y } from '../../support/vectors.js';

export interface Block {
  position: Vec;
  halfExtents: Vec;
  rotation?: Quaternion;
}

type Corner = readonly [x: number, z: number];

/** The side view of some ground, which is the same at every Y. */
export interface Profile {
  /** In order of X. */
  corners: Corner[];
  /** Metres between a heightfield's samples, which must meet every corner. A riser leans over one cell. */
  spacing: number;
}

/** Metres that ground reaches to each side of the X axis, and under its surface. */
const HALF_WIDTH = 30;
const DEPTH = 3;
/** Metres. Corners this close along X are the two ends of a riser. */
const SAME_X = 1e-9;

export function between(low: Vec, high: Vec): Block {
  const position = mix(low, high, 0.5);
  return { position, halfExtents: subtract(high, position) };
}

/** A turned block, placed by `anchor`, a point of its own space that comes to lie at `point`. */
export function anchored(halfExtents: Vec, rotation: Quaternion, anchor: Vec, point: Vec): Block {
  return { halfExtents, rotation, position: subtract(point, rotate(rotation, anchor)) };
}

/** A heightfield has no upright faces, so a mesh stands in for it. */
export function blockBody(kind: RampKind, { position, halfExtents, rotation = IDENTITY }: Block): BodyOptions {
  return { shape: blockShape(kind === 'heightfield' ? 'mesh' : kind, halfExtents), position, rotation };
}

/** One plane through the origin that rises along +X. */
export function incline(slope: number): Profile {
  return { corners: [-30, 30].map((x) => [x, x * Math.tan(slope)]), spacing: 2 };
}

export const LEVEL = incline(0);

/** Steps from the origin, with at least 4 m of landing at each end. A negative `rise` leads down. */
export function flight(rise: number, tread: number, count: number): Profile {
  const landing = Math.ceil(4 / tread) * tread;
  const risers = range(count).flatMap((step): Corner[] => [
    [step * tread, step * rise],
    [step * tread, (step + 1) * rise],
  ]);
  return {
    corners: [[-landing, 0], ...risers, [(count - 1) * tread + landing, count * rise]],
    spacing: tread / (tread < 0.1 ? 2 : 4),
  };
}

export function profileBodies(kind: RampKind, { corners, spacing }: Profile): BodyOptions[] {
  const edges = corners.slice(1).map((to, index) => [corners[index], to]);
  const tops = edges.filter(([from, to]) => to[0] - from[0] > SAME_X);
  const face = ([[x0, z0], [x1, z1]]: Corner[]): Vec[] => [
    [x0, -HALF_WIDTH, z0],
    [x1, -HALF_WIDTH, z1],
    [x1, HALF_WIDTH, z1],
    [x0, HALF_WIDTH, z0],
  ];
  switch (kind) {
    case 'box':
      return tops.map(([[x0, z0], [x1, z1]]) => {
        const halfExtents: Vec = [Math.hypot(x1 - x0, z1 - z0) / 2, HALF_WIDTH, DEPTH / 2];
        const rotation = about(Y, -Math.atan2(z1 - z0, x1 - x0));
        return blockBody(kind, anchored(halfExtents, rotation, [-halfExtents[0], 0, DEPTH / 2], [x0, 0, z0]));
      });
    case 'hull':
      return tops.map((top) => ({
        shape: { type: 'hull', points: face(top).flatMap((point) => [point, add(point, [0, 0, -DEPTH])]) },
      }));
    case 'mesh':
      return [{ shape: edges.reduce((mesh, edge) => mesh.polygon(...face(edge)), new MeshBuilder()).shape() }];
    case 'heightfield': {
      const start = corners[0][0];
      const columns = Math.round((corners[corners.length - 1][0] - start) / spacing) + 1;
      const row = range(columns).map((column) => heightAt(tops, start + column * spacing));
      const shape = { type: kind, heights: [...row, ...row], columns, spacing: [spacing, 2 * HALF_WIDTH] } as const;
      return [{ shape, position: [start, -HALF_WIDTH, 0] }];
    }
  }
}

/** At a riser, the height of its top. */
function heightAt(tops: Corner[][], x: number): number {
  const under = tops.filter(([[x0], [x1]]) => x > x0 - SAME_X && x < x1 + SAME_X);
  return Math.max(...under.map(([[x0, z0], [x1, z1]]) => z0 + ((z1 - z0) * (x - x0)) / (x1 - x0)));
}
