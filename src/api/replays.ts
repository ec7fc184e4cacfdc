import { RULES_VERSION } from '../generated/layout.js';
import { checkOptions } from '../host/encoding/options.js';
import { checkCallback } from '../host/encoding/values.js';
import { admitReplay, REPLAY_OPTIONS } from '../replay/admission.js';
import { Player } from '../replay/player.js';
import type { ReplayVerdict } from '../replay/types.js';
import { verifyAdmitted } from '../replay/verify.js';
import type { Playback, ReplayOptions, VerifyOptions } from './replay-types.js';
import { World } from './world.js';

/** Opens a replay to be watched: step by step, or from any point. Each step that is played is checked. */
export async function load_replay(bytes: Uint8Array | ArrayBuffer, options: ReplayOptions = {}): Promise<Playback> {
  const { file, players, loadCore } = admitReplay(bytes, checkOptions(options, 'load_replay', REPLAY_OPTIONS));
  const player = await Player.open(file, loadCore, players !== undefined);
  return {
    world: new World(player.link),
    length: file.length,
    ...(file.rules !== RULES_VERSION && { past_rules: file.rules }),
    get position(): number {
      return player.position;
    },
    step: () => player.step(),
    seek: (position) => player.seek(position),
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
