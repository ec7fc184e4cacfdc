import type { ErrorCode } from '../error.js';
import { describe } from '../host/encoding/values.js';
import { IDENTITY } from '../math/matrix.js';
import { LevelError } from './error.js';
import { MAX_FACE_CORNERS, MAX_PARTS, MAX_STATEMENT_LETTERS, MAX_TRIANGLES, MAX_VERTICES } from './limits.js';
import type { ModelObject, Part, Triangles } from './part.js';
import { triangulate } from './polygon.js';
import type { Source } from './source.js';
import { decodeText } from './text.js';

/** Statements that give nothing to stand on: textures, normals, materials, points, lines, curves, tags and weights. */
const IGNORED = new Set(
  `vt vn vp vc s mg usemtl mtllib usemap maplib p l cstype deg bmat step curv curv2 parm trim hole scrv sp end con
  bevel c_interp d_interp lod shadow_obj trace_obj ctech stech t vw`.split(/\s+/),
);
/** What an exporter's own statement may start with. A `v` or an `f` that has lost its space is none. */
const KEYWORD = /^(?![vf]\d)[a-z_]\w*$/;
/** Statements that end in a name, which may hold a `#`, or end in a backslash. */
const NAMING = /^(?:o|g|usemtl|mtllib)\s/i;
const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
/** `v`, `v/vt`, `v//vn` or `v/vt/vn`. */
const CORNER = /^[-+]?\d+(?:\/[-+]?\d*){0,2}$/;

const [SPACE, MINUS, NINE] = [...' -9'].map((letter) => letter.charCodeAt(0));

/** Between those two lie the slash and the other digits. */
function isInCorner(code: number): boolean {
  return code >= MINUS && code <= NINE;
}

/** Faces in a row that have the same names. */
interface Run {
  names: string[];
  triangleCount: number;
  /** For each face its count of corners, then their vertices. */
  faces: number[];
}

function cutIntoTriangles(vertices: readonly number[], { faces }: Run): Triangles {
  const indices: number[] = [];
  for (let at = 0; at < faces.length; at += faces[at] + 1) {
    const corners = faces.slice(at + 1, at + 1 + faces[at]);
    for (const corner of triangulate(vertices, corners)) indices.push(corners[corner]);
  }
  return { vertices, indices };
}

class ObjReader {
  readonly #source: Source;
  readonly #vertices: number[] = [];
  readonly #runs: Run[] = [];
  #run: Run | undefined;
  #object: string[] = [];
  #groups: string[] = [];
  #triangleCount = 0;
  /** A face may come before its vertices, so the highest is checked at the end. */
  #highest = { vertex: 0, line: 0 };
  /** Where the present statement starts. */
  #line = 0;
  /** The fault of a file that has no faces, and so is likely no OBJ at all. */
  #firstUnknown: LevelError | undefined;

  constructor(source: Source) {
    this.#source = source;
  }

  read(text: string): Part[] {
    const breaks = /\r{0,2}\n|\r|$/g;
    let statement = '';
    for (let start = 0, line = 1; start <= text.length; line++) {
      breaks.lastIndex = start;
      const { index: end, 0: lineBreak } = breaks.exec(text) as RegExpExecArray;
      if (statement === '') this.#line = line;
      this.#limit(statement.length + end - start, MAX_STATEMENT_LETTERS, 'letters in one statement');
      const whole = text.slice(start, end).trim();
      start = end + (lineBreak.length || 1);
      const isNaming = statement === '' && NAMING.test(whole);
      const content = isNaming || !whole.includes('#') ? whole : whole.slice(0, whole.indexOf('#'));
      if (!isNaming && content.endsWith('\\') && start <= text.length) {
        statement += `${content.slice(0, -1)} `;
      } else {
        this.#take((statement + content).trim());
        statement = '';
      }
    }
    return this.#finish();
  }

  #error(code: ErrorCode, reason: string, line = this.#line): LevelError {
    return new LevelError(code, reason, { file: this.#source.name, line });
  }

  #limit(count: number, limit: number, things: string): void {
    if (count > limit) throw this.#error('limit_exceeded', `There are more than ${limit} ${things}.`);
  }

