import { create_world, load_world, type ReplayLimits, type ReplayMismatch, SurefootError } from '../index.js';
import { admitReplay } from '../replay/admission.js';
import { Player } from '../replay/player.js';
import { readCore } from '../replay/read-core.js';
import { checkHeader, kindOf } from '../storage/container.js';
import { saveSnapshot } from '../storage/snapshot.js';
import { namingFile, readWholeFile, usingFile } from './files.js';
import { refuseMatchReplay } from './inspect-match.js';

/** The states that a file holds, one after another. A saved world has only one. */
export interface Timeline {
  readonly path: string;
  readonly isReplay: boolean;
  /** The rules version that the file was stored under. */
  readonly rules: number;
  snapshot: Uint8Array;
  /** The first place where a replay has parted from its own record. */
  mismatch?: ReplayMismatch;
  /** Whether there is a step to take. */
  readonly hasMore: boolean;
  /** Takes that step. With none left, it applies the commands that follow a replay's last. */
  advance(): void;
}

/** Without its geometry or its level a snapshot cannot be restored, but its checksum is tested before that is found out. */
async function checkSnapshot(snapshot: Uint8Array): Promise<Uint8Array> {
  const world = await create_world();
  try {
    world.restore(snapshot);
  } catch (error) {
    if (
      !(
        error instanceof SurefootError &&
        ['missing_geometry', 'missing_level', 'world_options_differ'].includes(error.code)
      )
    )
      throw error;
  }
  return snapshot;
}

async function openReplay(path: string, bytes: Uint8Array, limits: ReplayLimits): Promise<Timeline> {
  const { file, last } = admitReplay(bytes, { ...limits });
  const player = await Player.open(file, readCore);
  const timeline: Timeline = {
    path,
    isReplay: true,
    rules: file.rules,
    snapshot: saveSnapshot(player.link, undefined),
    get hasMore(): boolean {
      return player.position < file.length;
    },
    advance(): void {
      try {
        if (this.hasMore) player.stepUnchecked();
        else player.apply(last);
      } catch (error) {
        throw namingFile('compare', path, error);
      }
      this.snapshot = saveSnapshot(player.link, undefined);
      this.mismatch ??= player.mismatch;
    },
  };
  return timeline;
}

export function openTimeline(path: string, limits: ReplayLimits): Promise<Timeline> {
  return usingFile('compare', path, async () => {
    const bytes = readWholeFile(path, limits.max_bytes);
    refuseMatchReplay(bytes);
    const kind = kindOf(bytes);
    if (kind !== 'snapshot' && kind !== 'world') return openReplay(path, bytes, limits);
    const snapshot = kind === 'world' ? (await load_world(bytes)).save() : await checkSnapshot(bytes);
    return { path, isReplay: false, rules: checkHeader(bytes, kind), snapshot, hasMore: false, advance(): void {} };
  });
}
