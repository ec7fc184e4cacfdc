import { SurefootError } from '../error.js';
import { HeldInput } from './held-input.js';
import type { InputJudge } from './input-queue.js';
import type { Member } from './member.js';

/** A player on the host's own machine. Its input is always there, and counts in the very next tick. */
export class LocalPlayer implements Member {
  readonly player: number;
  readonly data: Uint8Array;
  readonly inputs: Member['inputs'];
  readonly isLocal = true;
  readonly isGreeted = true;
  isSeated = false;
  isClosed = false;
  isPunctual = true;
  taken: Uint8Array | undefined;
  /** A bot's turn to think, ahead of the step from `tick`. */
  beforeInput: ((tick: number) => unknown) | undefined;

  private readonly judge: InputJudge;
  private readonly held: HeldInput;
  private readonly onClose: (member: Member, error: SurefootError | undefined) => void;

  constructor(judge: InputJudge, player: number, data: Uint8Array, onClose: LocalPlayer['onClose']) {
    this.player = player;
    this.data = data;
    this.judge = judge;
    this.held = new HeldInput(judge.format, (record) => judge.acceptsMixture(record));
    this.inputs = { newest: Infinity, take: () => this.held.take() };
    this.onClose = onClose;
  }

  setInput(input: unknown): void {
    const record = this.judge.format.encode(input);
    // As on a client that has closed: a loop that reads a keyboard need not know of the end at once.
    if (this.isClosed) return;
    if (!this.judge.accepts(record))
      throw new SurefootError('invalid_value', `The game's check_input refuses this input of player ${this.player}.`);
    this.held.hold(record);
  }

  close(error: SurefootError | undefined): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.onClose(this, error);
  }
}
