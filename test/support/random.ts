import { about, type Quaternion } from './poses.js';
import type { Vec } from './vectors.js';

/** A seeded generator: a counter passed through an integer hash. */
export class Random {
  private counter: number;

  /** Several numbers make one seed, so a stream can be keyed by, say, run, tick and id. */
  constructor(...seeds: number[]) {
    this.counter = seeds.reduce((mixed, seed) => scramble(mixed + scramble(seed)), 1);
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    this.counter = (this.counter + 0x9e3779b9) >>> 0;
    return scramble(this.counter) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** A whole number from 0 to `count - 1`. */
  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }

  /** A point of the cube that reaches `reach` from the origin along each axis. */
  vector(reach: number): Vec {
    return [this.between(-reach, reach), this.between(-reach, reach), this.between(-reach, reach)];
  }

  rotation(maxAngle = Math.PI): Quaternion {
    return about(this.vector(1), this.between(-maxAngle, maxAngle));
  }
}

function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
