import { RULES_VERSION } from '../generated/layout.js';
import { checkOptions } from '../host/encoding/options.js';
import { checkCallback } from '../host/encoding/values.js';
import type { StableCore } from '../host/stable-core.js';
import { commandsIn } from '../storage/commands.js';
import { applyingStored } from '../storage/container.js';
import { rebuild } from '../storage/stored-world.js';
import { type Admission, admitReplay, REPLAY_OPTIONS } from './admission.js';
import { openCore } from './cores.js';
import { formatHash, hashOf, mismatchOf } from './hashes.js';
import { checkKeyframeState, type Keyframe } from './keyframe.js';
import type { Entry, ReplayFile } from './replay-file.js';
import type { ReplayVerdict, VerifyOptions } from './types.js';

type Outcome = Omit<ReplayVerdict, 'judged'>;

function checkKeyframe(core: StableCore, file: ReplayFile, keyframe: Keyframe, steps: number): void {
  applyingStored('replay', `in its keyframe after ${steps} steps`, () => {
    for (const command of commandsIn(keyframe.geometry, 'replay')) core.apply(command);
  });
  checkKeyframeState(keyframe, file.start.snapshot, core.save(), steps);
}

function verdictOn(snapshot: Uint8Array, { hash }: Entry, ticks: number): Outcome {
  const mismatch = mismatchOf(snapshot, hash);
  return mismatch ? { ok: false, ticks, hash: mismatch.actual, mismatch } : { ok: true, ticks, hash: formatHash(hash) };
}

function play(core: StableCore, file: ReplayFile, last: Entry, onProgress: VerifyOptions['on_progress']): Outcome {
  const total = file.length;
  let ticks = 0;
  const place = (): string => `after ${ticks} of its ${total} steps`;
  for (const section of file.sections) {
    for (const entry of file.entries([section])) {
      applyingStored('replay', place, () => core.step(entry.commands));
      const snapshot = core.save();
      if (hashOf(snapshot) !== entry.hash) return verdictOn(snapshot, entry, ticks);
      ticks++;
      onProgress?.(ticks, total);
    }
    if (section.keyframe) checkKeyframe(core, file, section.keyframe, ticks);
  }
  applyingStored('replay', place, () => core.apply(last.commands));
  return verdictOn(core.save(), last, ticks);
}

/** @internal */
export async function verifyAdmitted(
  { file, last, players, loadCore }: Admission,
  onProgress?: VerifyOptions['on_progress'],
): Promise<ReplayVerdict> {
  const core = await openCore(file, loadCore);
  rebuild([file.start.geometry], file.start.restore, 'replay', (command) => core.apply(command));
  const { ok, ...rest } = play(core, file, last, onProgress);
  return {
    ok,
    judged: players ? 'inputs' : 'hashes',
    ...rest,
    ...(file.rules !== RULES_VERSION && { past_rules: file.rules }),
  };
}

/**
 * Runs a replay in a new world, and compares every step's hash with the recorded one. A replay that parts
 * from its record gives `ok: false`; one that is damaged, or that breaks a limit or a condition, throws.
 * Only with `world` does it judge how the run was played.
 */
export async function verify_replay(
  bytes: Uint8Array | ArrayBuffer,
  options: VerifyOptions = {},
): Promise<ReplayVerdict> {
  const given = checkOptions(options, 'verify_replay', ['on_progress', ...REPLAY_OPTIONS]);
  const onProgress = checkCallback((given as VerifyOptions).on_progress, 'on_progress');
  return verifyAdmitted(admitReplay(bytes, given), onProgress);
}
