import { List } from '../math/storage';
import { Body } from './body';

/** In order of id. */
export const bodies = List.create<Body>();
/** Those that are not static, in order of id. Valid after `listBodies`. */
export const movers = List.create<Body>();

/** One of 64 bits. A set of bodies is the union of their bits, and may hold others by chance. */
export function bitOf(body: Body): u64 {
  return (<u64>1) << (<u64>body.id & 63);
}
