import { RULES_VERSION, Scope } from '../generated/layout.js';
import type { StableCore } from '../host/stable-core.js';
import { commandsIn } from '../storage/commands.js';
import { applyingStored } from '../storage/container.js';
import { formatHash, hashOf } from '../storage/snapshot-header.js';
import { rebuild } from '../storage/stored-world.js';
import type { Admission } from './admission.js';
import { openCore } from './cores.js';
import { mismatchOf } from './hashes.js';
import { checkKeyframeState, type Keyframe } from './keyframe.js';
import type { Entry, ReplayFile } from './replay-file.js';
import type { ReplayVerdict } from './types.js';

type OnProgress = (done: number, total: number) => void;
type Outcome = Omit<ReplayVerdict, 'judged'>;

function checkKeyframe(core: StableCore, file: ReplayFile, keyframe: Keyframe, steps: number): void {
  applyingStored('replay', `in its keyframe after ${steps} steps`, () => {
    for (const command of commandsIn(keyframe.geometry, 'replay')) core.apply(command);
  });
  checkKeyframeState(keyframe, file.start.snapshot, (scope) => core.save(scope), steps);
}

function verdictOn(snapshot: Uint8Array, { hash }: Entry, ticks: number): Outcome {
  const mismatch = mismatchOf(snapshot, hash);
  return mismatch ? { ok: false, ticks, hash: mismatch.actual, mismatch } : { ok: true, ticks, hash: formatHash(hash) };
}

function play(core: StableCore, file: ReplayFile, last: Entry, onProgress: OnProgress | undefined): Outcome {
  const total = file.length;
  let ticks = 0;
  const place = (): string => `after ${ticks} of its ${total} steps`;
  for (const section of file.sections) {
    for (const entry of file.entries([section])) {
      applyingStored('replay', place, () => core.step(entry.commands));
      const snapshot = core.save(Scope.Hash);
      if (hashOf(snapshot) !== entry.hash) return verdictOn(snapshot, entry, ticks);
      ticks++;
      onProgress?.(ticks, total);
    }
    if (section.keyframe) checkKeyframe(core, file, section.keyframe, ticks);
  }
  applyingStored('replay', place, () => core.apply(last.commands));
  return verdictOn(core.save(Scope.Hash), last, ticks);
}

export async function verifyAdmitted(
  { file, last, players, loadCore }: Admission,
  onProgress?: OnProgress,
): Promise<ReplayVerdict> {
  const core = await openCore(file, loadCore);
  rebuild([file.start.geometry], file.start.restore, 'replay', (command) => core.apply(command));
  core.begin();
  const { ok, ...rest } = play(core, file, last, onProgress);
  return {
    ok,
    judged: players ? 'inputs' : 'hashes',
    ...rest,
    ...(file.rules !== RULES_VERSION && { past_rules: file.rules }),
  };
}
