import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
} from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { METRE, ONE, ShapeKind } from '../generated/layout.js';
import { readLong } from '../host/fixed.js';

// Turns the core's `ShapeSource` into triangles. It works in the core's axes, where Z is up, until the end.

const QUARTER_TURN = Math.PI / 2;
/** Metres that a drawn facet may lie inside a round shape, where a character would seem to float. */
const MAX_SAG = 0.005;
const FEWEST_SIDES = 24;
const MOST_SIDES = 128;

class SourceReader {
  private readonly words: Int32Array;
  private at = 0;

  constructor(words: Int32Array) {
    this.words = words;
  }

  long(): number {
    this.at += 2;
    return readLong(this.words, this.at - 2);
  }

  length(): number {
    return this.long() / METRE;
  }

  point(): Vector3 {
    return new Vector3(this.length(), this.length(), this.length());
  }

  /** They are padded to whole longs. */
  indices(count: number): Uint32Array {
    const indices = Uint32Array.from(this.words.subarray(this.at, this.at + count));
    this.at += count + (count % 2);
    return indices;
  }
}

/** In fours, so that a vertex lies on each axis. */
function sidesFor(radius: number): number {
  const sides = 4 * Math.ceil((Math.PI * Math.sqrt(radius / (2 * MAX_SAG))) / 4);
  return Math.min(Math.max(sides, FEWEST_SIDES), MOST_SIDES);
}

/** The form that all parts of a compound must share: no index, and only positions and normals. */
function plain(geometry: BufferGeometry): BufferGeometry {
  const triangles = new BufferGeometry().copy(geometry).deleteAttribute('uv');
  triangles.clearGroups();
  return triangles.toNonIndexed();
}

function faceted(vertices: Float32Array, indices: Uint32Array): BufferGeometry {
  const indexed = new BufferGeometry().setAttribute('position', new BufferAttribute(vertices, 3));
  const geometry = indexed.setIndex(new BufferAttribute(indices, 1)).toNonIndexed();
  geometry.computeVertexNormals();
  return geometry;
}

export function capsuleGeometry(radius: number, halfHeight: number, isYUp: boolean): BufferGeometry {
  const sides = sidesFor(radius);
  const geometry = plain(new CapsuleGeometry(radius, 2 * halfHeight, sides / 4, sides));
  return isYUp ? geometry : geometry.rotateX(QUARTER_TURN);
}

function readHeightfield(reader: SourceReader, columns: number, rows: number, holeCount: number): BufferGeometry {
  const [across, along] = [reader.length(), reader.length()];
  const vertices = new Float32Array(3 * columns * rows);
  for (let at = 0; at < columns * rows; at++) {
    vertices.set([across * (at % columns), along * Math.floor(at / columns), reader.length()], 3 * at);
  }
  const holes = new Set(Array.from({ length: holeCount }, () => reader.long()));
  const indices: number[] = [];
  for (let cell = 0; cell < (columns - 1) * (rows - 1); cell++) {
    const first = cell + Math.floor(cell / (columns - 1));
    const last = first + columns + 1;
    if (!holes.has(cell)) indices.push(first, first + 1, last, first, last, last - 1);
  }
  // Rows that run backwards would leave the faces looking down.
  return faceted(vertices, Uint32Array.from(along < 0 ? indices.reverse() : indices));
}

function readChild(reader: SourceReader): BufferGeometry {
  const position = reader.point();
  const rotation = new Quaternion().fromArray(Array.from({ length: 4 }, () => reader.long() / ONE)).normalize();
  return readShape(reader).applyQuaternion(rotation).translate(position.x, position.y, position.z);
}

function readShape(reader: SourceReader): BufferGeometry {
  const [kind, first, second, third] = [reader.long(), reader.long(), reader.long(), reader.long()];
  const [x, y, z] = [first / METRE, second / METRE, third / METRE];
  switch (kind) {
    case ShapeKind.Box:
      return plain(new BoxGeometry(2 * x, 2 * y, 2 * z));
    case ShapeKind.Sphere:
      return plain(new SphereGeometry(x, sidesFor(x), sidesFor(x) / 2)).rotateX(QUARTER_TURN);
    case ShapeKind.Capsule:
      return capsuleGeometry(x, z, false);
    case ShapeKind.Cylinder:
      return plain(new CylinderGeometry(x, x, 2 * z, sidesFor(x))).rotateX(QUARTER_TURN);
    case ShapeKind.Hull:
      return new ConvexGeometry(Array.from({ length: first }, () => reader.point()));
    case ShapeKind.Mesh:
      return faceted(
        Float32Array.from({ length: 3 * first }, () => reader.length()),
        reader.indices(3 * second),
      );
    case ShapeKind.Heightfield:
      return readHeightfield(reader, first, second, third);
    default:
      return mergeGeometries(Array.from({ length: first }, () => readChild(reader)));
  }
}

export function shapeGeometry(source: Int32Array, isYUp: boolean): BufferGeometry {
  const geometry = readShape(new SourceReader(source));
  return isYUp ? geometry.rotateX(-QUARTER_TURN) : geometry;
}
