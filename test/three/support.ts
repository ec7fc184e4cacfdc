import type { Vector } from 'surefoot';
import { expect } from 'vitest';

export function expectNear(actual: Vector, [x, y, z]: readonly number[], digits = 4): void {
  expect([actual.x, actual.y, actual.z]).toEqual([x, y, z].map((part) => expect.closeTo(part, digits)));
}
