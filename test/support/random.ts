import { Random as Seeded } from '../../src/testing/random.js';
import { about, type Quaternion } from './poses.js';
import type { Vec } from './vectors.js';

export class Random extends Seeded {
  /** A whole number from 0 to `count - 1`. */
  below(count: number): number {
    return Math.floor(this.next() * count);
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
