import { IDENTITY, type Matrix, multiply } from '../../math/matrix.js';
import { cross, lengthOf } from '../../math/vectors.js';
import type { Shape } from '../../types.js';
import type { Blame } from '../blame.js';
import type { Fit } from '../collider-names.js';
import { MAX_PLACED_TRIANGLES } from '../limits.js';
import { joinParts } from '../mesh.js';
import type { Part } from '../part.js';
import type { MeshShape } from '../types.js';
import type { GltfData } from './data.js';
import { fitMesh, type Placed, PROBE_COUNT } from './fit.js';
import { columnOf, poseOf, relativeTo, type Space } from './frames.js';
import { makeImplicit, PLANE_REACH } from './implicit.js';
import type { Piece } from './plan.js';
import type { SceneNode, SceneWalker } from './scene.js';

/** Metres, or parts of a rotation. A piece this near to its body's own frame has that frame, but for rounding. */
const SAME_FRAME = 1e-9;

function isIdentity(frame: Matrix): boolean {
  return frame.every((part, at) => Math.abs(part - IDENTITY[at]) <= SAME_FRAME);
}

/** A scale of zero is how a file turns a thing off. */
function hasArea(matrix: Matrix): boolean {
  return [0, 1, 2].some((axis) => lengthOf(cross(columnOf(matrix, axis), columnOf(matrix, (axis + 1) % 3))) !== 0);
}

function byCopy(parts: readonly Part[]): Part[][] {
  const copies = new Map<Matrix, Part[]>();
  for (const part of parts) {
    const copy = copies.get(part.matrix);
    if (copy) copy.push(part);
    else copies.set(part.matrix, [part]);
  }
  return [...copies.values()];
}

/** What a body needs of its shape. */
interface Use {
  /** The body's frame in the world, at rest. */
  frame: Matrix;
  /** Whether a mesh with no fit of its own must have an inside. */
  isFilled: boolean;
  /** Whether every mesh must. */
  isProp: boolean;
  blame: Blame;
}

/** Makes the shapes of one file's bodies. */
export class ShapeMaker {
  readonly #data: GltfData;
  readonly #walker: SceneWalker;
  readonly #space: Space;
  #triangleCount = 0;

  constructor(data: GltfData, walker: SceneWalker, space: Space) {
    this.#data = data;
    this.#walker = walker;
    this.#space = space;
  }

  async make(pieces: readonly Piece[], use: Use): Promise<Shape | undefined> {
    const triangles: (readonly Part[])[] = [];
    const placed: Placed[] = [];
    for (const piece of pieces) {
      const { node } = piece;
      if ('parts' in piece) {
        const fit = piece.fit ?? (use.isFilled ? 'convex' : 'mesh');
        const parts = piece.parts.filter(({ matrix }) => hasArea(matrix));
        if (fit === 'mesh' && !use.isProp) triangles.push(parts);
        else for (const copy of byCopy(parts)) placed.push(await this.#fit(node, copy, copy[0].matrix, fit, use));
        continue;
      }
      if (!hasArea(node.matrix)) continue;
      const { geometry } = piece;
      if ('index' in geometry) {
        const { type, index, from, isConvex } = geometry;
        const parts =
          type === 'mesh' ? this.#walker.placeMesh(index, node, from) : await this.#walker.placeTree(index, node, from);
        if (parts.length === 0) this.#data.file.source.note('Colliders with no triangles are passed over', node.label);
        else if (isConvex || use.isProp)
          placed.push(await this.#fit(node, parts, node.matrix, isConvex ? 'hull' : 'mesh', use));
        else triangles.push(parts);
        continue;
      }
      if (geometry.type === 'plane' && !(geometry.sizeX && geometry.sizeZ))
        this.#data.file.source.note(`Endless planes reach ${PLANE_REACH} m to each side`, node.label);
      const own = this.#space.frameOf(node.matrix);
      const { shape, frame } = makeImplicit(
        geometry,
        relativeTo(own, multiply(this.#space.toWorld, node.matrix)),
        this.#space.up,
      );
      if (shape.type === 'hull') this.#count(2 * shape.points.length, use.blame);
      placed.push({ shape, frame: relativeTo(use.frame, multiply(own, frame)) });
    }
    const parts = triangles.flat();
    if (parts.length > 0) placed.unshift({ shape: await this.#join(parts, use.frame, use.blame), frame: IDENTITY });

    if (placed.length === 0) return undefined;
    if (placed.length === 1 && isIdentity(placed[0].frame)) return placed[0].shape;
    return { type: 'compound', children: placed.map(({ shape, frame }) => ({ shape, ...poseOf(frame) })) };
  }

  /** A solid for the parts, which follows the axes of `matrix`. */
  async #fit(node: SceneNode, parts: readonly Part[], matrix: Matrix, fit: Fit, use: Use): Promise<Placed> {
    const { note } = this.#data.file.source;
    if (fit === 'mesh') note('A prop cannot be a hollow mesh, so these are their convex hulls', node.label);
    const own = this.#space.frameOf(matrix);
    const mesh = await this.#join(parts, own, use.blame);
    const onProbe = (): void => {
      // A pass over the vertices costs far less than unpacking them.
      this.#data.spend((mesh.vertices.length * PROBE_COUNT) / 50, ['nodes', node.index]);
      note(`These hulls have too many points, so they are made of the outermost ${PROBE_COUNT} at most`, node.label);
    };
    const { up } = this.#space;
    const fitted = fitMesh(mesh, fit === 'mesh' ? 'hull' : fit, up, onProbe);
    // A flat one has no hull.
    const { shape, frame } = fitted.shape === mesh && use.isProp ? fitMesh(mesh, 'box', up, onProbe) : fitted;
    return { shape, frame: relativeTo(use.frame, multiply(own, frame)) };
  }

  #join(parts: readonly Part[], frame: Matrix, blame: Blame): Promise<MeshShape> {
    this.#count(
      parts.reduce((total, part) => total + part.triangleCount, 0),
      blame,
    );
    return joinParts(parts, relativeTo(frame, this.#space.toWorld), blame);
  }

  #count(triangles: number, blame: Blame): void {
    this.#triangleCount += triangles;
    if (this.#triangleCount > MAX_PLACED_TRIANGLES)
      throw blame('limit_exceeded', `The level takes more than ${MAX_PLACED_TRIANGLES} triangles from the file.`);
  }
}
