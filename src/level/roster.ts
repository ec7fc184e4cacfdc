import { SurefootError } from '../error.js';
import { checkChoice } from '../host/encoding/options.js';
import { describe } from '../host/encoding/values.js';
import type { JsonFile, Path } from './json.js';

/** The most names that a message offers. */
const MAX_OFFERED_NAMES = 100;

const NOUNS = { bodies: 'body', joints: 'joint', characters: 'character' } as const;

export type Noun = (typeof NOUNS)[keyof typeof NOUNS];

/** The id of what has this name. */
export function findId(ids: ReadonlyMap<string, number>, name: string, noun: Noun): number {
  const id = ids.get(name);
  if (id !== undefined) return id;
  if (ids.size > 0 && ids.size <= MAX_OFFERED_NAMES)
    return checkChoice(name, `The name of a ${noun}`, Object.fromEntries(ids));
  throw new SurefootError('invalid_value', `The level has no ${noun} named ${describe(name)}.`);
}

/** The ids and names of a level's bodies, joints or characters. They are settled first, so any may refer to any. */
export class Roster {
  /** In the order of the file. */
  readonly ids: number[] = [];
  readonly #places = new Map<number, number>();
  readonly #named = new Map<string, number>();
  readonly #file: JsonFile;
  readonly #noun: Noun;

  constructor(file: JsonFile, list: keyof typeof NOUNS, entries: readonly { id?: number; name?: string }[]) {
    this.#file = file;
    this.#noun = NOUNS[list];
    let highest = 0;
    for (const [place, { id = highest + 1, name }] of entries.entries()) {
      if (this.#places.has(id))
        throw file.blame(list, place, 'id')('duplicate_id', `${list}[${this.placeOf(id)}] already has the id ${id}.`);
      const namesake = name === undefined ? undefined : this.#named.get(name.normalize());
      if (namesake !== undefined) {
        const reason = `${list}[${this.placeOf(namesake)}] already has the name ${describe(name)}.`;
        throw file.blame(list, place, 'name')('duplicate_id', reason);
      }
      highest = Math.max(highest, id);
      this.ids.push(id);
      this.#places.set(id, place);
      if (name !== undefined) this.#named.set(name.normalize(), id);
    }
  }

  placeOf(id: number): number {
    return this.#places.get(id) as number;
  }

  /** The id that the name or id at `path` stands for. */
  resolve(reference: string | number, path: Path): number {
    const blame = this.#file.blame(...path);
    if (typeof reference === 'number') {
      if (this.#places.has(reference)) return reference;
      throw blame('invalid_value', `The level has no ${this.#noun} with the id ${reference}.`);
    }
    try {
      return findId(this.#named, reference.normalize(), this.#noun);
    } catch (error) {
      throw error instanceof SurefootError ? blame(error.code, error.message) : error;
    }
  }
}
