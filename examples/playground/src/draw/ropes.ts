import type { Body, RenderPose, World } from 'surefoot';
import { BufferGeometry, LineBasicMaterial, LineSegments, Vector3 } from 'three';

/** A line for each rope of a world. */
export class Ropes extends LineSegments<BufferGeometry, LineBasicMaterial> {
  constructor() {
    super(new BufferGeometry(), new LineBasicMaterial({ color: 0x1b2742 }));
    this.frustumCulled = false;
  }

  /** `poseOf` says where a body is drawn. */
  update(world: World, poseOf: (body: Body) => RenderPose): void {
    const ropes = world.get_joints().filter(({ type }) => type === 'rope');
    const ends = ropes.flatMap((rope) => {
      const { anchor, to_anchor } = rope.get_anchors();
      return [anchor, to_anchor].map((point, end) => {
        const body = world.get_body((end === 0 ? rope.body : rope.to) ?? 0);
        if (!body) return new Vector3().copy(point);
        const { position, rotation } = poseOf(body);
        return body.get_local_point(point, new Vector3()).applyQuaternion(rotation).add(position);
      });
    });
    // A buffer cannot change its size.
    if (this.geometry.getAttribute('position')?.count !== ends.length) {
      this.geometry.dispose();
      this.geometry = new BufferGeometry();
    }
    this.geometry.setFromPoints(ends);
    this.visible = ends.length > 0;
  }

  release(): void {
    for (const each of [this.geometry, this.material]) each.dispose();
  }
}
