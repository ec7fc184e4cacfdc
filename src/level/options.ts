import { SurefootError } from '../error.js';
import { checkChoice, checkOptions, type Options, orDefault } from '../host/encoding/options.js';
import { checkCallback, checkNumber, wrongType } from '../host/encoding/values.js';
import { Notes } from './notes.js';
import { folderOf, isAbsolute } from './paths.js';
import { openSource, type Source } from './source.js';
import type { MeshOptions, ReadFile } from './types.js';

export const FILE_OPTION_NAMES: readonly string[] = ['name', 'read_file', 'root'];
export const MESH_OPTION_NAMES: readonly string[] = ['up', 'scale', 'include', 'exclude'];

function checkRoot(root: unknown, name: string): string {
  if (root === undefined) return folderOf(name);
  if (typeof root !== 'string') throw wrongType('root', 'a string', root);
  if (isAbsolute(root) === isAbsolute(name)) return root;
  throw new SurefootError('conflicting_options', 'root and name must both be absolute paths, or both relative.');
}

export function checkSource(contents: unknown, options: Options, fallbackName: string): Source {
  const { name = fallbackName, read_file: readFile } = options;
  if (typeof name !== 'string') throw wrongType('name', 'a string', name);
  checkCallback(readFile, 'read_file');
  const root = checkRoot(options.root, name);
  const source = openSource(contents, name, { readFile: readFile as ReadFile | undefined, root, notes: new Notes() });
  if (typeof contents === 'string' && /^[^\n\r{]{1,260}\.(?:jsonc?|obj|gltf|glb)$/i.test(contents))
    throw wrongType('The first argument', "a file's contents", contents);
  return source;
}

export function checkUp(value: unknown, name: string, fallback: 'y' | 'z'): 'y' | 'z' {
  return checkChoice<'y' | 'z'>(orDefault(value, fallback), name, { y: 'y', z: 'z' });
}

function checkNames(value: unknown, name: string): string[] | undefined {
  if (value === undefined || (Array.isArray(value) && value.every((item) => typeof item === 'string'))) return value;
  throw wrongType(name, 'an array of names', value);
}

function checkScale(value: unknown): MeshOptions['scale'] {
  if (!Array.isArray(value)) return checkNumber(value, 'scale');
  if (value.length !== 3) throw wrongType('scale', 'one number or three', value);
  return [checkNumber(value[0], 'scale[0]'), checkNumber(value[1], 'scale[1]'), checkNumber(value[2], 'scale[2]')];
}

export function checkMeshOptions(value: unknown, name: string, others: readonly string[] = []): MeshOptions {
  const { up, scale, include, exclude } = checkOptions(value, name, [...MESH_OPTION_NAMES, ...others]);
  return {
    up: checkUp(up, 'up', 'y'),
    scale: checkScale(orDefault(scale, 1)),
    include: checkNames(include, 'include'),
    exclude: checkNames(exclude, 'exclude'),
  };
}
