import { RULES_VERSION } from '../generated/layout.js';
import { type CoreExports, compile, instantiate, instantiateCore } from '../host/instance.js';
import { refusal } from '../host/refusal.js';
import type { StoredWorld } from '../storage/stored-world.js';
import { PAST_CORES } from './past-cores.js';

/** The exports that every core has, whatever its rules. Verifying a replay uses no others. */
type StableExports = Pick<
  CoreExports,
  'memory' | 'start' | 'resizeInbox' | 'apply' | 'step' | 'save' | 'snapshotAddress'
>;

/** Bytes: enough for a small match. */
const LEAST_INBOX_BYTES = 16_384;

const compiled = new Map<number, WebAssembly.Module>();

export function pastRules(): number[] {
  return Object.keys(PAST_CORES).map(Number);
}

async function instantiatePastCore(rules: number): Promise<StableExports> {
  let module = compiled.get(rules);
  if (!module) {
    const { PACKED_CORE } = await PAST_CORES[rules]();
    module = await compile(PACKED_CORE);
    compiled.set(rules, module);
  }
  return instantiate(module);
}

/** A world of any rules version, driven by stored bytes alone. */
export class StableCore {
  private readonly exports: StableExports;
  private bytes = new Uint8Array();
  private inbox = 0;
  private capacity = 0;

  private constructor(exports: StableExports) {
    this.exports = exports;
  }

  /** An empty world with the options of `start`. */
  static async open(rules: number, start: StoredWorld): Promise<StableCore> {
    const exports = await (rules === RULES_VERSION ? instantiateCore() : instantiatePastCore(rules));
    exports.start(start.tickRate, Number(start.isYUp));
    return new StableCore(exports);
  }

  apply(commands: Uint8Array): void {
    const status = this.exports.apply(this.post(commands));
    if (status !== 0) throw refusal(status);
  }

  step(commands: Uint8Array): void {
    const count = this.exports.step(this.post(commands));
    if (count < 0) throw refusal(-count);
  }

  /** A view of the core's own copy, valid until the next call. */
  save(): Uint8Array {
    const length = this.exports.save();
    const start = this.exports.snapshotAddress() >>> 0;
    return this.memory().subarray(start, start + length);
  }

  private post(commands: Uint8Array): number {
    if (commands.length >= this.capacity) {
      this.capacity = commands.length + LEAST_INBOX_BYTES;
      this.inbox = this.exports.resizeInbox(this.capacity) >>> 0;
    }
    this.memory().set(commands, this.inbox);
    return commands.length;
  }

  /** Growing a memory empties every view of it. */
  private memory(): Uint8Array {
    if (this.bytes.length === 0) this.bytes = new Uint8Array(this.exports.memory.buffer);
    return this.bytes;
  }
}
