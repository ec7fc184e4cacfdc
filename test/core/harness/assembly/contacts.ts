import { Manifolds } from '../../../../assembly/collision/manifold';
import { findManifolds } from '../../../../assembly/collision/narrow-phase';
import { Shape } from '../../../../assembly/collision/shape';
import { Pose } from '../../../../assembly/math/pose';
import { StoredPose } from '../../../../assembly/math/stored-pose';

export { massOf, measureMass } from '../../../../assembly/collision/mass';
export { propShapeFault } from '../../../../assembly/collision/pieces';

const manifolds = Manifolds.reserve();
const pose = Pose.reserve();

export function manifoldsOf(first: Shape, second: Shape, given: StoredPose, margin: i64): Manifolds {
  pose.setRotation(given.rotation);
  pose.origin.copy(given.position);
  findManifolds(manifolds, first, second, pose, margin);
  return manifolds;
}
