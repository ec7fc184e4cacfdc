import { copyRecord, element } from '../base/storage';
import { Leaf } from './bounds';

const spare = Leaf.scratch();

/** Reorders leaves so that the first `wanted` lie on one side of the rest, across their longest spread. */
export function splitLeaves(leaves: usize, count: i32, wanted: i32): void {
  if (wanted >= count) return;
  let axis: usize = 0;
  let low: i64 = 0;
  let high: i64 = 0;
  for (let candidate: usize = 0; candidate < 3; candidate++) {
    let least = i32.MAX_VALUE;
    let most = i32.MIN_VALUE;
    for (let index = 0; index < count; index++) {
      const middle = element<Leaf>(leaves, index).middle(candidate);
      least = min(least, middle);
      most = max(most, middle);
    }
    if (<i64>most - <i64>least > high - low) {
      axis = candidate;
      low = least;
      high = most;
    }
  }
  // Halving the range of values, not picking pivots, ends within 32 passes whatever the input.
  let first = 0;
  let end = count;
  while (low < high && first < wanted && wanted < end) {
    const threshold = (low + high) >> 1;
    const boundary = partition(leaves, first, end, axis, <i32>threshold);
    if (boundary <= wanted) {
      first = boundary;
      low = threshold + 1;
    } else {
      end = boundary;
      high = threshold;
    }
  }
}

/** Puts the leaves at or below the threshold first, and returns where the others start. */
function partition(leaves: usize, first: i32, end: i32, axis: usize, threshold: i32): i32 {
  let front = first;
  let back = end;
  while (true) {
    while (front < back && element<Leaf>(leaves, front).middle(axis) <= threshold) front++;
    while (front < back && element<Leaf>(leaves, back - 1).middle(axis) > threshold) back--;
    if (front >= back) return front;
    copyRecord(spare, element<Leaf>(leaves, front));
    copyRecord(element<Leaf>(leaves, front), element<Leaf>(leaves, back - 1));
    copyRecord(element<Leaf>(leaves, back - 1), spare);
  }
}
