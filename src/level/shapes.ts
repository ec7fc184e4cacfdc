import { rotation_about } from '../api/trigonometry.js';
import { MAX_HULL_POINTS } from '../generated/layout.js';
import type { CompoundChild, RotationLike, Shape } from '../types.js';
import type { Blame } from './blame.js';
import { findFormat } from './format.js';
import type { JsonFile, Path } from './json.js';
import { MAX_PLACED_TRIANGLES } from './limits.js';
import { assembleMesh, distinctPoints, type MeshFile } from './mesh.js';
import { MESH_OPTION_NAMES } from './options.js';
import { resolvePath } from './paths.js';
import { readModel } from './read-model.js';
import { placingRefusals } from './refusals.js';
import type { RotationEntry, ShapeEntry } from './schema.js';
import { readNamed } from './source.js';
import type { MeshOptions, MeshShape } from './types.js';

type Loadable = Extract<ShapeEntry, { type: 'mesh' | 'hull' }>;

const INLINE_FIELDS = { mesh: ['vertices', 'indices'], hull: ['points'] };

/** What has a `rotation`, at `path`, with any axis and angle made a quaternion. */
export function withQuaternion<Posed extends { rotation?: RotationEntry }>(
  file: JsonFile,
  posed: Posed,
  path: Path,
): Omit<Posed, 'rotation'> & { rotation?: RotationLike } {
  const { rotation, ...rest } = posed;
  if (!rotation) return rest;
  if (!('axis' in rotation)) return { ...rest, rotation };
  const { axis, angle } = rotation;
  return { ...rest, rotation: placingRefusals(file, [...path, 'rotation'], () => rotation_about(axis, angle)) };
}

function toHull(mesh: MeshShape, blame: Blame): Shape {
  const points = distinctPoints(mesh, MAX_HULL_POINTS + 1);
  if (points.length <= MAX_HULL_POINTS) return { type: 'hull', points };
  throw blame('limit_exceeded', `A hull takes at most ${MAX_HULL_POINTS} points; use the type 'mesh'.`);
}

/** Makes the shapes of one level into those of `add_body`. Each file is read once. */
export class ShapeReader {
  readonly #file: JsonFile;
  readonly #worldUp: 'y' | 'z';
  readonly #models = new Map<string, MeshFile>();
  readonly #meshes = new Map<string, MeshShape>();
  #placedTriangles = 0;

  constructor(file: JsonFile, worldUp: 'y' | 'z') {
    this.#file = file;
    this.#worldUp = worldUp;
  }

  async read(shape: ShapeEntry, path: Path): Promise<Shape> {
    if (shape.type === 'mesh' || shape.type === 'hull') return this.#readLoadable(shape, path);
    if (shape.type !== 'compound') return shape as Shape;
    const children: CompoundChild[] = [];
    for (const [at, child] of shape.children.entries()) {
      const childPath = [...path, 'children', at];
      const inner = await this.read(child.shape, [...childPath, 'shape']);
      children.push({ ...withQuaternion(this.#file, child, childPath), shape: inner });
    }
    return { type: 'compound', children };
  }

  async #readLoadable(shape: Loadable, path: Path): Promise<Shape> {
    const { type, file, ...options } = shape;
    const blameField = (field: string): Blame => this.#file.blame(...path, field);
    const inline = INLINE_FIELDS[type];
    if (file === undefined && !inline.every((field) => field in shape)) {
      const reason = `A ${type} needs the field 'file', or else '${inline.join("' and '")}'.`;
      throw this.#file.blame(...path)('missing_option', reason);
    }
    const stray = (file === undefined ? MESH_OPTION_NAMES : inline).find((field) => field in shape);
    if (stray)
      throw blameField(stray)('conflicting_options', `It ${file ? 'cannot go' : 'only goes'} with the field 'file'.`);
    if (file === undefined) return shape as Shape;

    const blame = blameField('file');
    const name = resolvePath(this.#file.source, file, blame);
    const key = JSON.stringify([name, options]);
    const mesh =
      this.#meshes.get(key) ??
      (await assembleMesh(await this.#readModel(name, blame), options as MeshOptions, this.#worldUp, blameField));
    this.#meshes.set(key, mesh);
    this.#placedTriangles += mesh.indices.length / 3;
    if (this.#placedTriangles > MAX_PLACED_TRIANGLES)
      throw blame('limit_exceeded', `The level takes more than ${MAX_PLACED_TRIANGLES} triangles from files.`);
    return type === 'mesh' ? mesh : toHull(mesh, blame);
  }

  async #readModel(name: string, blame: Blame): Promise<MeshFile> {
    const known = this.#models.get(name);
    if (known) return known;
    // A level from a stranger must not get the lines of just any file quoted in a message.
    if (!/\.(?:obj|gltf|glb)$/i.test(name))
      throw blame('wrong_format', `'${name}' must end in .obj, .gltf or .glb; export the model as one of those.`);
    const source = await readNamed(this.#file.source, name, blame);
    const model = await readModel(source, findFormat(source));
    this.#models.set(name, model);
    return model;
  }
}
