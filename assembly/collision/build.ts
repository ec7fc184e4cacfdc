import { allocate, element } from '../base/storage';
import { MAX_EXTENT } from '../math/limits';
import { Quaternion } from '../math/quaternion';
import { Vector } from '../math/vector';
import { Bounds, Leaf } from './bounds';
import { buildHull } from './hull';
import { bakePrism } from './prism';
import { Child, ChildSource, SHAPE_CELL_BITS, Shape, ShapeKind, ShapeSource } from './shape';
import { payloadBytes } from './source';
import { Triangle } from './triangle';

/** Why a well-formed source makes no shape. */
export enum ShapeFault {
  None,
  FlatHull,
  NoTriangles,
  TooLarge,
}

let fault = ShapeFault.None;
/** The first byte after the source that was built last. */
let sourceEnd: usize = 0;

const bounds = Bounds.scratch();
const rotation = Quaternion.scratch();
const corners = memory.data(4 * offsetof<Vector>(), 8);

/** Counts in the item that `bounds` surround, and gives it a leaf. */
function addItem(shape: Shape, leaves: usize, item: usize): void {
  if (shape.itemCount === 0) shape.copy(bounds);
  else shape.merge(bounds);
  const leaf = element<Leaf>(leaves, shape.itemCount++);
  leaf.setBounds(bounds, SHAPE_CELL_BITS);
  leaf.item = item;
}

function addTriangle(shape: Shape, leaves: usize, a: Vector, b: Vector, c: Vector): void {
  const triangle = element<Triangle>(shape.items, shape.itemCount);
  if (!triangle.bake(a, b, c)) return;
  bakePrism(triangle);
  bounds.setPoint(a);
  bounds.include(b);
  bounds.include(c);
  addItem(shape, leaves, changetype<usize>(triangle));
}

function addMesh(shape: Shape, leaves: usize, source: ShapeSource): void {
  const vertices = source.payload;
  let at = vertices + <usize>source.first * offsetof<Vector>();
  for (let index: i64 = 0; index < source.second; index++, at += 12) {
    const a = element<Vector>(vertices, load<i32>(at));
    addTriangle(
      shape,
      leaves,
      a,
      element<Vector>(vertices, load<i32>(at, 4)),
      element<Vector>(vertices, load<i32>(at, 8)),
    );
  }
}

function cornerAt(index: i32): Vector {
  return element<Vector>(corners, index);
}

/** Each cell is cut along the diagonal from its first sample. */
function addHeightfield(shape: Shape, leaves: usize, source: ShapeSource): void {
  const columns = <i32>source.first;
  const rows = <i32>source.second;
  const heights = source.payload + 16;
  let hole = heights + <usize>(columns * rows) * 8;
  const holesEnd = hole + <usize>source.third * 8;
  for (let cell = 0; cell < (columns - 1) * (rows - 1); cell++) {
    if (hole < holesEnd && load<i64>(hole) === cell) {
      hole += 8;
      continue;
    }
    for (let corner = 0; corner < 4; corner++) {
      const column = (cell % (columns - 1)) + (corner & 1);
      const row = cell / (columns - 1) + (corner >> 1);
      const height = load<i64>(heights + <usize>(row * columns + column) * 8);
      cornerAt(corner).set(load<i64>(source.payload) * column, load<i64>(source.payload, 8) * row, height);
    }
    addTriangle(shape, leaves, cornerAt(0), cornerAt(1), cornerAt(3));
    addTriangle(shape, leaves, cornerAt(0), cornerAt(3), cornerAt(2));
  }
}

function addChildren(shape: Shape, leaves: usize, source: ShapeSource): void {
  sourceEnd = source.payload;
  for (let index = 0; index < <i32>source.first; index++) {
    const given = changetype<ChildSource>(sourceEnd);
    const child = element<Child>(shape.items, index);
    child.shape = allocate<Shape>();
    buildNested(child.shape, given.shape);
    rotation.copy(given.rotation);
    rotation.normalize();
    child.setRotation(rotation);
    child.origin.copy(given.position);
    bounds.setOuter(child, child.shape);
    addItem(shape, leaves, changetype<usize>(child));
    child.firstPiece = shape.pieceCount;
    shape.pieceCount += child.shape.pieceCount;
    shape.partCount += child.shape.partCount;
  }
  if (!shape.low.isWithin(MAX_EXTENT) || !shape.high.isWithin(MAX_EXTENT)) fault = ShapeFault.TooLarge;
}

function buildTree(shape: Shape, source: ShapeSource): void {
  const isCompound = shape.kind === ShapeKind.Compound;
  let count = <usize>(isCompound ? source.first : source.second);
  if (shape.kind === ShapeKind.Heightfield) count = <usize>(2 * (source.first - 1) * (source.second - 1));
  shape.items = heap.alloc(count * (isCompound ? offsetof<Child>() : offsetof<Triangle>()));
  const leaves = heap.alloc(count * offsetof<Leaf>());
  if (isCompound) {
    addChildren(shape, leaves, source);
  } else {
    if (shape.kind === ShapeKind.Mesh) addMesh(shape, leaves, source);
    else addHeightfield(shape, leaves, source);
    shape.pieceCount = shape.itemCount;
    if (shape.itemCount === 0) fault = ShapeFault.NoTriangles;
  }
  shape.tree.makeRoom(shape.itemCount);
  shape.tree.build(leaves, shape.itemCount);
  heap.free(leaves);
}

function buildNested(shape: Shape, source: ShapeSource): void {
  shape.kind = <ShapeKind>source.kind;
  shape.partCount = 1;
  sourceEnd = source.payload;
  if (source.isPrimitive) {
    shape.setPrimitive(source);
    return;
  }
  if (shape.kind === ShapeKind.Hull) {
    buildHull(shape, source.payload, <i32>source.first);
    shape.pieceCount = 1;
    if (shape.itemCount < 4) fault = ShapeFault.FlatHull;
  } else {
    buildTree(shape, source);
  }
  if (shape.kind !== ShapeKind.Compound) sourceEnd += <usize>payloadBytes(source);
}

/** Fills a newly allocated shape from a source that `checkSource` passed. After a fault it can only be freed. */
export function buildShape(shape: Shape, source: ShapeSource): ShapeFault {
  fault = ShapeFault.None;
  buildNested(shape, source);
  return fault;
}

export function freeShape(shape: Shape): void {
  if (shape.kind === ShapeKind.Compound) {
    for (let index = 0; index < shape.itemCount; index++) freeShape(element<Child>(shape.items, index).shape);
  }
  heap.free(shape.items);
  shape.tree.release();
  heap.free(changetype<usize>(shape));
}
