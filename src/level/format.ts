import type { Source } from './source.js';
import { decodeText } from './text.js';

/** `json` is a level or a glTF: only its fields tell. */
export type Format = 'json' | 'gltf' | 'glb' | 'obj';

/** Enough to see how a text starts. */
const HEAD_BYTES = 4096;
const EXPORT_ADVICE = 'export the model as glTF (.glb or .gltf) or as OBJ';
const OTHER_MODELS = ['3ds', 'abc', 'blend', 'dae', 'fbx', 'ma', 'max', 'mb', 'ply', 'stl', 'usd', 'usdc', 'usdz'];

/** What people find in the place of a file, by how it starts. */
const IMPOSTORS: readonly [RegExp, string][] = [
  [/^version https:\/\/git-lfs/, 'The file is a Git LFS pointer; `git lfs pull` fetches the real one.'],
  [/^</, 'The file is HTML or XML. A web server may have sent a page in the place of a file that it lacks.'],
  [/^\{\\rtf/, 'The file is rich text; save it as plain text.'],
  [/^newmtl /m, 'The file holds the materials of an OBJ; give the .obj beside it.'],
];

/** By the contents where they leave no doubt, so a file need have no name, nor the right one. */
export function findFormat(source: Source): Format {
  const { name, bytes, blame } = source;
  const magic = String.fromCharCode(...bytes.subarray(0, 4));
  if (magic === 'glTF') return 'glb';
  const extension = /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? '';
  if (OTHER_MODELS.includes(extension))
    throw blame('wrong_format', `Surefoot does not read .${extension} files; ${EXPORT_ADVICE}.`);
  if (magic === 'PK\x03\x04' || magic.startsWith('\x1f\x8b'))
    throw blame('wrong_format', 'The file is a compressed archive; unpack it first.');

  const head = decodeText(bytes.subarray(0, HEAD_BYTES)).text.trimStart();
  if (head === '' && bytes.length <= HEAD_BYTES) throw blame('wrong_format', 'The file is empty.');
  for (const [start, reason] of IMPOSTORS) if (start.test(head)) throw blame('wrong_format', reason);
  if (head.includes('\0') && extension !== 'glb')
    throw blame(
      'wrong_format',
      `The file is not text, as it holds a NUL byte; if it is in UTF-32, save it as UTF-8, or else ${EXPORT_ADVICE}.`,
    );
  if (extension === 'glb' && !head.startsWith('{'))
    throw blame('wrong_format', `The file does not start as a GLB does; ${EXPORT_ADVICE}.`);
  if (extension === 'gltf') return 'gltf';
  return /^[{[/]/.test(head) || extension.startsWith('json') ? 'json' : 'obj';
}
