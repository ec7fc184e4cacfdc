import type { Character } from '../api/character.js';
import type { World } from '../api/world.js';
import type { Link } from '../host/link.js';
import { findRecord } from '../host/records/memory.js';

export interface Member {
  readonly character: Character;
  /** The address of its record in the core. */
  readonly record: number;
}

/** The world's characters in order of id. The list is the same object for as long as it is right. */
export class Roster {
  private readonly world: World;
  private readonly link: Link;
  private epoch = -1;
  private list: readonly Member[] = [];

  constructor(world: World, link: Link) {
    this.world = world;
    this.link = link;
  }

  get members(): readonly Member[] {
    const { link } = this;
    link.flush();
    if (this.epoch !== link.epoch) {
      this.epoch = link.epoch;
      this.list = this.world
        .get_characters()
        .map((character) => ({ character, record: findRecord(link, 'character', character.id) }));
    }
    return this.list;
  }
}
