import { List } from '../base/storage';
import { Leaf } from '../collision/bounds';
import { Body } from './body';

export const MAX_KEPT_BODIES: i32 = 7;

/** What a search of some trees found in a box. It holds until they change, and is no state. The bodies follow these fields. */
@unmanaged
export class KeptSearch extends Leaf {
  /** Of the trees. */
  version: u64;
  /** Negative if there were too many. */
  count: i32;

  @inline private placeOf(index: i32): usize {
    return changetype<usize>(this) + offsetof<KeptSearch>() + <usize>index * sizeof<usize>();
  }

  /** Takes the bodies from `first` on out of a list. */
  keep(found: List<Body>, first: i32, isWhole: bool): void {
    this.count = isWhole ? found.count - first : -1;
    for (let index = 0; index < this.count; index++) store<Body>(this.placeOf(index), found.at(first + index));
    found.count = first;
  }

  /** Appends those that overlap a box within its own. */
  search(box: Leaf, found: List<Body>): void {
    for (let index = 0; index < this.count; index++) {
      const body = load<Body>(this.placeOf(index));
      if (body.leaf.overlaps(box)) found.push(body);
    }
  }
}

export const KEPT_SEARCH_BYTES: usize = offsetof<KeptSearch>() + <usize>MAX_KEPT_BODIES * sizeof<usize>();
