import type { Identities, Identity } from '../host/identities.js';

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
