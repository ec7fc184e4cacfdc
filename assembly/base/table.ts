import { List } from './storage';

/** A record whose first field is its id. */
@unmanaged
export class Identified {
  id: u32;
}

/** Where a record with this id is, or belongs, in a list that is in order of id. */
export function placeOf<T extends Identified>(list: List<T>, id: u32): i32 {
  let low = 0;
  let high = list.count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list.at(middle).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function findById<T extends Identified>(list: List<T>, id: u32): T | null {
  // Ids are usually 1, 2, 3 and so on.
  if (id - 1 < <u32>list.count && list.at(id - 1).id === id) return list.at(id - 1);
  return id === 0 ? null : searchById(list, id);
}

function searchById<T extends Identified>(list: List<T>, id: u32): T | null {
  const place = placeOf(list, id);
  return place < list.count && list.at(place).id === id ? list.at(place) : null;
}
