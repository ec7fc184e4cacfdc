import { PlaneSet } from '../../../../assembly/character/collide/plane-solver';
import { Vector } from '../../../../assembly/math/vector';

const planes = PlaneSet.reserve();

export function clearPlanes(): void {
  planes.count = 0;
}

export function addPlane(normal: Vector, need: i64): void {
  planes.add(normal, need, null);
}

export function solvePlanes(shift: Vector): bool {
  return planes.solve(shift);
}

export function isBinding(index: i32): bool {
  return planes.isBinding(index);
}
