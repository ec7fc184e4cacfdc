import { type ErrorCode, type ReplayOptions, type ReplayVerdict, SurefootError } from '../index.js';
import { admitReplay } from '../replay/admission.js';
import { readCore } from '../replay/read-core.js';
import { verifyAdmitted } from '../replay/verify.js';
import { FileError, readWholeFile } from './files.js';
import type { StartingWorld } from './starting-world.js';
import { type Grounds, groundsOf } from './verdict.js';

// What a worker thread of `surefoot verify` runs.

export type TaskOptions = Omit<ReplayOptions, 'world'> & { world?: StartingWorld };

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

/** One line of the report, as `--json` prints it. A `refused` replay is sound, but breaks a condition. */
export type Result =
  | ({ file: string; status: 'verified' } & Omit<ReplayVerdict, 'ok'> & Grounds)
  | ({ file: string; status: 'mismatch' } & Omit<ReplayVerdict, 'ok'>)
  | { file: string; status: 'refused' | 'unreadable'; error: Failure };

export default async function verifyFile({ file, options, progress }: Task): Promise<Result> {
  try {
    const admission = admitReplay(readWholeFile(file, options.max_bytes), { ...options, load_core: readCore });
    const { ok, ...verdict } = await verifyAdmitted(admission, (done, total) => {
      progress[0] = done / total;
    });
    if (!ok) return { file, status: 'mismatch', ...verdict };
    return { file, status: 'verified', ...verdict, ...groundsOf(admission, options.world !== undefined) };
  } catch (error) {
    if (error instanceof FileError)
      return { file, status: 'unreadable', error: { code: 'unreadable_file', message: error.message } };
    if (!(error instanceof SurefootError)) throw error;
    const { code, message } = error;
    const status = code === 'start_differs' || code === 'not_an_input' ? 'refused' : 'unreadable';
    return { file, status, error: { code, message } };
  }
}