  #take(statement: string): void {
    // Most of a file, and not worth splitting.
    if (statement === '' || statement.startsWith('vn ') || statement.startsWith('vt ')) return;
    const words = statement.split(/\s+/);
    const keyword = (words.shift() as string).toLowerCase();
    if (keyword === 'v') this.#takeVertex(words);
    else if (keyword === 'f' || keyword === 'fo') this.#takeFace(words);
    else if (keyword === 'o' || keyword === 'g') this.#takeName(keyword, words);
    else if (keyword === 'surf')
      throw this.#error('wrong_format', 'This is a NURBS surface; convert it to a mesh, and export again.');
    else if (!IGNORED.has(keyword)) this.#takeUnknown(keyword, statement);
  }

  #takeUnknown(keyword: string, statement: string): void {
    const refusal = (): LevelError =>
      this.#error('wrong_format', `${describe(statement)} is not a statement of an OBJ file.`);
    if (!KEYWORD.test(keyword)) throw refusal();
    this.#firstUnknown ??= refusal();
    this.#source.note('Unknown statements are passed over', describe(keyword));
  }

  #takeName(keyword: 'o' | 'g', words: string[]): void {
    const whole = words.length > 0 ? [words.join(' ')] : [];
    if (keyword === 'o') this.#object = whole;
    // By the standard a space parts two groups, and exporters write names with spaces all the same.
    this.#groups = keyword === 'o' ? [] : [...new Set([...whole, ...words])];
    this.#run = undefined;
  }

  /** A weight or a colour may follow the coordinates. */
  #takeVertex(words: string[]): void {
    for (const word of words) {
      if (NUMBER.test(word) && Number.isFinite(Number(word))) continue;
      const advice = word.includes(',') ? ' Decimals take a point, and only spaces part the numbers.' : '';
      throw this.#error('invalid_value', `A vertex has ${describe(word)}, which is not a finite number.${advice}`);
    }
    if (words.length < 3) throw this.#error('bad_shape', `A vertex needs 3 coordinates, and has ${words.length}.`);
    this.#limit(
      this.#vertices.push(Number(words[0]), Number(words[1]), Number(words[2])) / 3,
      MAX_VERTICES,
      'vertices',
    );
  }

  #takeFace(words: string[]): void {
    if (words.length < 3) throw this.#error('bad_shape', `A face needs 3 corners, and has ${words.length}.`);
    this.#limit(words.length, MAX_FACE_CORNERS, 'corners in one face');
    this.#triangleCount += words.length - 2;
    this.#limit(this.#triangleCount, MAX_TRIANGLES, 'triangles');
    if (!this.#run) {
      this.#run = { names: [...this.#object, ...this.#groups], triangleCount: 0, faces: [] };
      this.#limit(this.#runs.push(this.#run), MAX_PARTS, 'objects and groups');
    }
    this.#run.triangleCount += words.length - 2;
    this.#run.faces.push(words.length);
    for (const word of words) this.#run.faces.push(this.#findVertex(word));
  }

  #findVertex(word: string): number {
    if (!CORNER.test(word))
      throw this.#error('invalid_value', `A face has ${describe(word)}, where a corner is like 7 or 7/2/5.`);
    const given = Number.parseInt(word, 10);
    const count = this.#vertices.length / 3;
    if (given === 0) throw this.#error('bad_index', 'A face has vertex 0, but OBJ counts from 1.');
    if (given < -count) throw this.#error('bad_index', `A face has vertex ${given}, but only ${count} come before it.`);
    if (given > this.#highest.vertex) this.#highest = { vertex: given, line: this.#line };
    return given < 0 ? count + given : given - 1;
  }

  #finish(): Part[] {
    const vertices = this.#vertices;
    const { vertex, line } = this.#highest;
    if (vertex > vertices.length / 3)
      throw this.#error('bad_index', `A face has vertex ${vertex}, but the file has ${vertices.length / 3}.`, line);
    if (this.#firstUnknown && this.#runs.length === 0) throw this.#firstUnknown;
    const objects = new Map(this.#runs.map(({ names: [name] }) => [name, { name, label: describe(name) }]));
    return this.#runs.map((run) => ({
      names: run.names,
      object: objects.get(run.names[0]) as ModelObject,
      triangleCount: run.triangleCount,
      matrix: IDENTITY,
      read: async () => cutIntoTriangles(vertices, run),
    }));
  }
}

/** Counts plainly written faces only, so never too many. It is many times faster than reading them. */
function hasTooManyTriangles(text: string): boolean {
  // A triangle takes at least a digit and a space.
  if (text.length < 2 * MAX_TRIANGLES) return false;
  let count = 0;
  for (let at = text.indexOf('\nf '); at >= 0 && count <= MAX_TRIANGLES; at = text.indexOf('\nf ', at)) {
    let corners = 0;
    for (at += 2; text.charCodeAt(at) === SPACE || isInCorner(text.charCodeAt(at)); at++)
      if (text.charCodeAt(at - 1) === SPACE && text.charCodeAt(at) !== SPACE) corners++;
    count += Math.max(corners - 2, 0);
  }
  return count > MAX_TRIANGLES;
}

export function readObj(source: Source): Part[] {
  const { text } = decodeText(source.bytes);
  if (hasTooManyTriangles(text))
    throw source.blame('limit_exceeded', `There are more than ${MAX_TRIANGLES} triangles.`);
  return new ObjReader(source).read(text);
}
