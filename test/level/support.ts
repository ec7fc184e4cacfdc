import { readFileSync } from 'node:fs';
import { type Level, LevelError, load_level, type MeshShape } from 'surefoot/level';
import { expect } from 'vitest';

export const BOX = { type: 'box', half_extents: [5, 5, 0.5] } as const;
/** A square of 4 m at height 0, with Y up. */
export const SQUARE = 'v -2 0 2\nv 2 0 2\nv 2 0 -2\nv -2 0 -2\nf 1 2 3 4\n';

export function example(name: string): string {
  return readFileSync(new URL(`../../examples/levels/${name}`, import.meta.url), 'utf8');
}

export function load(fields: object, files: Record<string, string | Uint8Array> = {}): Promise<Level> {
  const text = JSON.stringify({ version: 1, ...fields }, undefined, 2);
  return load_level(text, { name: 'level.json', read_file: (path) => files[path] });
}

export async function refusal(loading: Promise<unknown>): Promise<LevelError> {
  const error = await loading.then(
    () => expect.fail('it was loaded'),
    (error) => error,
  );
  if (!(error instanceof LevelError)) throw error;
  return error;
}

/** Each triangle as its three corners. */
export function cornersOf({ vertices, indices }: MeshShape): number[][][] {
  const corner = (at: number): number[] => [...vertices.subarray(3 * indices[at], 3 * indices[at] + 3)];
  return Array.from({ length: indices.length / 3 }, (_, at) => [0, 1, 2].map((step) => corner(3 * at + step)));
}

/** Along the normal, and as long as the triangle's area. */
export function areaVector([a, b, c]: number[][]): number[] {
  const [u, v] = [b, c].map((point) => point.map((part, axis) => part - a[axis]));
  return [0, 1, 2].map((axis) => (u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3]) / 2);
}

export function expectNear(actual: unknown[], expected: unknown[], digits = 9): void {
  expect(actual.flat(2)).toEqual(expected.flat(2).map((value) => expect.closeTo(value as number, digits)));
}
