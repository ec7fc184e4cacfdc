import { MAX_PIECES } from '../generated/layout.js';

// A later release may raise these, and never lowers one.

/** Bytes in any one file. Text any longer would not fit in a string of V8. */
export const MAX_FILE_BYTES: number = 500_000_000;
/** Bytes in a level's JSON, which is held several times over while it is checked. Large geometry goes in mesh files. */
export const MAX_LEVEL_BYTES: number = 32_000_000;
/** Numbers, strings, lists and objects in one JSON text: 50,000 bodies of 80 each. */
export const MAX_JSON_VALUES: number = 4_000_000;
/** Lists and objects inside each other. The parser recurses, and the deepest compound needs 30. */
export const MAX_JSON_DEPTH: number = 100;
/** In one mesh: all that a world holds. */
export const MAX_TRIANGLES: number = MAX_PIECES;
/** In one mesh: enough for triangles that share none. */
export const MAX_VERTICES: number = 3 * MAX_TRIANGLES;
/** Triangles that a level takes from files, counting every use: a world stores a repeated mesh once, but reads each. */
export const MAX_PLACED_TRIANGLES: number = 5 * MAX_TRIANGLES;
/** Corners of one OBJ face. Cutting it into triangles can cost their square. */
export const MAX_FACE_CORNERS: number = 10_000;
/** Letters in one OBJ statement: a hundred for each corner of the largest face. */
export const MAX_STATEMENT_LETTERS: number = 100 * MAX_FACE_CORNERS;
/** Runs of faces in an OBJ file, or placed primitives in a glTF scene. */
export const MAX_PARTS: number = 500_000;
/** Names of one file that a level's `include` and `exclude` try or take. A pattern with a star tries them all. */
export const MAX_NAME_MATCHES: number = 50_000_000;
/** glTF nodes inside each other. Every part carries the names of all above it. */
export const MAX_NODE_DEPTH: number = 128;
/** Poses that are taken from the animations of one glTF file, before those that add nothing are dropped. */
export const MAX_ANIMATED_POSES: number = 1_000_000;
