import type { Character } from '../api/character.js';
import { type InputFormat, isSilenced } from './input.js';
import type { SavedSeat } from './state.js';
import type { Input, Player } from './types.js';

/** In place of a character's id. */
export const NO_CHARACTER = 0;

/** What a seat needs of its simulation. */
interface Seating {
  readonly format: InputFormat;
  setCharacter(seat: Seat, character: unknown): void;
}

/** A player as a game's hooks see it. A change of input makes a new one. */
export class Seat implements Player, SavedSeat {
  readonly id: number;
  character: number;
  readonly input: Input;
  readonly previous: Input;
  readonly is_silent: boolean;
  readonly record: Uint8Array;
  readonly #seating: Seating;

  constructor(seating: Seating, { id, character, record }: SavedSeat, previous?: Input, input?: Input) {
    this.id = id;
    this.character = character;
    this.input = input ?? seating.format.decode(record);
    this.previous = previous ?? this.input;
    this.is_silent = isSilenced(record);
    this.record = record;
    this.#seating = seating;
  }

  get isSettled(): boolean {
    return this.previous === this.input;
  }

  /** The same player in the next tick, if its input has not changed. */
  settled(): Seat {
    return this.isSettled ? this : new Seat(this.#seating, this, this.input, this.input);
  }

  set_character(character: Character | number | undefined): void {
    this.#seating.setCharacter(this, character);
  }
}
