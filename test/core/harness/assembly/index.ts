// The core's inner functions, exported for tests. Records are passed by address.

export { digest } from '../../../../assembly/base/digest';
export { divide, dot, dotWide, ratio, roundProduct, scale, shiftDown } from '../../../../assembly/math/fixed';
export { inverseRoot, squareRoot } from '../../../../assembly/math/roots';
export { arcTangent, cosine, sine, toTurn } from '../../../../assembly/math/trigonometry';
export { multiplyHigh } from '../../../../assembly/math/wide';
export * from './contacts';
export * from './geometry';
export * from './methods';
export * from './planes';

export function reserve(bytes: usize): usize {
  return heap.alloc(bytes);
}
