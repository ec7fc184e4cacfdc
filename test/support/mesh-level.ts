import { range } from './fixtures.js';
import { MeshBuilder } from './mesh-builder.js';
import { about } from './poses.js';
import { Random } from './random.js';
import { add, heading, radians, scale, type Vec, Y, Z } from './vectors.js';

/** Metres from the middle of the level to its outer walls. */
const HALF_SIZE = 16;
const WALL_HEIGHT = 8;

function addWalls(mesh: MeshBuilder): void {
  const wall = ([x0, y0]: number[], [x1, y1]: number[], bottom = -1) =>
    mesh.polygon([x0, y0, bottom], [x1, y1, bottom], [x1, y1, WALL_HEIGHT], [x0, y0, WALL_HEIGHT]);
  for (const side of [-1, 1]) {
    const edge = side * HALF_SIZE;
    wall([edge, -HALF_SIZE], [edge, HALF_SIZE]);
    wall([-HALF_SIZE, edge], [HALF_SIZE, edge]);
    // Partitions of no thickness, with doorways whose lintels a jump hits.
    for (const [from, to, bottom] of [
      [0, 6, -1],
      [6, 9, 2.7],
      [9, HALF_SIZE, -1],
    ]) {
      wall([side * from, 0], [side * to, 0], bottom);
      wall([0, side * from], [0, side * to], bottom);
    }
  }
}

function addStairs(mesh: MeshBuilder): void {
  for (const [y, rise, tread] of [
    [3, 0.18, 0.3],
    [8, 0.3, 0.5],
    [13, 0.38, 0.8],
  ]) {
    for (const step of range(8)) {
      const half_height = ((step + 1) * rise) / 2;
      mesh.box([4 + step * tread, y, half_height], [tread / 2, 1.5, half_height]);
    }
  }
}

function addRamps(mesh: MeshBuilder): void {
  [15, 35, 48, 55, 70].forEach((degrees, index) => {
    mesh.box([-8, 2 + index * 3, 0.5], [3, 1.2, 0.1], about(Y, radians(degrees)));
  });
}

function addPillars(mesh: MeshBuilder, random: Random): void {
  for (const index of range(9)) {
    const centre: Vec = [-13 + 4.5 * (index % 3), -13 + 4.5 * Math.floor(index / 3), 0];
    const [sides, radius] = [3 + index, random.between(0.2, 1)];
    mesh.grid(sides, 1, (side, row) =>
      add(add(centre, scale(heading((2 * Math.PI * side) / sides), radius)), scale(Z, row * WALL_HEIGHT)),
    );
    mesh.box(add(centre, [2, 2, 0]), [0.6, 0.4, random.between(0.1, 0.7)], random.rotation(0.6));
  }
}

/** Four walled rooms joined by doorways: stairs, ramps, pillars with rubble, and bumpy ground. +Z is up. */
export function meshLevel(seed: number) {
  const [mesh, random] = [new MeshBuilder(), new Random(seed)];
  mesh.grid(2 * HALF_SIZE, 2 * HALF_SIZE, (column, row) => {
    const [x, y] = [column - HALF_SIZE, row - HALF_SIZE];
    return [x, y, x > 0 && y < 0 ? new Random(seed, column, row).between(-0.45, 0.45) : 0];
  });
  addWalls(mesh);
  addStairs(mesh);
  addRamps(mesh);
  addPillars(mesh, random);
  return mesh.shape();
}
