import type { InputFormat } from './input.js';

/** The presses of one button that no tick has shown yet. */
interface Presses {
  count: number;
  /** The player's own records on either side of the last one. */
  up: Uint8Array;
  down: Uint8Array;
}

/**
 * Turns input that changes at any time into one record a tick, and loses no press on the way. A press shows as a tick
 * with the button down after one with it up, so presses that come faster than that wait their turn.
 */
export class HeldInput {
  private readonly format: InputFormat;
  private readonly accepts: (record: Uint8Array) => boolean;
  /** By the button's mask. */
  private readonly waiting = new Map<number, Presses>();
  private held: Uint8Array;
  private given: Uint8Array;

  /** `accepts` is asked about the records that are made here, which the player never held as a whole. */
  constructor(format: InputFormat, accepts: (record: Uint8Array) => boolean) {
    this.format = format;
    this.accepts = accepts;
    this.held = this.given = format.rest;
  }

  hold(record: Uint8Array): void {
    const { format, held, waiting } = this;
    for (let rest = format.downIn(record) & ~format.downIn(held); rest !== 0; rest &= rest - 1) {
      const button = rest & -rest;
      waiting.set(button, { count: (waiting.get(button)?.count ?? 0) + 1, up: held, down: record });
    }
    this.held = record;
  }

  take(): Uint8Array {
    this.given = this.waiting.size === 0 ? this.held : this.showPresses();
    return this.given;
  }

  private showPresses(): Uint8Array {
    const { format, held, waiting } = this;
    const wasDown = format.downIn(this.given);
    let owed = 0;
    for (const button of waiting.keys()) owed |= button;
    let record = format.withButtons(held, owed & ~wasDown, owed & wasDown);
    // The game may forbid that mixture, such as a jump in a crouch, of a player who never made it.
    if (record !== held && !this.accepts(record)) {
      const [[button, { up, down }]] = waiting;
      record = wasDown & button ? up : down;
    }
    const shown = format.downIn(record) & ~wasDown;
    for (const [button, presses] of waiting) if (shown & button && --presses.count === 0) waiting.delete(button);
    return record;
  }
}
