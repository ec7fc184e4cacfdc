import { SurefootError } from '../error.js';
import { CommandLayout, METRE, VectorCommandLayout } from '../generated/layout.js';
import { writeVector } from '../host/fixed.js';
import type { Link } from '../host/link.js';
import { CommandWriter } from '../host/writer.js';
import type { Vector } from '../types.js';

export type Noun = 'body' | 'character';

/** The address of an object's record in the core, or zero. */
export function findRecord(link: Link, noun: Noun, id: number): number {
  return (noun === 'body' ? link.core.findBody(id) : link.core.findCharacter(id)) >>> 0;
}

/** Finds one object in the core by its id, so that a handle survives a restore. */
export class Locator {
  readonly link: Link;
  readonly id: number;
  private readonly noun: Noun;
  private epoch = -1;
  private address = 0;

  constructor(link: Link, noun: Noun, id: number) {
    this.link = link;
    this.noun = noun;
    this.id = id;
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
    const address = findRecord(this.link, this.noun, this.id);
    if (address === 0) {
      throw new SurefootError(
        'stale_handle',
        `There is no ${this.noun} ${this.id} any more: it was removed, or a restore undid it.`,
      );
    }
    this.address = address;
    this.epoch = this.link.epoch;
    return address;
  }
}

/** Gives the same handle for an id every time, and lets go of a removed one once the game has. */
export class Handles<Handle extends object> {
  private readonly live = new Map<number, Handle>();
  private readonly retired = new Map<number, WeakRef<Handle>>();
  private readonly create: (id: number) => Handle;
  private cleaner: FinalizationRegistry<number> | undefined;

  constructor(create: (id: number) => Handle) {
    this.create = create;
  }

  get(id: number): Handle {
    let handle = this.live.get(id);
    if (!handle) {
      handle = this.retired.get(id)?.deref() ?? this.create(id);
      this.retired.delete(id);
      this.live.set(id, handle);
    }
    return handle;
  }

  retire(id: number): void {
    const handle = this.live.get(id);
    if (!handle) return;
    this.live.delete(id);
    this.retired.set(id, new WeakRef(handle));
    this.cleaner ??= new FinalizationRegistry((gone) => {
      if (!this.retired.get(gone)?.deref()) this.retired.delete(gone);
    });
    this.cleaner.unregister(handle);
    this.cleaner.register(handle, id, handle);
  }
}
