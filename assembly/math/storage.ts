/** A block of memory that grows, and keeps its contents when it does. */
@unmanaged
export class Block {
  start: usize;
  capacity: usize;

  @inline static reserve(): Block {
    return changetype<Block>(memory.data(offsetof<Block>(), 8));
  }

  ensure(bytes: usize): usize {
    if (bytes > this.capacity) {
      this.capacity = max(bytes, min(this.capacity * 2, bytes + MAX_SPARE_BYTES));
      this.start = this.start ? heap.realloc(this.start, this.capacity) : heap.alloc(this.capacity);
    }
    return this.start;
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
    return changetype<T>(load<usize>(this.start + <usize>index * sizeof<usize>()));
  }

  @inline put(index: i32, item: T): void {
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

/** Records are copied this many bytes at a time. What is left over is known when compiling. */
const STRIPE: usize = 64;

export function copyRecord<T>(to: T, from: T): void {
  if (offsetof<T>() & 7) ERROR('A record that is copied must be whole 8-byte words.');
  let target = changetype<usize>(to);
  let source = changetype<usize>(from);
  for (const end = source + (offsetof<T>() & ~(STRIPE - 1)); source < end; source += STRIPE, target += STRIPE) {
    v128.store(target, v128.load(source));
    v128.store(target, v128.load(source, 16), 16);
    v128.store(target, v128.load(source, 32), 32);
    v128.store(target, v128.load(source, 48), 48);
  }
  if (offsetof<T>() & 32) {
    v128.store(target, v128.load(source));
    v128.store(target, v128.load(source, 16), 16);
  }
  if (offsetof<T>() & 16) v128.store(target, v128.load(source, offsetof<T>() & 32), offsetof<T>() & 32);
  if (offsetof<T>() & 8) store<u64>(target, load<u64>(source, offsetof<T>() & 48), offsetof<T>() & 48);
}

export function areWordsEqual(a: usize, b: usize, bytes: usize): bool {
  let at: usize = 0;
  for (; at + 32 <= bytes; at += 32) {
    const first = v128.xor(v128.load(a + at), v128.load(b + at));
    if (v128.any_true(v128.or(first, v128.xor(v128.load(a + at, 16), v128.load(b + at, 16))))) return false;
  }
  for (; at < bytes; at += 8) if (load<u64>(a + at) !== load<u64>(b + at)) return false;
  return true;
}
