import { pressesBetween, withButtons } from './input.js';

/** Turns input that changes at any time into one record a tick, and loses no press on the way. */
export class HeldInput {
  private held: Uint8Array;
  private given: Uint8Array;
  private presses = 0;

  constructor(recordBytes: number) {
    this.held = this.given = new Uint8Array(recordBytes);
  }

  hold(record: Uint8Array): void {
    this.presses |= pressesBetween(this.held, record);
    this.held = record;
  }

  take(): Uint8Array {
    if (this.presses === 0) this.given = this.held;
    else {
      const pressed = withButtons(this.held, this.presses, 0);
      // A button that was down in the last tick must be up for one, or its press would not show.
      this.presses &= ~pressesBetween(this.given, pressed);
      this.given = withButtons(pressed, 0, this.presses);
    }
    return this.given;
  }
}
