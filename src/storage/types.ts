import type { Rotation, Vector } from '../types.js';

export type FieldValue = number | string | boolean | null | Vector | Rotation;

/** The first place where two states part. */
export interface Difference {
  /** Only `sync_test` gives `game`, for the game's own state, and `events`. */
  object: 'world' | 'body' | 'character' | 'joint' | 'game' | 'events';
  /** Of the body, character or joint. */
  id?: number;
  /** For people to read: the names of inner state may change with the rules version. */
  field: string;
  first: FieldValue;
  second: FieldValue;
  unit?: string;
}
