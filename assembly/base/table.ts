import { allocate, List } from './storage';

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

/** A node of a `Table` has a branch for each value of this many bits of an id. */
const DIGIT_BITS: u32 = 4;
const LAST_DIGIT: u32 = (1 << DIGIT_BITS) - 1;
const NODE_BYTES: usize = <usize>(LAST_DIGIT + 1) * sizeof<usize>();

function branchOf(node: usize, id: u32, shift: u32): usize {
  return node + <usize>((id >> shift) & LAST_DIGIT) * sizeof<usize>();
}

/** Empties the branch for an id, and frees the nodes that are left with none. Returns the node, or zero if it is freed. */
function cut(node: usize, id: u32, shift: u32): usize {
  const branch = branchOf(node, id, shift);
  store<usize>(branch, shift === 0 ? 0 : cut(load<usize>(branch), id, shift - DIGIT_BITS));
  for (let at: usize = 0; at < NODE_BYTES; at += 16) if (v128.any_true(v128.load(node + at))) return node;
  heap.free(node);
  return 0;
}

/** Appends the records under a node whose ids are `least` or more. */
function gather(out: List<usize>, node: usize, shift: u32, least: u32): void {
  const first = least >> shift;
  for (let digit = first; digit <= LAST_DIGIT; digit++) {
    const child = load<usize>(node + <usize>digit * sizeof<usize>());
    if (!child) continue;
    if (shift === 0) out.push(child);
    else gather(out, child, shift - DIGIT_BITS, digit === first ? least & ((1 << shift) - 1) : 0);
  }
}

/**
 * Records by id, in a radix tree. Finding, adding or removing one visits at most eight nodes, whatever the ids and
 * their order. The fields of a list follow its own.
 */
@unmanaged
export class Table<T extends Identified> {
  count: i32;
  private root: usize;
  /** The bits of an id that lie below the root's digit. */
  private shift: u32;
  private isListed: i32;

  @inline static create<T extends Identified>(): Table<T> {
    return changetype<Table<T>>(memory.data(offsetof<Table<T>>() + offsetof<List<usize>>(), 8));
  }

  @inline private get listing(): List<usize> {
    return changetype<List<usize>>(changetype<usize>(this) + offsetof<Table<T>>());
  }

  find(id: u32): T | null {
    let shift = this.shift;
    let node = this.root;
    if (id >> shift > LAST_DIGIT) return null;
    for (; node && shift > 0; shift -= DIGIT_BITS) node = load<usize>(branchOf(node, id, shift));
    return node ? load<T | null>(branchOf(node, id, 0)) : null;
  }

  /** No other record may have its id. */
  add(record: T): void {
    const id = record.id;
    for (; id >> this.shift > LAST_DIGIT; this.shift += DIGIT_BITS) {
      if (!this.root) continue;
      const lower = this.root;
      this.root = allocate<usize>(NODE_BYTES);
      store<usize>(this.root, lower);
    }
    if (!this.root) this.root = allocate<usize>(NODE_BYTES);
    let branch = branchOf(this.root, id, this.shift);
    for (let shift = this.shift; shift > 0; shift -= DIGIT_BITS) {
      if (!load<usize>(branch)) store<usize>(branch, allocate<usize>(NODE_BYTES));
      branch = branchOf(load<usize>(branch), id, shift - DIGIT_BITS);
    }
    store<T>(branch, record);
    this.listing.makeRoom(++this.count);
    this.isListed = 0;
  }

  /** The record must be there. */
  remove(record: T): void {
    this.root = cut(this.root, record.id, this.shift);
    this.count--;
    this.isListed = 0;
  }

  /** All of them, in order of id. Adding and removing leave the list as it is, until one is next asked for. */
  @inline list(): List<T> {
    if (!this.isListed) this.listFrom(0);
    return changetype<List<T>>(this.listing);
  }

  /** As `list`, for those whose ids are `least` or more. */
  listFrom(least: u32): List<T> {
    this.listing.count = 0;
    if (this.root) gather(this.listing, this.root, this.shift, least);
    this.isListed = <i32>(least === 0);
    return changetype<List<T>>(this.listing);
  }
}
