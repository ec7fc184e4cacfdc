import { SurefootError } from '../error.js';
import { CommandLayout, METRE, VectorCommandLayout } from '../generated/layout.js';
import type { Vector } from '../types.js';
import { writeVector } from './fixed.js';
import { type Identity, isSameObject } from './identities.js';
import type { Link } from './link.js';
import { findRecord, type Kind } from './records/memory.js';
import { CommandWriter } from './writer.js';

/** Finds one object in the core, so that a handle survives a restore, and never takes another object for its own. */
export class Locator {
  readonly link: Link;
  readonly id: number;
  private readonly noun: Kind;
  private readonly identity: Identity;
  private epoch = -1;
  private address = 0;

  constructor(link: Link, noun: Kind, identity: Identity) {
    this.link = link;
    this.noun = noun;
    this.id = identity.id;
    this.identity = identity;
  }

  /** The record's address. Queued commands have not reached it yet. Throws if the object is gone. */
  find(): number {
    return this.epoch === this.link.epoch ? this.address : this.findAgain();
  }

  /** The record's address, with every command applied. */
  current(): number {
    this.link.flush();
    return this.find();
  }

  /** Queues a command for this object, and returns the index of its first word. */
  queue(kind: number, bytes: number = CommandLayout.BYTES): number {
    this.find();
    return this.link.queue(kind, bytes, this.id);
  }

  /** Queues a command that starts as a `VectorCommand` does. */
  queueVector(kind: number, vector: Vector, bytes: number = VectorCommandLayout.BYTES): number {
    const command = this.queue(kind, bytes);
    writeVector(this.link.words, command + VectorCommandLayout.x / 4, vector, METRE);
    return command;
  }

  remove(kind: number): void {
    this.find();
    this.link.submit(new CommandWriter(CommandLayout.BYTES).finish(kind, this.id));
  }

  private findAgain(): number {
    const { link, noun, id } = this;
    const address = findRecord(link, noun, id);
    if (address === 0 || !isSameObject(this.identity, link.registry[noun].find(id))) throw this.staleError(address);
    this.address = address;
    this.epoch = link.epoch;
    return address;
  }

  /** Kept out of `findAgain`, which must stay small enough for V8 to inline into every call on a handle. */
  private staleError(address: number): SurefootError {
    const { noun, id } = this;
    const cause = `There is no ${noun} ${id} any more: it was removed, or a restore undid it.`;
    const heir = address === 0 ? '' : ` The ${noun} that has its id now is another, with a handle of its own.`;
    return new SurefootError('stale_handle', cause + heir);
  }
}
