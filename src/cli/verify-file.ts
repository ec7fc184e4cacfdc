import { type ErrorCode, type ReplayOptions, type ReplayVerdict, SurefootError, verify_replay } from '../index.js';
import { FileError, readWholeFile } from './files.js';

// What a worker thread of `surefoot verify` runs.

export interface Task {
  file: string;
  options: ReplayOptions;
  /** Shared with the main thread: the share of this file's steps that are done. */
  progress: Float32Array;
}

export interface Failure {
  code: ErrorCode | 'unreadable_file' | 'timeout' | 'crashed';
  message: string;
}

/** One line of the report, as `--json` prints it. A `refused` replay is sound, but breaks a condition. */
export type Result =
  | ({ file: string; status: 'verified' | 'mismatch' } & Omit<ReplayVerdict, 'ok'>)
  | { file: string; status: 'refused' | 'unreadable'; error: Failure };

export default async function verifyFile({ file, options, progress }: Task): Promise<Result> {
  try {
    const replay = readWholeFile(file, options.max_bytes);
    const on_progress = (done: number, total: number): void => {
      progress[0] = done / total;
    };
    const { ok, ...verdict } = await verify_replay(replay, { ...options, on_progress });
    return { file, status: ok ? 'verified' : 'mismatch', ...verdict };
  } catch (error) {
    if (error instanceof FileError)
      return { file, status: 'unreadable', error: { code: 'unreadable_file', message: error.message } };
    if (!(error instanceof SurefootError)) throw error;
    const { code, message } = error;
    const status = code === 'start_differs' || code === 'not_an_input' ? 'refused' : 'unreadable';
    return { file, status, error: { code, message } };
  }
}
