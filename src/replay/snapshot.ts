import type { Link } from '../core/link.js';
import { MAX_COMMAND_BYTES } from '../core/writer.js';
import { SurefootError } from '../error.js';
import { CommandLayout, SnapshotHeaderLayout, WorldStateLayout } from '../generated/layout.js';
import { viewOf } from './bytes.js';
import { checkHeader, cutShort, damaged } from './container.js';

function describeOptions(tickRate: number, isYUp: boolean): string {
  return `tick_rate ${tickRate} and up '${isYUp ? 'y' : 'z'}'`;
}

/** For a snapshot that has passed its checksum. */
function optionsDiffer(link: Link, snapshot: Uint8Array): SurefootError {
  const state = viewOf(snapshot.subarray(SnapshotHeaderLayout.BYTES));
  const saved = describeOptions(
    state.getInt32(WorldStateLayout.tickRate, true),
    state.getInt32(WorldStateLayout.isYUp, true) !== 0,
  );
  const own = describeOptions(link.tickRate, link.isYUp);
  return new SurefootError(
    'world_options_differ',
    `The snapshot is from a world with ${saved}, but this one has ${own}.`,
  );
}

/** Checks what can be told without the core, which checks the rest. */
export function restoreSnapshot(link: Link, snapshot: Uint8Array): void {
  checkHeader(snapshot, 'snapshot');
  if (snapshot.length % 8 !== 0) throw cutShort(snapshot, 'snapshot');
  if (snapshot.length + CommandLayout.BYTES > MAX_COMMAND_BYTES) {
    throw damaged('snapshot', `at ${snapshot.length} bytes it is larger than any world's`);
  }
  try {
    link.restore(snapshot);
  } catch (error) {
    throw error instanceof SurefootError && error.code === 'world_options_differ'
      ? optionsDiffer(link, snapshot)
      : error;
  }
}
