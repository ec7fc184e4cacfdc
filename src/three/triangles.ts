import { BackSide, type BufferGeometry, Vector3 } from 'three';
import { SurefootError } from '../error.js';
import { nameOf } from './arguments.js';
import type { Piece } from './pieces.js';

/** Where each triangle that is drawn starts in the index, in rising order. */
function drawnTriangles({ mesh: { geometry, material }, range }: Piece): number[] {
  const end = Math.min(range.start + range.count, (geometry.index ?? geometry.attributes.position).count);
  const starts: number[] = [];
  for (let at = Math.max(range.start, 0); at + 3 <= end; at += 3) starts.push(at);
  if (!Array.isArray(material)) return starts;
  // A list of materials draws only the groups that have one. If none has, the mesh is invisible, and counts whole.
  const groups = geometry.groups.filter(({ materialIndex = 0 }) => material[materialIndex]);
  if (groups.length === 0) return starts;
  const isGrouped = new Uint8Array(end);
  for (const { start, count } of groups) isGrouped.fill(1, start, start + count);
  return starts.filter((at) => isGrouped[at]);
}

/** Whether it is drawn as the outside of a thing: with every face, and not from within, as a room is. */
export function isDrawnAsSolid(piece: Piece): boolean {
  const { geometry, material } = piece.mesh;
  if (!Array.isArray(material)) return material?.side !== BackSide;
  const isRoom = geometry.groups.some(({ materialIndex = 0 }) => material[materialIndex]?.side === BackSide);
  return !isRoom && 3 * drawnTriangles(piece).length === geometry.index?.count;
}

/** The triangles that are drawn, with only the vertices that they use. */
export function gatherTriangles(pieces: readonly Piece[]): { vertices: number[]; indices: number[] } {
  const vertices: number[] = [];
  const indices: number[] = [];
  const point = new Vector3();
  // Pieces of one geometry share a table, since each instance of a batch uses a small part of a large one.
  const tables = new Map<BufferGeometry, Int32Array>();
  for (const piece of pieces) {
    const { mesh, matrix } = piece;
    const { index, attributes } = mesh.geometry;
    const places = tables.get(mesh.geometry) ?? new Int32Array(attributes.position.count).fill(-1);
    tables.set(mesh.geometry, places);
    const firstPlace = vertices.length / 3;
    for (const start of drawnTriangles(piece)) {
      for (let at = start; at < start + 3; at++) {
        const vertex = index ? index.getX(at) : at;
        if (!(places[vertex] >= firstPlace)) {
          mesh.getVertexPosition(vertex, point).applyMatrix4(matrix);
          if (!Number.isFinite(point.lengthSq()))
            throw new SurefootError('not_finite', `Vertex ${vertex} of ${nameOf(mesh)} is missing or not finite.`);
          places[vertex] = vertices.push(point.x, point.y, point.z) / 3 - 1;
        }
        indices.push(places[vertex]);
      }
    }
  }
  return { vertices, indices };
}
