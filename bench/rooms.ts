import { type Corner, MeshBuilder } from './mesh-builder.js';
import type { Mesh } from './scene.js';

// Lengths are in metres, and places are measured from a room's south-west corner.

const ROOM_SIZE = 16;
const TILE_SIZE = 2;
/** Too high to jump onto from the terrace, and too thin to start a character inside. */
const WALL = { height: 4, thickness: 0.5 };
const DOORWAY = { from: 6, to: 10 };
/** Higher than a jump, so the ways up are the stairs to its west and the ramp to its east. */
const TERRACE = { west: 7, east: 11, south: 10, north: 14, height: 1.5 };
const STAIRS = { steps: 6, tread: 0.5 };
/** Makes a slope of 21°. */
const RAMP_LENGTH = 4;
const PILLAR = { sides: 12, radius: 0.35 };
const PILLAR_PLACES: readonly Corner[] = [
  [4, 4],
  [8, 4],
  [12, 4],
  [4, 7],
  [12, 7],
];

function rectangle(west: number, south: number, east: number, north: number): Corner[] {
  return [
    [west, south],
    [east, south],
    [east, north],
    [west, north],
  ];
}

function addFloor(builder: MeshBuilder, roomsASide: number): void {
  const size = roomsASide * ROOM_SIZE;
  for (let x = 0; x < size; x += TILE_SIZE) {
    for (let y = 0; y < size; y += TILE_SIZE) builder.addPrism(rectangle(x, y, x + TILE_SIZE, y + TILE_SIZE), () => 0);
  }
}

/** Every inner wall has a doorway. */
function addWalls(builder: MeshBuilder, roomsASide: number): void {
  const whole = [[0, ROOM_SIZE]];
  const opened = [
    [0, DOORWAY.from],
    [DOORWAY.to, ROOM_SIZE],
  ];
  for (let line = 0; line <= roomsASide; line++) {
    const [near, far] = [-0.5, 0.5].map((side) => line * ROOM_SIZE + side * WALL.thickness);
    for (let room = 0; room < roomsASide; room++) {
      for (const stretch of line % roomsASide === 0 ? whole : opened) {
        const [from, to] = stretch.map((along) => room * ROOM_SIZE + along);
        builder.addPrism(rectangle(from, near, to, far), () => WALL.height);
        builder.addPrism(rectangle(near, from, far, to), () => WALL.height);
      }
    }
  }
}

function addTerrace(builder: MeshBuilder, roomX: number, roomY: number): void {
  const [west, east] = [roomX + TERRACE.west, roomX + TERRACE.east];
  const strip = (from: number, to: number): Corner[] =>
    rectangle(from, roomY + TERRACE.south, to, roomY + TERRACE.north);
  builder.addPrism(strip(west, east), () => TERRACE.height);
  builder.addPrism(strip(east, east + RAMP_LENGTH), (x) => TERRACE.height * (1 - (x - east) / RAMP_LENGTH));
  for (let step = 0; step < STAIRS.steps; step++) {
    const edge = west - step * STAIRS.tread;
    builder.addPrism(strip(edge - STAIRS.tread, edge), () => TERRACE.height * (1 - step / STAIRS.steps));
  }
}

function addPillar(builder: MeshBuilder, x: number, y: number): void {
  const outline = Array.from({ length: PILLAR.sides }, (_, side): Corner => {
    const angle = (2 * Math.PI * side) / PILLAR.sides;
    return [x + PILLAR.radius * Math.cos(angle), y + PILLAR.radius * Math.sin(angle)];
  });
  builder.addPrism(outline, () => WALL.height);
}

/** Rooms joined by doorways, each with pillars, stairs, a terrace and a ramp. */
export function rooms(roomsASide = 5): Mesh {
  const builder = new MeshBuilder();
  addFloor(builder, roomsASide);
  addWalls(builder, roomsASide);
  for (let room = 0; room < roomsASide ** 2; room++) {
    const [roomX, roomY] = [room % roomsASide, Math.floor(room / roomsASide)].map((place) => place * ROOM_SIZE);
    addTerrace(builder, roomX, roomY);
    for (const [x, y] of PILLAR_PLACES) addPillar(builder, roomX + x, roomY + y);
  }
  return builder.finish();
}
