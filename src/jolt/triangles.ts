import { mix } from '../bytes/checksums.js';

interface Triangles {
  vertices: number[];
  indices: Uint32Array;
}

/** Jolt gives three corners for each triangle. Sharing them makes stored worlds and replays a third the size. */
export function weld(corners: Float32Array): Triangles {
  const bits = new Int32Array(corners.buffer);
  const indices = new Uint32Array(corners.length / 3);
  const vertices: number[] = [];
  // An open hash table, at most half full, of vertex numbers plus one.
  const shift = Math.clz32(indices.length) - 1;
  const table = new Uint32Array(2 ** (32 - shift));
  const isSame = (vertex: number, at: number): boolean =>
    vertices[3 * vertex] === corners[at] &&
    vertices[3 * vertex + 1] === corners[at + 1] &&
    vertices[3 * vertex + 2] === corners[at + 2];
  for (let at = 0; at < corners.length; at += 3) {
    let place = mix(mix(mix(0, bits[at]), bits[at + 1]), bits[at + 2]) >>> shift;
    while (table[place] !== 0 && !isSame(table[place] - 1, at)) place = (place + 1) % table.length;
    if (table[place] === 0) table[place] = vertices.push(corners[at], corners[at + 1], corners[at + 2]) / 3;
    indices[at / 3] = table[place] - 1;
  }
  return { vertices, indices };
}
