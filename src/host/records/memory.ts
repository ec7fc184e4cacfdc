import { BodyLayout, DynamicsStateLayout, WorldStateLayout } from '../../generated/layout.js';
import type { CoreExports } from '../instance.js';

/** What has a pose. */
export type Noun = 'body' | 'character';
/** What has an id and a handle. */
export type Kind = Noun | 'joint';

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
export function findRecord({ core }: CoreMemory, noun: Kind, id: number): number {
  if (noun === 'joint') return core.findJoint(id) >>> 0;
  return (noun === 'body' ? core.findBody(id) : core.findCharacter(id)) >>> 0;
}

/** In rising order. */
export function idsOf(memory: CoreMemory, noun: Kind): number[] {
  const recordAt = memory.core[`${noun}At`];
  const ids: number[] = [];
  // Each kind of record starts with its id.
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
export function highestId(memory: CoreMemory, noun: Kind): number {
  if (noun === 'joint') return memory.field(memory.core.dynamicsAddress(), DynamicsStateLayout.highestJointId);
  return memory.stateField(noun === 'body' ? WorldStateLayout.highestBodyId : WorldStateLayout.highestCharacterId);
}
