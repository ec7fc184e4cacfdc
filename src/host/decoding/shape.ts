import { METRE, ShapeKind } from '../../generated/layout.js';
import type { CompoundChild, HeightfieldShape, Shape } from '../../types.js';
import { fromFixed, type RecordReader } from './values.js';

// Reads the core's `ShapeSource`. The many numbers of a mesh or a heightfield are given as they are stored.

const LONG = 8;
const VECTOR = 3 * LONG;
const HEADER = 4 * LONG;
const POSE = 7 * LONG;

/** A shape, and the bytes that its source takes. */
type Decoded = [shape: Shape, bytes: number];

const exactly = (stored: number): number => stored / METRE;

function list<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => itemAt(index));
}

function readMesh(payload: RecordReader, vertexCount: number, triangleCount: number): Decoded {
  const vertices = list(vertexCount, (index) => payload.parts(index * VECTOR, exactly)).flat();
  const indices = list(3 * triangleCount, (index) => payload.word(vertexCount * VECTOR + 4 * index));
  return [{ type: 'mesh', vertices, indices }, HEADER + vertexCount * VECTOR + Math.ceil(indices.length / 2) * LONG];
}

function readHeightfield(payload: RecordReader, columns: number, rows: number, holeCount: number): Decoded {
  const holesStart = (2 + columns * rows) * LONG;
  const shape: HeightfieldShape = {
    type: 'heightfield',
    heights: list(columns * rows, (index) => exactly(payload.long((2 + index) * LONG))),
    columns,
    // With Y up, the rows run backwards in the core.
    spacing: [payload.length(0), Math.abs(payload.length(LONG))],
    holes: list(holeCount, (index) => payload.long(holesStart + index * LONG)),
  };
  return [shape, HEADER + holesStart + holeCount * LONG];
}

function readCompound(source: RecordReader, count: number): Decoded {
  let end = HEADER;
  const children = list(count, (): CompoundChild => {
    const child = source.inner(end);
    const [shape, bytes] = readNested(child.inner(POSE));
    end += POSE + bytes;
    return { shape, position: child.vector(0), rotation: child.rotation(VECTOR) };
  });
  return [{ type: 'compound', children }, end];
}

function readNested(source: RecordReader): Decoded {
  const [kind, first, second, third] = list(4, (index) => source.long(index * LONG));
  const payload = source.inner(HEADER);
  const round = { radius: source.length(LONG), half_height: source.length(3 * LONG) };
  switch (kind) {
    case ShapeKind.Box: {
      const [x, y, z] = source.parts(LONG, (stored) => fromFixed(Math.abs(stored), METRE));
      return [{ type: 'box', half_extents: { x, y, z } }, HEADER];
    }
    case ShapeKind.Sphere:
      return [{ type: 'sphere', radius: round.radius }, HEADER];
    case ShapeKind.Capsule:
      return [{ type: 'capsule', ...round }, HEADER];
    case ShapeKind.Cylinder:
      return [{ type: 'cylinder', ...round }, HEADER];
    case ShapeKind.Hull:
      return [
        { type: 'hull', points: list(first, (index) => payload.vector(index * VECTOR)) },
        HEADER + first * VECTOR,
      ];
    case ShapeKind.Mesh:
      return readMesh(payload, first, second);
    case ShapeKind.Heightfield:
      return readHeightfield(payload, first, second, third);
    default:
      return readCompound(source, first);
  }
}

export function readShape(source: RecordReader): Shape {
  return readNested(source)[0];
}
