import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'jsonc-parser';

/** Dropped files have no folders. */
export function baseName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}

/** Blender escapes a space in a file's name. Other exporters write it as it is, and a `%` too. */
function unescapeUri(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

function listOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(Object) : [];
}

/** Of bodies, or of a compound's children. */
function meshFiles(parts: unknown): unknown[] {
  return listOf(parts).flatMap(({ shape }) => [Object(shape).file, ...meshFiles(Object(shape).children)]);
}

/** The meshes that a JSON level names, or the buffers that a glTF does. The loader tells only of the first that it lacks. */
export function namedFiles(bytes: Uint8Array): string[] {
  const { bodies, buffers } = Object(parse(legacyHookDecode(bytes, 'utf-8')));
  const uris = listOf(buffers).flatMap(({ uri }) =>
    typeof uri === 'string' && !/^data:/i.test(uri) ? unescapeUri(uri) : [],
  );
  return [...meshFiles(bodies).filter((file) => typeof file === 'string'), ...uris];
}
