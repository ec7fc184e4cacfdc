import type { World } from '../api/world.js';
import type { MeshShape } from './types.js';

// Finds a place to start in a bare mesh: on its main floor, near the middle, with room to walk.

type Point = [number, number, number];

/** Spots tried, spread over the level ground by area. */
const SPOT_COUNT = 400;
/** The cosine of the steepest ground to start on: 30°. */
const LEAST_UPRIGHTNESS = 0.866;
/** Metres from the ground to the centre of a default character: 1.2, and what a slope of 30° adds. */
const CENTER_HEIGHT = 1.27;
const CAPSULE = { type: 'capsule', radius: 0.4, half_height: 0.8 } as const;
/** Metres of open ground that are looked for on each side. */
const ELBOW_ROOM = 1.5;
/** Metres: spots within this height of each other are on one floor. */
const FLOOR_THICKNESS = 1;
/** About a second's worth, spent on finding a spot that is not inside a block. */
const MAX_TRIANGLE_TESTS = 40_000_000;
/** Steps of the R2 sequence, which covers a square evenly. */
const SPREAD = [0.7548776662466927, 0.5698402909980532];

/** Points on triangles that face up (or down, for a `side` of -1), as many on each as its share of their area. */
function spreadSpots({ vertices, indices }: MeshShape, up: number, side: number): Point[] {
  const at = (corner: number, axis: number): number => vertices[3 * indices[corner] + (axis % 3)];
  const edge = (first: number, corner: number, axis: number): number => at(first + corner, axis) - at(first, axis);
  const normal = (first: number, axis: number): number =>
    edge(first, 1, axis + 1) * edge(first, 2, axis + 2) - edge(first, 1, axis + 2) * edge(first, 2, axis + 1);
  const areas = new Float64Array(indices.length / 3).map((_, triangle) => {
    const [rise, across, along] = [
      normal(3 * triangle, up),
      normal(3 * triangle, up + 1),
      normal(3 * triangle, up + 2),
    ];
    const area = Math.sqrt(rise * rise + across * across + along * along);
    return side * rise > LEAST_UPRIGHTNESS * area ? area : 0;
  });
  const share = areas.reduce((total, area) => total + area, 0) / SPOT_COUNT;
  const spots: Point[] = [];
  for (let triangle = 0, covered = 0; triangle < areas.length && share > 0; triangle++) {
    covered += areas[triangle];
    while ((spots.length + 0.5) * share < covered) {
      let [u, v] = SPREAD.map((step) => (0.5 + step * spots.length) % 1);
      if (u + v > 1) [u, v] = [1 - u, 1 - v];
      const first = 3 * triangle;
      const spot = [0, 1, 2].map((axis) => at(first, axis) + u * edge(first, 1, axis) + v * edge(first, 2, axis));
      spot[up] += CENTER_HEIGHT;
      spots.push(spot as Point);
    }
  }
  return spots;
}

/** The sides of a spot that have neither a wall nor a drop. */
function countOpenSides(world: World, spot: Point, up: number): number {
  const along = (axis: number, length: number): number[] => spot.map((_, index) => (index === axis % 3 ? length : 0));
  const sides = [1, 2].flatMap((turn) => [along(up + turn, ELBOW_ROOM), along(up + turn, -ELBOW_ROOM)]);
  return sides.filter((side) => {
    const beside = spot.map((part, axis) => part + side[axis]);
    const hasWall = world.raycast(spot, side, { max_distance: ELBOW_ROOM });
    return !hasWall && world.raycast(beside, along(up, -1), { max_distance: 2 * CENTER_HEIGHT });
  }).length;
}

/** The lowest floor that is at least half as large as any: not a pit, and not the roof. */
function findMainFloor(spots: readonly Point[], up: number): Point[] {
  const floors = [...spots]
    .sort((a, b) => a[up] - b[up])
    .map((lowest) => spots.filter((spot) => spot[up] >= lowest[up] && spot[up] < lowest[up] + FLOOR_THICKNESS));
  const largest = Math.max(...floors.map((floor) => floor.length));
  return floors.find((floor) => 2 * floor.length >= largest) as Point[];
}

function fromTheMiddle(spots: readonly Point[]): Point[] {
  const mean = [0, 1, 2].map((axis) => spots.reduce((total, spot) => total + spot[axis], 0) / spots.length);
  const distance = (spot: Point): number => spot.reduce((total, part, axis) => total + Math.abs(part - mean[axis]), 0);
  return [...spots].sort((a, b) => distance(a) - distance(b));
}

/** Whether more faces above a spot look up than down, as they do inside a closed block that stands on the floor. */
function isShutIn({ vertices, indices }: MeshShape, spot: Point, up: number): boolean {
  const [across, along] = [(up + 1) % 3, (up + 2) % 3];
  const turn = (from: number, to: number): number =>
    (vertices[from + across] - spot[across]) * (vertices[to + along] - spot[along]) -
    (vertices[from + along] - spot[along]) * (vertices[to + across] - spot[across]);
  let balance = 0;
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [3 * indices[first], 3 * indices[first + 1], 3 * indices[first + 2]];
    const [shareA, shareB, shareC] = [turn(b, c), turn(c, a), turn(a, b)];
    if (shareA * shareB < 0 || shareB * shareC < 0 || shareC * shareA < 0) continue;
    const area = shareA + shareB + shareC;
    const height = (shareA * vertices[a + up] + shareB * vertices[b + up] + shareC * vertices[c + up]) / area;
    if (height > spot[up]) balance += Math.sign(area);
  }
  return balance > 0;
}

/** Where the centre of a default character fits, in a world that holds just this mesh. */
export function findStart(world: World, mesh: MeshShape): Point | undefined {
  const up = world.up === 'y' ? 1 : 2;
  // Faces that look down are ceilings, unless the whole mesh is inside out.
  for (const side of [1, -1]) {
    const spots = spreadSpots(mesh, up, side)
      // In whole centimetres, to be copied into a level.
      .map((spot) => spot.map((part, axis) => (axis === up ? Math.ceil : Math.round)(100 * part) / 100 + 0) as Point)
      .filter((spot) => world.overlap(CAPSULE, spot).bodies.length === 0);
    if (spots.length === 0) continue;
    const openness = spots.map((spot) => countOpenSides(world, spot, up));
    const most = Math.max(...openness);
    const roomiest = spots.filter((_, at) => openness[at] === most);
    const floor = fromTheMiddle(findMainFloor(roomiest, up));
    const tries = Math.ceil(MAX_TRIANGLE_TESTS / (mesh.indices.length / 3));
    return floor.slice(0, tries).find((spot) => !isShutIn(mesh, spot, up)) ?? floor[0];
  }
  return undefined;
}
