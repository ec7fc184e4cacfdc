import type { Mesh, Triple } from './scene.js';

export type Corner = [x: number, y: number];

/** Collects faces, whose corners run anticlockwise as seen from the front. */
export class MeshBuilder {
  private readonly vertices: number[] = [];
  private readonly indices: number[] = [];
  /** Faces share their vertices, as a modelling tool's do, so that a controller can tell a seam from an edge. */
  private readonly known = new Map<string, number>();

  /** It must be convex. */
  addFace(corners: readonly Triple[]): void {
    const [first, ...others] = corners.map((corner) => this.indexOf(corner));
    for (let next = 1; next < others.length; next++) this.indices.push(first, others[next - 1], others[next]);
  }

  /** A solid that stands on the plane z = 0, with no underside. */
  addPrism(outline: readonly Corner[], heightAt: (x: number, y: number) => number): void {
    const top = outline.map(([x, y]): Triple => [x, y, heightAt(x, y)]);
    this.addFace(top);
    for (const [index, here] of top.entries()) {
      const next = top[(index + 1) % top.length];
      const raised = [next, here].filter(([, , z]) => z > 0);
      if (raised.length > 0) this.addFace([[here[0], here[1], 0], [next[0], next[1], 0], ...raised]);
    }
  }

  finish(): Mesh {
    return { vertices: new Float32Array(this.vertices), indices: new Uint32Array(this.indices) };
  }

  private indexOf(corner: Triple): number {
    const key = corner.join();
    let index = this.known.get(key);
    if (index === undefined) {
      index = this.vertices.push(...corner) / 3 - 1;
      this.known.set(key, index);
    }
    return index;
  }
}
