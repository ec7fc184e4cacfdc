import { viewOf } from '../bytes/bytes.js';
import { type ErrorCode, SurefootError } from '../error.js';
import { CommandLayout, RULES_VERSION, SnapshotHeaderLayout, WorldStateLayout } from '../generated/layout.js';
import { compareDeclarations, declarationOf } from '../host/data/declaration.js';
import type { Link } from '../host/link.js';
import { namesLevel } from '../host/records/statics.js';
import { MAX_COMMAND_BYTES } from '../host/writer.js';
import { checkHeader, cutShort, damaged } from './container.js';
import { declarationIn } from './data.js';
import { matchLevel, withLevelInside } from './level.js';
import { migrate } from './migration.js';
import { SnapshotIndex } from './snapshot-index.js';

/** Longer bytes have their header checked first: the core's memory would grow to take them, and never shrinks. */
const LONG_SNAPSHOT_BYTES = 65_536;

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
  const data = saved === own && compareDeclarations(declarationIn(new SnapshotIndex(snapshot)), declarationOf(link));
  if (data) {
    const [there, here] = [data.first, data.second].map((type) => type ?? 'not declared');
    const cause = `The snapshot is from a world in which ${data.field} is ${there}, but in this one it is ${here}`;
    return new SurefootError('world_options_differ', `${cause}.`);
  }
  return new SurefootError(
    'world_options_differ',
    `The snapshot is from a world with ${saved}, but this one has ${own}.`,
  );
}

/** Names what can be told without the core. */
function checkOutline(snapshot: Uint8Array): void {
  checkHeader(snapshot, 'snapshot');
  if (snapshot.length % 8 !== 0) throw cutShort(snapshot, 'snapshot');
  if (snapshot.length + CommandLayout.BYTES > MAX_COMMAND_BYTES) {
    throw damaged('snapshot', `at ${snapshot.length} bytes it is larger than any world's`);
  }
}

/** The snapshot is written over `into` if it fits there. */
export function saveSnapshot(link: Link, into: Uint8Array | undefined): Uint8Array {
  const own = link.save();
  for (const listener of link.listeners) listener.onSave(own);
  let snapshot: Uint8Array;
  if (!into || into.length < own.length) snapshot = own.slice();
  else {
    into.set(own);
    snapshot = into.length === own.length ? into : into.subarray(0, own.length);
  }
  link.note(snapshot);
  return snapshot;
}

function isRefusal(error: unknown, code: ErrorCode): boolean {
  return error instanceof SurefootError && error.code === code;
}

/** `given` is the array that the game has, which may hold geometry. */
function restoreWithGeometry(link: Link, snapshot: Uint8Array, given: Uint8Array): void {
  try {
    link.restore(snapshot, given);
  } catch (error) {
    if (!isRefusal(error, 'missing_geometry')) throw error;
    const whole = namesLevel(snapshot) ? withLevelInside(snapshot, link.levels.present) : snapshot;
    const held = link.tracker.saves.geometryFor(given);
    link.library.revive(new SnapshotIndex(whole).geometryKeys(), held, () => link.restore(snapshot, given));
  }
}

function restoreWithLevel(link: Link, snapshot: Uint8Array): void {
  try {
    restoreWithGeometry(link, snapshot, snapshot);
  } catch (error) {
    if (!isRefusal(error, 'missing_level')) throw error;
    const [level, matched] = matchLevel(link, snapshot);
    link.levels.tryOut(level, () => restoreWithGeometry(link, matched, snapshot));
  }
}

/** The core checks all that fits a command, the header too, so a sound snapshot is not read twice. */
export function restoreSnapshot(link: Link, stored: Uint8Array): void {
  const { length } = stored;
  const isPresent = stored[SnapshotHeaderLayout.rules] === RULES_VERSION;
  if (!isPresent || length % 8 !== 0 || length > LONG_SNAPSHOT_BYTES) checkOutline(stored);
  const snapshot = isPresent ? stored : migrate(stored, link, (old, toPast) => matchLevel(link, old, toPast)[1]);
  try {
    restoreWithLevel(link, snapshot);
  } catch (error) {
    if (!(error instanceof SurefootError)) throw error;
    checkOutline(snapshot);
    throw error.code === 'world_options_differ' ? optionsDiffer(link, snapshot) : error;
  }
}
