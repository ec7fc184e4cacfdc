import { RULES_VERSION } from '../generated/layout.js';
import { type ErrorCode, type ReplayOptions, type ReplayVerdict, SurefootError } from '../index.js';
import { admitReplay } from '../replay/admission.js';
import { readCore } from '../replay/read-core.js';
import { verifyAdmitted } from '../replay/verify.js';
import { kindOf } from '../storage/container.js';
import { FileError, readWholeFile } from './files.js';
import { loadGame } from './game-module.js';
import type { StartingWorld } from './starting-world.js';
import { type Grounds, groundsOf } from './verdict.js';
import { type MatchResult, type MatchTaskOptions, verifyMatchFile } from './verify-match.js';

// What a worker thread of `surefoot verify` runs.

type WorldTaskOptions = Omit<ReplayOptions, 'world'> & { world?: StartingWorld };
export type TaskOptions = WorldTaskOptions | MatchTaskOptions;
type OnProgress = (done: number, total: number) => void;

export interface Task {
  file: string;
  options: TaskOptions;
  /** Shared with the main thread: the share of this file's steps that are done. */
  progress: Float32Array;
}

export interface Failure {
  code: ErrorCode | 'unreadable_file' | 'timeout' | 'crashed';
  message: string;
}

type WorldResult =
  ({ status: 'verified' } & Omit<ReplayVerdict, 'ok'> & Grounds) | ({ status: 'mismatch' } & Omit<ReplayVerdict, 'ok'>);

/** One line of the report, as `--json` prints it. A `refused` replay is sound, but breaks a condition. */
export type Result = { file: string } & (
  | WorldResult
  | MatchResult
  | { status: 'refused' | 'unreadable'; error: Failure }
);

const REFUSALS: readonly ErrorCode[] = ['start_differs', 'not_an_input', 'game_differs', 'game_failed'];

async function verifyWorldFile(
  bytes: Uint8Array,
  options: WorldTaskOptions,
  onProgress: OnProgress,
): Promise<WorldResult> {
  const admission = admitReplay(bytes, { ...options, load_core: readCore });
  const { ok, ...verdict } = await verifyAdmitted(admission, onProgress);
  if (!ok) return { status: 'mismatch', ...verdict };
  return { status: 'verified', ...verdict, ...groundsOf(admission, options.world !== undefined) };
}

function checkKind(bytes: Uint8Array, hasGame: boolean): void {
  const kind = kindOf(bytes);
  if (kind === 'match' && !hasGame)
    throw new SurefootError('wrong_format', "It is a match replay, which needs its game's module: add --game FILE.");
  if (kind === 'replay' && hasGame)
    throw new SurefootError('wrong_format', "It is a world's replay, and no match replay: verify it without --game.");
}

/** Throws what keeps a game's module from being used. */
export async function checkGame(path: string): Promise<void> {
  await loadGame(path, RULES_VERSION);
}

export default async function verifyFile({ file, options, progress }: Task): Promise<Result> {
  const onProgress: OnProgress = (done, total) => {
    progress[0] = done / total;
  };
  try {
    const bytes = readWholeFile(file, options.max_bytes);
    checkKind(bytes, 'game' in options);
    if ('game' in options) return { file, ...(await verifyMatchFile(bytes, { ...options, on_progress: onProgress })) };
    return { file, ...(await verifyWorldFile(bytes, options, onProgress)) };
  } catch (error) {
    if (error instanceof FileError)
      return { file, status: 'unreadable', error: { code: 'unreadable_file', message: error.message } };
    if (!(error instanceof SurefootError)) throw error;
    const { code, message } = error;
    return { file, status: REFUSALS.includes(code) ? 'refused' : 'unreadable', error: { code, message } };
  }
}
