import type { Object3D } from 'three';
import { describe, wrongType } from '../host/encoding/values.js';

/** By its mark, as three.js does, so that an object from a second copy of the library passes. */
export function checkObject3D(value: unknown, name: string): Object3D {
  if ((value as Object3D | undefined)?.isObject3D !== true) throw wrongType(name, 'a three.js Object3D', value);
  return value as Object3D;
}

export function nameOf(object: Object3D): string {
  return object.name ? `${object.type} ${describe(object.name)}` : `an unnamed ${object.type}`;
}
