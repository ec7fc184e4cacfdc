import { describe } from '../arguments/values.js';
import type { Blame } from './error.js';
import type { Part } from './part.js';
import type { MeshOptions } from './types.js';

/** Names that a message lists. */
const MAX_SHOWN_NAMES = 12;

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

/** A pattern that fits nothing is refused: an object renamed since would otherwise vanish, or appear, unnoticed. */
function findNames(patterns: readonly string[], names: readonly string[], blame: Blame): Set<string> {
  const found = new Set<string>();
  for (const pattern of patterns) {
    // An accent is one letter or two, as the system that typed it likes.
    const pieces = pattern.normalize().split('*');
    const fitting = names.filter((name) => matches(pieces, name.normalize()));
    if (fitting.length === 0) {
      const shown = names.slice(0, MAX_SHOWN_NAMES).map(describe).join(', ') || 'no names';
      const more = names.length > MAX_SHOWN_NAMES ? ` and ${names.length - MAX_SHOWN_NAMES} more` : '';
      throw blame('invalid_value', `Nothing with faces is named ${describe(pattern)}. The mesh has ${shown}${more}.`);
    }
    for (const name of fitting) found.add(name);
  }
  return found;
}

export function selectParts(
  parts: readonly Part[],
  { include, exclude = [] }: MeshOptions,
  blameOption: (option: 'include' | 'exclude') => Blame,
): readonly Part[] {
  if (!include && exclude.length === 0) return parts;
  const names = new Set<string>();
  for (const part of parts) for (const name of part.names) names.add(name);
  const included = include && findNames(include, [...names], blameOption('include'));
  const excluded = findNames(exclude, [...names], blameOption('exclude'));
  const selected = parts.filter(
    (part) =>
      (!included || part.names.some((name) => included.has(name))) && !part.names.some((name) => excluded.has(name)),
  );
  if (selected.length === 0) throw blameOption(exclude.length ? 'exclude' : 'include')('bad_shape', 'No face is left.');
  return selected;
}
