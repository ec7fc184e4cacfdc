import { SurefootError } from '../error.js';
import type { Fault } from './fault.js';
import { formatValue } from './script.js';
import type { CheckFailure, Script } from './types.js';

/** A game has failed `check_game`. The message says where, and ends with the options that play it again. */
export class GameCheckError extends SurefootError {
  readonly failure: CheckFailure;
  readonly seed: number;
  readonly script: Script;

  /** @internal */
  constructor({ failure, text, cause }: Fault, seed: number, script: Script) {
    const again = `To play it again, add these options:\n${formatValue({ seed, script })}`;
    super('check_failed', `The game fails the check '${failure.check}'. ${text}\n${again}`);
    this.failure = failure;
    this.seed = seed;
    this.script = script;
    if (cause !== undefined) this.cause = cause;
  }
}
