import { type ErrorCode, SurefootError } from '../error.js';
import { printable } from '../host/encoding/values.js';

/** @internal */
export interface Place {
  file: string;
  line?: number;
  column?: number;
  field?: string;
}

/** A fault in a level or mesh file. The message starts with `file:line:column:`, as far as those are known. */
export class LevelError extends SurefootError {
  /** The file at fault, which may be a mesh that the level names. */
  readonly file: string;
  /** From 1. A binary file has none. */
  readonly line: number | undefined;
  /** From 1. */
  readonly column: number | undefined;
  /** Such as `bodies[2].shape.radius`. */
  readonly field: string | undefined;

  /** @internal */
  constructor(code: ErrorCode, reason: string, { file, line, column, field }: Place) {
    super(code, printable(`${[file, line, column].filter((part) => part !== undefined).join(':')}: ${reason}`));
    this.file = file;
    this.line = line;
    this.column = column;
    this.field = field;
  }
}
