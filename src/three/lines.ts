import { BufferAttribute, BufferGeometry, Color, LineBasicMaterial, LineSegments, type Vector3 } from 'three';

const FIRST_CAPACITY = 64;
/** After the scene, since they ignore its depth. */
const RENDER_ORDER = 1000;

/** Coloured segments that are drawn anew on every frame, over everything else. */
export class Lines {
  readonly object: LineSegments<BufferGeometry, LineBasicMaterial>;
  private readonly color = new Color();
  private count = 0;

  constructor(name: string) {
    const material = new LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true });
    this.object = new LineSegments(new BufferGeometry(), material);
    Object.assign(this.object, { name, frustumCulled: false, renderOrder: RENDER_ORDER });
    this.makeRoom(FIRST_CAPACITY);
  }

  clear(): void {
    this.count = 0;
    const { geometry } = this.object;
    geometry.setDrawRange(0, 0);
    for (const attribute of Object.values(geometry.attributes)) attribute.needsUpdate = true;
  }

  /** From `start` to `start + scale × direction`. */
  add(start: Vector3, direction: Vector3, scale: number, color: number): void {
    if (this.count === this.object.geometry.attributes.position.count) this.makeRoom(2 * this.count);
    const { geometry } = this.object;
    const { r, g, b } = this.color.set(color);
    for (const share of [0, scale]) {
      const [x, y, z] = [start.x + share * direction.x, start.y + share * direction.y, start.z + share * direction.z];
      geometry.attributes.position.setXYZ(this.count, x, y, z);
      geometry.attributes.color.setXYZ(this.count++, r, g, b);
    }
    geometry.setDrawRange(0, this.count);
  }

  dispose(): void {
    this.object.geometry.dispose();
    this.object.material.dispose();
  }

  /** A buffer on the GPU cannot grow, so the geometry is replaced. */
  private makeRoom(vertices: number): void {
    const old = this.object.geometry;
    const geometry = new BufferGeometry();
    geometry.setDrawRange(0, this.count);
    for (const name of ['position', 'color']) {
      const values = new Float32Array(3 * vertices);
      values.set(old.getAttribute(name)?.array ?? []);
      geometry.setAttribute(name, new BufferAttribute(values, 3));
    }
    old.dispose();
    this.object.geometry = geometry;
  }
}
