import { SurefootError } from '../error.js';
import { CommandLayout, METRE, VectorCommandLayout } from '../generated/layout.js';
import { writeVector } from '../host/fixed.js';
import { type Identities, type Identity, isSameObject } from '../host/identities.js';
import type { Link } from '../host/link.js';
import { findRecord, type Noun } from '../host/registry.js';
import { CommandWriter } from '../host/writer.js';
import type { Vector } from '../types.js';

export { findRecord, type Noun };

/** Finds one object in the core, so that a handle survives a restore, and never takes another object for its own. */
export class Locator {
  readonly link: Link;
  readonly id: number;
  private readonly noun: Noun;
  private readonly identity: Identity;
  private epoch = -1;
  private address = 0;

  constructor(link: Link, noun: Noun, identity: Identity) {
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
  queue(kind: number, bytes: number): number {
    this.find();
    return this.link.queue(kind, bytes, this.id);
  }

  /** Queues a command that starts as a `VectorCommand` does. */
  queueVector(kind: number, bytes: number, vector: Vector): number {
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
    if (address === 0 || !isSameObject(this.identity, link.registry[noun].find(id))) {
      const cause = `There is no ${noun} ${id} any more: it was removed, or a restore undid it.`;
      const heir = address === 0 ? '' : ` The ${noun} that has its id now is another, with a handle of its own.`;
      throw new SurefootError('stale_handle', cause + heir);
    }
    this.address = address;
    this.epoch = link.epoch;
    return address;
  }
}

/** Gives the same handle for an object every time. */
export class Handles<Handle extends object> {
  private readonly handles = new WeakMap<Identity, Handle>();
  private readonly identities: Identities;
  private readonly create: (identity: Identity) => Handle;

  constructor(identities: Identities, create: (identity: Identity) => Handle) {
    this.identities = identities;
    this.create = create;
  }

  /** Of the object that has the id now. There must be one. */
  get(id: number): Handle {
    const identity = this.identities.find(id) as Identity;
    let handle = this.handles.get(identity);
    if (!handle) {
      handle = this.create(identity);
      this.handles.set(identity, handle);
    }
    return handle;
  }
}
