import { describe, expect, test } from 'vitest';
import { Random } from '../../support/random.js';
import { logUniform } from '../harness/draw.js';
import { core, placeCells } from '../harness/module.js';

const MAX_CELL = 0x7fff_fffe;
const SEARCHES = 12;

/** Three low cells, then three high. */
type Box = number[];

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
/** Items are aligned addresses, and never zero. */
const itemOf = (index: number) => 8 * (index + 1);
const overlaps = (a: Box, b: Box) => [0, 1, 2].every((axis) => a[axis] <= b[axis + 3] && b[axis] <= a[axis + 3]);

function boxAround(middle: readonly number[], half: () => number): Box {
  const cell = (value: number) => Math.max(-MAX_CELL, Math.min(MAX_CELL, Math.round(value)));
  return [...middle.map((part) => cell(part - half())), ...middle.map((part) => cell(part + half()))];
}

const LAYOUTS: Record<string, (random: Random) => Box> = {
  'scattered boxes': (random) => boxAround(random.vector(1000), () => logUniform(random, 1, 500)),
  'boxes that touch and repeat': (random) => boxAround(random.vector(3), () => random.below(2)),
  'one box many times': () => [0, 0, 0, 1, 1, 1],
  'boxes of every size along a line': (random) => boxAround([logUniform(random, 1, MAX_CELL), 0, 0], () => 1),
  'boxes out to the last cell': (random) => boxAround(random.vector(2 ** 32), () => logUniform(random, 1, 2 ** 32)),
};

/** Returns the spare bytes. */
function build(boxes: Box[]): number {
  return core.buildTree(placeCells(boxes.flatMap((box, index) => [...box, itemOf(index), 0])), boxes.length);
}

function checkSearch(boxes: Box[], region: Box): void {
  const wanted = range(boxes.length)
    .filter((index) => overlaps(boxes[index], region))
    .map(itemOf);
  const found = range(core.searchTree(placeCells(region), wanted.length)).map((index) => core.foundAt(index));
  expect(found.sort((a, b) => a - b).join()).toBe(wanted.join());
  if (wanted.length > 0) expect(core.searchTree(placeCells(region), wanted.length - 1)).toBe(-1);
}

describe('the tree', () => {
  test.each(Object.entries(LAYOUTS))('finds what brute force finds among %s', (_, anyBox) => {
    for (const count of [...range(70), 255, 256, 257, 1023, 1025, 4097]) {
      const random = new Random(count);
      const boxes = range(count).map(() => anyBox(random));
      build(boxes);
      checkSearch(
        boxes,
        boxAround([0, 0, 0], () => MAX_CELL),
      );
      for (const _ of range(SEARCHES)) checkSearch(boxes, anyBox(random));
    }
  });

  test('makeRoom is enough for every count', () => {
    // The number of nodes follows from the count alone, and jumps just past a multiple of a power of four.
    const edges = [4 ** 6, 4 ** 7, 4 ** 8].flatMap((power) => [power, power + 1, power + 2, 2 * power + 2]);
    const ragged = [5, 6, 7, 8].map((levels) => (4 ** (levels + 1) - 1) / 3 + 1);
    for (const count of [...range(1400), ...edges, ...ragged]) {
      const leaves = placeCells(new Array(8 * count).fill(8));
      expect(core.buildTree(leaves, count), `${count} leaves`).toBeGreaterThanOrEqual(0);
    }
  });
});
