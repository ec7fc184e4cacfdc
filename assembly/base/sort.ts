// A heapsort, which needs no memory and has no slow case. A record's key is 8 bytes of it, or its 4 if it has no more.

function keyAt(at: usize, bytes: usize): u64 {
  return bytes === 4 ? <u64>load<u32>(at) : load<u64>(at);
}

function swap(first: usize, second: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 4) {
    const word = load<u32>(first + offset);
    store<u32>(first + offset, load<u32>(second + offset));
    store<u32>(second + offset, word);
  }
}

function siftDown(start: usize, parent: usize, end: usize, bytes: usize, key: usize): void {
  while (parent - start + bytes < end - parent) {
    let child = parent + (parent - start) + bytes;
    if (child + bytes < end && keyAt(child + bytes + key, bytes) > keyAt(child + key, bytes)) child += bytes;
    if (keyAt(parent + key, bytes) >= keyAt(child + key, bytes)) return;
    swap(parent, child, bytes);
    parent = child;
  }
}

/** Puts `count` records of so many bytes in rising order of the key at an offset. Those with equal keys may change places. */
export function sortRecords(start: usize, count: i32, bytes: usize, key: usize = 0): void {
  let end = start + <usize>count * bytes;
  for (let index = (count >> 1) - 1; index >= 0; index--)
    siftDown(start, start + <usize>index * bytes, end, bytes, key);
  while (end > start + bytes) {
    end -= bytes;
    swap(start, end, bytes);
    siftDown(start, start, end, bytes, key);
  }
}
