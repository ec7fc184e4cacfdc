import { Character } from '../api/character.js';
import { copyOf, NO_BYTES } from '../bytes/bytes.js';
import { fnv1a } from '../bytes/checksums.js';
import { SurefootError } from '../error.js';
import { checkBytes, wrongType } from '../host/encoding/values.js';
import { shortHashOf } from '../storage/snapshot-header.js';
import { isPromise, type Report, watch } from './callbacks.js';
import { ChangeKind, readChanges } from './changes.js';
import { decodeInput, RecordLayout } from './input.js';
import { checkGame } from './options.js';
import { makeSeat, type Seat, type State } from './state.js';
import type { Game, GameEvent, MatchEvent, Player } from './types.js';

function steer(character: Character, { input, previous }: Player): void {
  character.set_move(input.x, input.y, input.yaw);
  if (input.jump && !previous.jump) character.jump();
  if (previous.jump && !input.jump) character.release_jump();
  if (input.crouch || previous.crouch) character.set_crouch(input.crouch);
  if (input.drop && !previous.drop) character.drop_through();
}

function isSettled(seat: Seat): boolean {
  return seat.previous === seat.input;
}

/** A game and its players. The host and every client run the same changes through one of these. */
export class Simulation<Own extends GameEvent> {
  readonly game: Game<Own>;
  readonly report: Report;
  readonly tickRate: number;
  readonly recordBytes: number;
  readonly versionHash: number;
  tick: number;
  /** In order of id. Saved states share the list, so it is replaced and never changed. */
  seats: readonly Seat[] = [];

  private events: MatchEvent<Own>[] = [];
  private readonly spares: Uint8Array[] = [];

  constructor(game: Game<Own>, report: Report) {
    checkGame(game);
    this.game = game;
    this.report = report;
    this.tick = game.world.tick;
    this.tickRate = game.world.tick_rate;
    this.recordBytes = RecordLayout.data + (game.input_bytes ?? 0);
    this.versionHash = fnv1a(new TextEncoder().encode(game.version ?? ''));
  }

  seatOf(player: number | undefined): Seat | undefined {
    return this.seats.find((seat) => seat.id === player);
  }

  step(changes: Uint8Array): MatchEvent<Own>[] {
    const { game, report } = this;
    const { world } = game;
    this.events = [];
    this.tick++;
    if (changes.length > 0 || !this.seats.every(isSettled)) this.apply(changes);
    for (const seat of this.seats) {
      const character = world.get_character(seat.character);
      if (character && game.steer) watch(game.steer(character, seat), report);
      else if (character) steer(character, seat);
    }
    watch(game.before_step?.(this.seats, this.emit), report);
    const happened = world.step();
    for (const event of happened) this.events.push(event);
    watch(game.after_step?.(happened, this.seats, this.emit), report);
    if (world.tick !== this.tick) {
      const found = `The world is at tick ${world.tick}, but its match at ${this.tick}`;
      throw new SurefootError('invalid_value', `${found}: only the match may step or restore it.`);
    }
    return this.events;
  }

  /** Whether the game takes an input. */
  accepts(record: Uint8Array): boolean {
    if (!this.game.check_input) return true;
    const verdict = watch(this.game.check_input(decodeInput(record)), this.report);
    // A promise is truthy, and would let every input in.
    if (isPromise(verdict)) throw wrongType("What the game's check_input returns", 'true or false', verdict);
    return verdict;
  }

  save(): State {
    const world = this.game.world.save(this.spares.pop());
    const saved = this.game.save ? watch(this.game.save(), this.report) : NO_BYTES;
    const game = copyOf(checkBytes(saved, "What the game's save returns"));
    const hash = fnv1a(game, shortHashOf(world));
    return { tick: this.tick, hash, world, game, seats: this.seats };
  }

  restore(state: Omit<State, 'hash'>): void {
    this.game.world.restore(state.world);
    watch(this.game.restore?.(copyOf(state.game)), this.report);
    this.seats = state.seats;
    this.tick = state.tick;
  }

  /** Lets a later `save` write over a state that is no longer needed, unless `most` are waiting for that already. */
  recycle(state: State, most = Infinity): void {
    if (this.spares.length < most) this.spares.push(state.world);
  }

  private readonly emit = (event: Own): void => {
    if (typeof event?.type !== 'string') throw wrongType('An event', 'an object with a string as its type', event);
    this.events.push({ ...event, tick: this.tick });
  };

  private apply(changes: Uint8Array): void {
    const seats = this.seats.map((seat) => (isSettled(seat) ? seat : { ...seat, previous: seat.input }));
    readChanges(changes, this.recordBytes, (player, kind, bytes) => {
      const index = seats.findIndex((seat) => seat.id === player);
      if (index < 0) {
        if (kind !== ChangeKind.Join) return;
        seats.push(this.spawn(player, bytes));
        seats.sort((a, b) => a.id - b.id);
      } else if (kind === ChangeKind.Input) {
        seats[index] = makeSeat(player, seats[index].character, bytes, seats[index].previous);
      } else if (kind === ChangeKind.Leave) {
        this.despawn(seats.splice(index, 1)[0]);
      }
    });
    this.seats = seats;
  }

  private spawn(player: number, data: Uint8Array): Seat {
    const character = watch(this.game.spawn(player, data), this.report);
    if (!(character instanceof Character)) throw wrongType("What the game's spawn returns", 'a character', character);
    this.events.push({ type: 'player_joined', tick: this.tick, player, character: character.id });
    return makeSeat(player, character.id, new Uint8Array(this.recordBytes));
  }

  private despawn(seat: Seat): void {
    if (this.game.despawn) watch(this.game.despawn(seat), this.report);
    else this.game.world.get_character(seat.character)?.remove();
    this.events.push({ type: 'player_left', tick: this.tick, player: seat.id, character: seat.character });
  }
}
