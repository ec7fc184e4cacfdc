// Packets written by hand from the tables in docs/internals/formats.md, so that they also pin the protocol.

export function number(value: number): number[] {
  return value < 0x80 ? [value] : [(value % 0x80) + 0x80, ...number(Math.floor(value / 0x80))];
}

/** One run of input from `tick`. */
export function inputsPacket(tick: number, count: number, record: readonly number[]): Uint8Array {
  return Uint8Array.from([2, 2, 1, 0, 0, 0, 0, ...number(tick), ...number(count), ...record]);
}

export const IDLE_PACKET = Uint8Array.of(2, 2, 1, 0, 0, 0, 0, 0);
