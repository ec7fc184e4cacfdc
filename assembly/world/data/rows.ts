import { Block, copyWords } from '../../base/storage';

/** The data of one object, or of the world under the id zero. Its values follow, and zeros up to a whole word. */
@unmanaged
export class DataRow {
  id: u32;

  @inline get values(): usize {
    return changetype<usize>(this) + offsetof<DataRow>();
  }

  isBlank(rowBytes: usize): bool {
    let bits = <u64>load<u32>(this.values);
    for (let at: usize = 8; bits === 0 && at < rowBytes; at += 8) bits = load<u64>(changetype<usize>(this) + at);
    return bits === 0;
  }
}

export function rowBytesFor(valueBytes: usize): usize {
  return (offsetof<DataRow>() + valueBytes + 7) & ~7;
}

/** New rows wait until there are this many, so that each does not move all the rows of higher ids. */
const MOST_RECENT_ROWS: i32 = 512;

/**
 * The rows of one kind of owner. An object without a row has zeros, so objects that the game leaves alone cost nothing.
 * The settled rows come first and then the recent ones, each in order of id.
 */
@unmanaged
export class DataRows extends Block {
  /** Zero if no field is declared. */
  rowBytes: usize;
  count: i32;
  settled: i32;
  mayHaveBlanks: i32;

  @inline at(index: i32): DataRow {
    return changetype<DataRow>(this.start + <usize>index * this.rowBytes);
  }

  @inline get bytes(): usize {
    return <usize>this.count * this.rowBytes;
  }

  find(id: u32): DataRow | null {
    let place = this.placeOf(id, 0, this.settled);
    if (place === this.settled || this.at(place).id !== id) place = this.placeOf(id, this.settled, this.count);
    return place < this.count && this.at(place).id === id ? this.at(place) : null;
  }

  /** A row of zeros, for an id that has none. */
  add(id: u32): DataRow {
    if (this.count - this.settled === MOST_RECENT_ROWS) this.settle();
    const rowBytes = this.rowBytes;
    this.ensure(this.bytes + rowBytes);
    const place = this.placeOf(id, this.settled, this.count);
    const row = changetype<usize>(this.at(place));
    memory.copy(row + rowBytes, row, <usize>(this.count++ - place) * rowBytes);
    memory.fill(row, 0, rowBytes);
    this.at(place).id = id;
    return this.at(place);
  }

  clear(id: u32): void {
    const row = this.find(id);
    if (!row) return;
    memory.fill(row.values, 0, this.rowBytes - offsetof<DataRow>());
    this.mayHaveBlanks = 1;
  }

  /** Leaves the rows as a snapshot has them: all in order of id, and none blank. */
  settle(): void {
    if (this.settled < this.count) this.mergeRecent();
    if (this.mayHaveBlanks) this.dropBlanks();
    this.settled = this.count;
  }

  /** Takes rows that are settled. */
  replace(rows: usize, bytes: usize): void {
    copyWords(this.ensure(bytes), rows, bytes);
    this.count = bytes ? <i32>(bytes / this.rowBytes) : 0;
    this.settled = this.count;
    this.mayHaveBlanks = 0;
  }

  private placeOf(id: u32, low: i32, high: i32): i32 {
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.at(middle).id < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private move(to: i32, from: i32, count: i32): void {
    memory.copy(changetype<usize>(this.at(to)), changetype<usize>(this.at(from)), <usize>count * this.rowBytes);
  }

  /** From the highest id down, out of a copy of the recent rows that lies past the end. */
  private mergeRecent(): void {
    const recent = this.count - this.settled;
    this.ensure(this.bytes + <usize>recent * this.rowBytes);
    this.move(this.count, this.settled, recent);
    let end = this.settled;
    for (let index = recent - 1; index >= 0; index--) {
      const place = this.placeOf(this.at(this.count + index).id, 0, end);
      this.move(place + index + 1, place, end - place);
      this.move(place + index, this.count + index, 1);
      end = place;
    }
  }

  private dropBlanks(): void {
    let kept = 0;
    for (let index = 0; index < this.count; index++) {
      if (this.at(index).isBlank(this.rowBytes)) continue;
      if (kept < index) copyWords(changetype<usize>(this.at(kept)), changetype<usize>(this.at(index)), this.rowBytes);
      kept++;
    }
    this.count = kept;
    this.mayHaveBlanks = 0;
  }
}
