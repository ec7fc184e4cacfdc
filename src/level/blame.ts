import type { ErrorCode } from '../error.js';
import { LevelError } from './error.js';

/** Says where a fault is that was found away from its file. */
export type Blame = (code: ErrorCode, reason: string) => LevelError;

export function blameFile(file: string): Blame {
  return (code, reason) => new LevelError(code, reason, { file });
}
