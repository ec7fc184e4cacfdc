// A method cannot be a WebAssembly export, so each gets a function.
import { Matrix } from '../../../../assembly/math/matrix';
import { Quaternion } from '../../../../assembly/math/quaternion';
import { Vector } from '../../../../assembly/math/vector';
import { ExactCross } from '../../../../assembly/math/wide';

const exact = changetype<ExactCross>(memory.data(offsetof<ExactCross>(), 8));

export function setDirection(out: Vector, source: Vector): i64 {
  return out.setDirection(source);
}

export function setCross(out: Vector, unit: Vector, other: Vector): void {
  out.setCross(unit, other);
}

export function limitLength(vector: Vector, limit: i64): void {
  vector.limitLength(limit);
}

export function setProduct(out: Quaternion, a: Quaternion, b: Quaternion): void {
  out.setProduct(a, b);
}

export function normalize(rotation: Quaternion): void {
  rotation.normalize();
}

export function toAxis(axis: Vector, rotation: Quaternion): i64 {
  return rotation.toAxis(axis);
}

export function setRotation(out: Matrix, rotation: Quaternion): void {
  out.setRotation(rotation);
}

export function rotate(out: Vector, matrix: Matrix, vector: Vector): void {
  matrix.rotate(out, vector);
}

export function unrotate(out: Vector, matrix: Matrix, vector: Vector): void {
  matrix.unrotate(out, vector);
}

export function exactCross(a: Vector, b: Vector): ExactCross {
  exact.set(a, b);
  return exact;
}

export function exactSide(cross: ExactCross, vector: Vector): i32 {
  return cross.side(vector);
}

export function exactDirection(out: Vector, cross: ExactCross): bool {
  return cross.toDirection(out);
}
