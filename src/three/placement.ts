import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

interface Pose {
  position: Vector3;
  rotation: Quaternion;
}

export function newPose(): Pose {
  return { position: new Vector3(), rotation: new Quaternion() };
}

/** Objects that have given a collider. Its rotation is that of their decomposed world matrix. */
export const decomposedObjects: WeakSet<Object3D> = /* @__PURE__ */ new WeakSet();

const inverse = /* @__PURE__ */ new Matrix4();
const local = /* @__PURE__ */ newPose();
const parentPose = /* @__PURE__ */ newPose();
const parentScale = /* @__PURE__ */ new Vector3();
const offset = /* @__PURE__ */ new Vector3();
const halfTurn = /* @__PURE__ */ new Quaternion();

/** `decompose` mirrors only along X, and puts a negative Y or Z scale into the rotation as a half turn. This takes it out. */
export function undoHalfTurn(rotation: Quaternion, { y, z }: Vector3): void {
  if (y < 0 || z < 0) rotation.multiply(halfTurn.set(Number(y < 0 && z < 0), Number(y >= 0), Number(z >= 0), 0));
}

/** A matrix that was set by hand has a scale that `scale` does not know, and a new pose would lose it. */
export function adoptScale(object: Object3D): void {
  const { x, y, z } = object.scale;
  if (!object.matrixAutoUpdate && x === 1 && y === 1 && z === 1)
    object.matrix.decompose(local.position, local.rotation, object.scale);
}

/** Gives an object's own origin and axes a pose in its parent. Its scale and its pivot stay. */
export function placeInParent(object: Object3D, { position, rotation }: Pose): void {
  object.position.copy(position);
  object.quaternion.copy(rotation);
  const { pivot } = object;
  // three.js turns and scales about the pivot, which moves the origin away from `position`.
  if (pivot) object.position.add(offset.copy(pivot).multiply(object.scale).applyQuaternion(rotation).sub(pivot));
  if (!object.matrixAutoUpdate) object.updateMatrix();
}

/** Gives an object a pose in the world, whatever its parents do. */
export function place(object: Object3D, { position, rotation }: Pose): void {
  local.position.copy(position);
  local.rotation.copy(rotation);
  const { parent } = object;
  if (parent) {
    parent.updateWorldMatrix(true, false);
    parent.matrixWorld.decompose(parentPose.position, parentPose.rotation, parentScale);
    local.position.applyMatrix4(inverse.copy(parent.matrixWorld).invert());
    const { x, y, z, w } = local.rotation.premultiply(parentPose.rotation.invert());
    // In a mirror along X, turns about Y and Z go the other way.
    if (parentScale.x < 0) local.rotation.set(x, -y, -z, w);
  }
  placeInParent(object, local);
}
