const bits = new DataView(new ArrayBuffer(8));

/** Sixty-four bits over plain data. Numbers count to the last bit, and so does the sign of a zero. */
export class Digest {
  private low = 1;
  private high = 2;

  add(value: unknown): this {
    if (typeof value === 'number') {
      bits.setFloat64(0, value);
      this.mix(bits.getInt32(0));
      this.mix(bits.getInt32(4));
    } else if (typeof value === 'object' && value !== null) {
      const parts = Object.values(value);
      this.mix(parts.length);
      for (const part of parts) this.add(part);
    } else {
      const text = String(value);
      this.mix(~text.length);
      for (let index = 0; index < text.length; index++) this.mix(text.charCodeAt(index));
    }
    return this;
  }

  toString(): string {
    return [this.high, this.low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
  }

  /** Each line can be undone, so a single word that differs always shows. */
  private mix(word: number): void {
    this.low = Math.imul(this.low ^ word, 0x85ebca6b);
    this.low ^= this.low >>> 15;
    this.high = Math.imul(this.high + this.low, 0xc2b2ae35);
    this.high ^= this.high >>> 13;
  }
}
