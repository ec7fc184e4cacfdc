import { printable } from '../host/encoding/values.js';

/** Tells of something that is passed over, or read in part. `subject` is what it concerns, as a message names it. */
export type Note = (reason: string, subject?: string) => void;

/** Subjects that one note lists. */
const MAX_SHOWN_SUBJECTS = 8;

function word(reason: string, subjects: ReadonlySet<string>): string {
  const shown = [...subjects].slice(0, MAX_SHOWN_SUBJECTS).join(', ');
  const more = subjects.size > MAX_SHOWN_SUBJECTS ? ` and ${subjects.size - MAX_SHOWN_SUBJECTS} more` : '';
  return printable(`${reason}${shown && ': '}${shown}${more}.`);
}

/** The notes of one load: a line for each file and reason, however many objects it concerns. */
export class Notes {
  readonly #subjects = new Map<string, Set<string>>();

  of(file: string): Note {
    return (reason, subject) => {
      const key = `${file}: ${reason}`;
      const subjects = this.#subjects.get(key) ?? new Set();
      this.#subjects.set(key, subject === undefined ? subjects : subjects.add(subject));
    };
  }

  list(): string[] {
    return [...this.#subjects].map(([reason, subjects]) => word(reason, subjects));
  }
}
