import { SurefootError } from '../error.js';
import { timedOut } from './closing.js';
import { QUIET_SECONDS } from './protocol.js';

/** Seconds of silence that a player should be told of. A host in a hidden tab runs once a second. */
const SILENT_SECONDS = 2;

/** In seconds. */
export interface Timeouts {
  timeout: number;
  /** For the first answer. Until then there is no seat that waiting longer could save. */
  joinTimeout: number;
}

/** Tells a host that has gone from one that is there but not running. */
export class HostWatch {
  private readonly timeouts: Timeouts;
  private hasAnswered = false;
  private secondsSilent = 0;
  /** Since a packet that showed the match to be running. */
  private secondsIdle = 0;

  constructor(timeouts: Timeouts) {
    this.timeouts = timeouts;
  }

  get trouble(): 'host_silent' | 'host_paused' | undefined {
    if (this.secondsIdle <= SILENT_SECONDS) return undefined;
    return this.secondsSilent > SILENT_SECONDS ? 'host_silent' : 'host_paused';
  }

  hear(isPaused: boolean): void {
    this.hasAnswered = true;
    this.secondsSilent = 0;
    if (!isPaused) this.secondsIdle = 0;
  }

  /** Returns the reason to give up, if there is one. */
  pass(seconds: number): SurefootError | undefined {
    const { timeout, joinTimeout } = this.timeouts;
    // Checked first, and a stall of the client's own counts for little: packets may be waiting to be read.
    if (!this.hasAnswered && this.secondsSilent > joinTimeout)
      return new SurefootError('timed_out', `No host answered the request to join within ${joinTimeout} s.`);
    if (this.secondsSilent > timeout) return timedOut('The host', timeout);
    this.secondsSilent += Math.min(seconds, QUIET_SECONDS);
    this.secondsIdle += Math.min(seconds, QUIET_SECONDS);
    return undefined;
  }
}
