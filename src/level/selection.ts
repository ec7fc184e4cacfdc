import { describe } from '../host/encoding/values.js';
import type { Blame } from './blame.js';
import { MAX_NAME_MATCHES } from './limits.js';
import type { MeshOptions } from './types.js';

/** Names that a message lists. */
const MAX_SHOWN_NAMES = 12;

interface Named {
  names: readonly string[];
}

/** With no regular expression, whose backtracking a pattern of many stars could make endless. */
function matches(pieces: readonly string[], name: string): boolean {
  if (pieces.length === 1) return name === pieces[0];
  if (!name.startsWith(pieces[0])) return false;
  let from = pieces[0].length;
  for (const piece of pieces.slice(1, -1)) {
    const at = name.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return name.slice(from).endsWith(pieces[pieces.length - 1]);
}

function indexNames(parts: readonly Named[]): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (const [place, { names }] of parts.entries()) {
    // An accent is one letter or two, as the system that typed it likes.
    for (const name of names.map((each) => each.normalize())) {
      const places = index.get(name);
      if (places) places.push(place);
      else index.set(name, [place]);
    }
  }
  return index;
}

function explainNoFit(pattern: string, names: readonly string[]): string {
  const shown = names.slice(0, MAX_SHOWN_NAMES).map(describe).join(', ') || 'no names';
  const more = names.length > MAX_SHOWN_NAMES ? ` and ${names.length - MAX_SHOWN_NAMES} more` : '';
  return `Nothing with faces is named ${describe(pattern)}. The mesh has ${shown}${more}.`;
}

/** The parts of one file. A level may pick from them once for each of its bodies, so they are indexed by name. */
export class PartList<Part extends Named> {
  readonly #parts: readonly Part[];
  #index: Map<string, number[]> | undefined;
  #matchCount = 0;

  constructor(parts: readonly Part[]) {
    this.#parts = parts;
  }

  /** In the order of the file. */
  select(
    { include, exclude = [] }: MeshOptions,
    blameOption: (option: 'include' | 'exclude') => Blame,
  ): readonly Part[] {
    if (!include && exclude.length === 0) return this.#parts;
    if (!include) this.#spend(this.#parts.length, blameOption('exclude'));
    const included = include
      ? [...this.#find(include, blameOption('include'))].sort((a, b) => a - b)
      : [...this.#parts.keys()];
    const excluded = this.#find(exclude, blameOption('exclude'));
    const selected = included.filter((place) => !excluded.has(place)).map((place) => this.#parts[place]);
    if (selected.length > 0) return selected;
    throw blameOption(exclude.length ? 'exclude' : 'include')('bad_shape', 'No face is left.');
  }

  /** A pattern that fits nothing is refused: an object renamed since would otherwise vanish, or appear, unnoticed. */
  #find(patterns: readonly string[], blame: Blame): Set<number> {
    this.#index ??= indexNames(this.#parts);
    const index = this.#index;
    this.#spend(index.size * patterns.filter((pattern) => pattern.includes('*')).length, blame);
    const found = new Set<number>();
    for (const pattern of patterns) {
      const pieces = pattern.normalize().split('*');
      const candidates = pieces.length > 1 ? [...index.keys()] : pieces;
      const fitting = candidates.filter((name) => matches(pieces, name) && index.has(name));
      if (fitting.length === 0) throw blame('invalid_value', explainNoFit(pattern, [...index.keys()]));
      for (const name of fitting) {
        const places = index.get(name) as number[];
        this.#spend(places.length, blame);
        for (const place of places) found.add(place);
      }
    }
    return found;
  }

  #spend(count: number, blame: Blame): void {
    this.#matchCount += count;
    if (this.#matchCount > MAX_NAME_MATCHES)
      throw blame(
        'limit_exceeded',
        `Picking from this file takes more than ${MAX_NAME_MATCHES} matches of names; split it.`,
      );
  }
}
