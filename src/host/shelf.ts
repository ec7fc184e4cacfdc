/** What keeping a geometry costs besides its source. */
export const OVERHEAD_BYTES = 512;

/** A hull, mesh, heightfield or compound. */
export interface Geometry {
  readonly key: number;
  /** Copied out of the core when it is swept. */
  source: Uint8Array | undefined;
  isNamed: boolean;
  /** The game has built its world with it, so another world's snapshot may name it at any time. */
  isPreloaded: boolean;
  /** How many steps the world had taken when a body was last added with it. */
  addedAt: number | undefined;
}

export function newGeometry(key: number, source?: Uint8Array): Geometry {
  return { key, source, isNamed: false, isPreloaded: false, addedAt: undefined };
}

export function weightOf({ source }: Geometry): number {
  return (source?.length ?? 0) + OVERHEAD_BYTES;
}

/** The geometry that was swept last. */
export class Shelf {
  /** Oldest first. */
  readonly items = new Map<number, Geometry>();
  private readonly mostBytes: number;
  private bytes = 0;

  constructor(mostBytes: number) {
    this.mostBytes = mostBytes;
  }

  /** The newest stays, however large it is. */
  put(geometry: Geometry): void {
    this.items.set(geometry.key, geometry);
    this.bytes += weightOf(geometry);
    for (const oldest of this.items.keys()) {
      if (this.bytes <= this.mostBytes || oldest === geometry.key) break;
      this.take(oldest);
    }
  }

  take(key: number): Geometry | undefined {
    const geometry = this.items.get(key);
    if (geometry) this.bytes -= weightOf(geometry);
    this.items.delete(key);
    return geometry;
  }

  clear(): void {
    this.items.clear();
    this.bytes = 0;
  }
}
