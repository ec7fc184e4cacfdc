import { create_world, type World } from 'surefoot';
import { Triangle, Vector3 } from 'three';
import { MeasurementFailure } from './failure.js';
import { CHARACTER, type Mesh, type Triple } from './scene.js';
import { CENTER_HEIGHT } from './scenes.js';
import { spread } from './sequence.js';

/** Metres above the ground, which is enough to clear the steepest walkable slope or the next stair. */
const DROP_HEIGHT = 0.3;
/** Metres around a start that have ground at about its height. It keeps starts off the tops of walls and rails. */
const FOOTING_RADIUS = 0.6;
const FOOTING_DIRECTIONS = 4;
/** A mesh in which fewer places than one in this many have room was probably read with the wrong scale. */
const TRIES_FOR_EACH_START = 50;
const NO_ROOM = 'The mesh has too little ground with room to stand. Are --up and --scale right?';

/** The triangles whose fronts can be walked on. */
function floorsOf({ vertices, indices }: Mesh): Triangle[] {
  const floors: Triangle[] = [];
  for (let at = 0; at < indices.length; at += 3) {
    const [first, second, third] = [0, 1, 2].map((corner) =>
      new Vector3().fromArray(vertices, 3 * indices[at + corner]),
    );
    const triangle = new Triangle(first, second, third);
    if (triangle.getNormal(new Vector3()).z >= Math.cos(CHARACTER.maxSlope)) floors.push(triangle);
  }
  return floors;
}

/** Returns the function that gives the points of a sequence, spread evenly over the area of the floors. */
function pointsOn(floors: readonly Triangle[]): (index: number) => Vector3 {
  let totalArea = 0;
  const areaUpTo = floors.map((floor) => (totalArea += floor.getArea()));
  return (index) => {
    const wanted = spread(index, 0) * totalArea;
    const { a, b, c } = floors[areaUpTo.findIndex((area) => area >= wanted)];
    // The root makes up for the triangle growing wider away from its first corner.
    return a.clone().lerp(b.clone().lerp(c, spread(index, 1)), Math.sqrt(spread(index, 2)));
  };
}

function hasRoom(world: World, [x, y, z]: Triple): boolean {
  const capsule = { type: 'capsule', radius: CHARACTER.radius, half_height: CHARACTER.halfHeight } as const;
  if (world.overlap(capsule, [x, y, z]).bodies.length > 0) return false;
  const reach = { max_distance: CENTER_HEIGHT + DROP_HEIGHT + CHARACTER.snapDistance };
  for (let direction = 0; direction < FOOTING_DIRECTIONS; direction++) {
    const angle = (2 * Math.PI * direction) / FOOTING_DIRECTIONS;
    const beside = [x + FOOTING_RADIUS * Math.cos(angle), y + FOOTING_RADIUS * Math.sin(angle), z];
    if (!world.raycast(beside, [0, 0, -1], reach)) return false;
  }
  return true;
}

/** Centres for capsules just above the mesh's ground, on every storey, and the same on every run. `spacing` is in metres. */
export async function findStarts(mesh: Mesh, count: number, spacing: number): Promise<Triple[]> {
  const floors = floorsOf(mesh);
  if (floors.length === 0) throw new MeasurementFailure(NO_ROOM);
  const pointAt = pointsOn(floors);
  const world = await create_world();
  world.add_body({ shape: { type: 'mesh', ...mesh } });
  const starts: Triple[] = [];
  for (let index = 0; starts.length < count && index < count * TRIES_FOR_EACH_START; index++) {
    const { x, y, z } = pointAt(index);
    const start: Triple = [x, y, z + CENTER_HEIGHT + DROP_HEIGHT];
    const isApart = starts.every((other) => Math.hypot(other[0] - x, other[1] - y) >= spacing);
    if (isApart && hasRoom(world, start)) starts.push(start);
  }
  world.dispose();
  if (starts.length < count) throw new MeasurementFailure(NO_ROOM);
  return starts;
}
