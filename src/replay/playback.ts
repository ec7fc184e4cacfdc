import { checkOptions } from '../host/encoding/options.js';
import { admitReplay, REPLAY_OPTIONS } from './admission.js';
import { Player } from './player.js';
import type { Playback, ReplayOptions } from './types.js';

/** Opens a replay to be watched: step by step, or from any point. Each step that is played is checked. */
export async function load_replay(bytes: Uint8Array | ArrayBuffer, options: ReplayOptions = {}): Promise<Playback> {
  const { file, players, loadCore } = admitReplay(bytes, checkOptions(options, 'load_replay', REPLAY_OPTIONS));
  const player = await Player.open(file, loadCore, players !== undefined);
  return {
    world: player.world,
    length: file.length,
    get position(): number {
      return player.position;
    },
    step: () => player.step(),
    seek: (position) => player.seek(position),
  };
}
