import { readWord, viewOf } from '../../bytes/bytes.js';
import { crc32 } from '../../bytes/checksums.js';
import { ByteReader } from '../../bytes/reader.js';
import { ByteWriter } from '../../bytes/writer.js';
import { SurefootError } from '../../error.js';
import type { Twist } from '../forces.js';

/** "SFJ" and a version, as they read in the bytes. */
const MAGIC = 0x014a_4653;
const WORD_BYTES = 4;
/** Jolt takes anything larger for infinity, and its tree of bounds cannot hold it. */
const LARGEST_FLOAT = 1e15;
/** Jolt keeps the top bit of a body's id for itself. */
const MAX_JOLT_ID = 0x7fff_ffff;

export function damagedState(cause: string): SurefootError {
  return new SurefootError('damaged_data', `The Jolt state is damaged: ${cause}.`);
}

export const isFloatInRange = (value: number): boolean => Math.abs(value) <= LARGEST_FLOAT;

export function checkFloat(value: number): number {
  if (isFloatInRange(value)) return value;
  throw damagedState('a number in it is out of range');
}

export class StateWriter extends ByteWriter {
  constructor() {
    super();
    this.addWord(MAGIC);
  }

  addFloat(value: number): this {
    const at = this.extend(4);
    this.view.setFloat32(at, value, true);
    return this;
  }

  addDouble(value: number): this {
    const at = this.extend(8);
    this.view.setFloat64(at, value, true);
    return this;
  }

  addTwist({ linear, angular }: Twist): this {
    for (const { x, y, z } of [linear, angular]) this.addDouble(x).addDouble(y).addDouble(z);
    return this;
  }

  addList<Item>(items: readonly Item[], add: (item: Item) => void): this {
    this.addVarint(items.length);
    for (const item of items) add(item);
    return this;
  }

  finish(): Uint8Array {
    return this.addWord(crc32(this.bytes, 0)).take();
  }
}

/** The bytes may be a stranger's, so it gives no number that Jolt could not hold. */
export class StateReader extends ByteReader {
  private readonly numbers: DataView;

  constructor(bytes: Uint8Array) {
    const end = bytes.length - WORD_BYTES;
    if (end < WORD_BYTES || readWord(bytes, 0) !== MAGIC)
      throw new SurefootError('wrong_format', 'These bytes are not what save_bytes() of this release gives.');
    if (crc32(bytes.subarray(0, end), 0) !== readWord(bytes, end) >>> 0) throw damagedState('it fails its checksum');
    super(bytes.subarray(WORD_BYTES, end), { maxVarintBytes: 7, malformed: damagedState });
    this.numbers = viewOf(this.source);
  }

  float(): number {
    return checkFloat(this.numbers.getFloat32(this.skip(4), true));
  }

  double(): number {
    return checkFloat(this.numbers.getFloat64(this.skip(8), true));
  }

  joltId(): number {
    const joltId = this.word();
    if (joltId > MAX_JOLT_ID) throw damagedState("a body's id in it is out of range");
    return joltId;
  }

  twist(): Twist {
    const [linear, angular] = [0, 1].map(() => ({ x: this.double(), y: this.double(), z: this.double() }));
    return { linear, angular };
  }

  /** `read` takes a byte at least, so the bytes bound the count. */
  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let count = this.varint(); count > 0; count--) items.push(read());
    return items;
  }
}
