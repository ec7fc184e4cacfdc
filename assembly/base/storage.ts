import { assertStage, DEBUG, Stage } from './debug';

/** A block of memory that grows, and keeps its contents when it does. */
@unmanaged
export class Block {
  start: usize;
  capacity: usize;

  @inline static reserve(): Block {
    return changetype<Block>(memory.data(offsetof<Block>(), 8));
  }

  ensure(bytes: usize): usize {
    if (bytes > this.capacity) this.grow(bytes);
    return this.start;
  }

  /** The record at `index`, where the block is an array of them. */
  @inline recordAt<Record>(index: i32): Record {
    if (DEBUG) assert(<usize>(index + 1) * offsetof<Record>() <= this.capacity, 'No room was made for this record');
    return element<Record>(this.start, index);
  }

  private grow(bytes: usize): void {
    assertStage(Stage.BetweenTicks);
    this.capacity = max(bytes, min(this.capacity * 2, bytes + MAX_SPARE_BYTES));
    this.start = this.start ? heap.realloc(this.start, this.capacity) : heap.alloc(this.capacity);
  }

  release(): void {
    heap.free(this.start);
    this.start = 0;
    this.capacity = 0;
  }
}

const MAX_SPARE_BYTES: usize = 0x100_0000;

/** References to records. Room is made ahead, with `makeRoom`, so that a step never allocates. */
@unmanaged
export class List<T> extends Block {
  count: i32;

  @inline static create<T>(): List<T> {
    return changetype<List<T>>(memory.data(offsetof<List<T>>(), 8));
  }

  makeRoom(count: i32): void {
    this.ensure(<usize>count * sizeof<usize>());
  }

  @inline at(index: i32): T {
    if (DEBUG) assert(<u32>index < <u32>this.count, 'Past the end of a list');
    return changetype<T>(load<usize>(this.start + <usize>index * sizeof<usize>()));
  }

  @inline put(index: i32, item: T): void {
    if (DEBUG) assert(<usize>index * sizeof<usize>() < this.capacity, 'No room was made in this list');
    store<usize>(this.start + <usize>index * sizeof<usize>(), changetype<usize>(item));
  }

  @inline push(item: T): void {
    this.put(this.count, item);
    this.count++;
  }

  insert(index: i32, item: T): void {
    this.makeRoom(this.count + 1);
    const place = this.start + <usize>index * sizeof<usize>();
    memory.copy(place + sizeof<usize>(), place, <usize>(this.count - index) * sizeof<usize>());
    this.put(index, item);
    this.count++;
  }

  removeAt(index: i32): void {
    const place = this.start + <usize>index * sizeof<usize>();
    this.count--;
    memory.copy(place, place + sizeof<usize>(), <usize>(this.count - index) * sizeof<usize>());
  }
}

/** A record of zeros on the heap. */
export function allocate<T>(bytes: usize = offsetof<T>()): T {
  assertStage(Stage.BetweenTicks);
  const address = heap.alloc(bytes);
  memory.fill(address, 0, bytes);
  return changetype<T>(address);
}

/** The record at `index` in an array of them. */
export function element<T>(start: usize, index: i32): T {
  return changetype<T>(start + <usize>index * offsetof<T>());
}

/** Copies whole 8-byte words. For one record this is faster than the engines' `memory.copy`. */
export function copyWords(to: usize, from: usize, bytes: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(to + at, v128.load(from + at));
  if (at < bytes) store<u64>(to + at, load<u64>(from + at));
}

/** A stretch of a record whose size is known when compiling, so that each method becomes one short loop. */
@unmanaged
export class Words {
  @inline static inside<T>(record: T, offset: usize): Words {
    return changetype<Words>(changetype<usize>(record) + offset);
  }

  @inline copy(source: Words, bytes: usize): void {
    let to = changetype<usize>(this);
    let from = changetype<usize>(source);
    for (const end = from + (bytes & ~63); from < end; from += 64, to += 64) {
      v128.store(to, v128.load(from));
      v128.store(to, v128.load(from, 16), 16);
      v128.store(to, v128.load(from, 32), 32);
      v128.store(to, v128.load(from, 48), 48);
    }
    if (bytes & 32) v128.store(to, v128.load(from));
    if (bytes & 32) v128.store(to, v128.load(from, 16), 16);
    if (bytes & 16) v128.store(to + (bytes & 32), v128.load(from + (bytes & 32)));
    if (bytes & 8) store<u64>(to + (bytes & 48), load<u64>(from + (bytes & 48)));
  }

  /** For 32 bytes or more. The last 32 may overlap those before. */
  @inline equals(other: Words, bytes: usize): bool {
    if (DEBUG) assert(bytes >= 32, 'Too few bytes to compare');
    let a = changetype<usize>(this);
    let b = changetype<usize>(other);
    let found = differences(a + bytes - 32, b + bytes - 32);
    for (const end = a + bytes - 32; a < end; a += 32, b += 32) found = v128.or(found, differences(a, b));
    return !v128.any_true(found);
  }
}

/** Of 32 bytes. */
function differences(a: usize, b: usize): v128 {
  return v128.or(v128.xor(v128.load(a), v128.load(b)), v128.xor(v128.load(a, 16), v128.load(b, 16)));
}

export function copyRecord<T>(to: T, from: T): void {
  if (offsetof<T>() & 7) ERROR('A record that is copied must be whole 8-byte words.');
  Words.inside(to, 0).copy(Words.inside(from, 0), offsetof<T>());
}

export function areWordsEqual(a: usize, b: usize, bytes: usize): bool {
  for (let at: usize = 0; at < bytes; at += 8) if (load<u64>(a + at) !== load<u64>(b + at)) return false;
  return true;
}

export function areRecordsEqual<T>(a: T, b: T): bool {
  return areWordsEqual(changetype<usize>(a), changetype<usize>(b), offsetof<T>());
}
