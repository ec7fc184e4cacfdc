import { BodyLayout, WorldStateLayout } from '../../generated/layout.js';
import type { CoreExports } from '../instance.js';

export type Noun = 'body' | 'character';

/** What it takes to read a world's records. A record is known by its address, and queued commands have not reached it. */
export interface CoreMemory {
  readonly core: CoreExports;
  /** Any call that may allocate replaces it. */
  readonly words: Int32Array;
  /** An unsigned 32-bit field of a record. */
  field(address: number, offset: number): number;
  /** An unsigned 32-bit field of the `WorldState`. */
  stateField(offset: number): number;
}

/** The address of an object's record, or zero. */
export function findRecord({ core }: CoreMemory, noun: Noun, id: number): number {
  return (noun === 'body' ? core.findBody(id) : core.findCharacter(id)) >>> 0;
}

/** In rising order. */
export function idsOf(memory: CoreMemory, noun: Noun): number[] {
  const recordAt = noun === 'body' ? memory.core.bodyAt : memory.core.characterAt;
  const ids: number[] = [];
  // Both kinds of record start with their id.
  for (let record = recordAt(0); record !== 0; record = recordAt(ids.length))
    ids.push(memory.field(record, BodyLayout.id));
  return ids;
}

/** The bodies that the last restore has added or removed. */
export function turnoverIds({ core }: CoreMemory): number[] {
  const ids: number[] = [];
  for (let id = core.turnover(0); id !== 0; id = core.turnover(ids.length)) ids.push(id >>> 0);
  return ids;
}

/** Of all that the world has ever had. */
export function highestId(memory: CoreMemory, noun: Noun): number {
  return memory.stateField(noun === 'body' ? WorldStateLayout.highestBodyId : WorldStateLayout.highestCharacterId);
}
