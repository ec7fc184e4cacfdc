import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

export interface Pose {
  position: Vector3;
  rotation: Quaternion;
}

export function newPose(): Pose {
  return { position: new Vector3(), rotation: new Quaternion() };
}

const inverse = /* @__PURE__ */ new Matrix4();
const parentPose = /* @__PURE__ */ newPose();
const parentScale = /* @__PURE__ */ new Vector3();

/** Gives an object a pose in the world, whatever its parents do. Its scale stays. */
export function place(object: Object3D, { position, rotation }: Pose): void {
  object.position.copy(position);
  object.quaternion.copy(rotation);
  const { parent } = object;
  if (parent) {
    parent.updateWorldMatrix(true, false);
    parent.matrixWorld.decompose(parentPose.position, parentPose.rotation, parentScale);
    object.position.applyMatrix4(inverse.copy(parent.matrixWorld).invert());
    object.quaternion.premultiply(parentPose.rotation.invert());
  }
  if (!object.matrixAutoUpdate) object.updateMatrix();
}
