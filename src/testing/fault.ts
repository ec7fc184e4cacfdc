import { describe } from '../host/encoding/values.js';
import type { Parting } from './moment.js';
import type { Check, CheckFailure } from './types.js';

/** Thrown to end a run at the first thing that is wrong. */
export class Fault {
  readonly failure: CheckFailure;
  /** Sentences. */
  readonly text: string;
  /** What the caller's code threw, if anything. */
  readonly cause: unknown;

  /** `what` follows "At tick 3, ". */
  constructor(
    check: Check,
    tick: number,
    what: string,
    more: { parting?: Parting; advice?: string; cause?: unknown } = {},
  ) {
    const { text, ...place } = more.parting ?? {};
    this.failure = { check, tick, ...place };
    this.text = [`At tick ${tick}, ${what}.`, text && `  ${text}`, more.advice].filter(Boolean).join('\n');
    this.cause = more.cause;
  }
}

export function quote(error: unknown): string {
  const { name, message } = Object(error);
  return typeof message === 'string' ? `${name}: ${message.replace(/\.$/, '')}` : describe(error);
}
