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

  chance(probability: number): boolean {
    return this.next() < probability;
  }
}

function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
