import { Character } from '../api/character.js';
import { findCharacter } from '../api/references.js';
import { World } from '../api/world.js';
import { copyOf, NO_BYTES } from '../bytes/bytes.js';
import { fnv1a, mix } from '../bytes/checksums.js';
import { SurefootError } from '../error.js';
import { checkBytes, wrongType } from '../host/encoding/values.js';
import { shortHashOf } from '../storage/snapshot-header.js';
import type { WorldEvent } from '../types.js';
import { isPromise, type Report, watch } from './callbacks.js';
import { ChangeKind, readChanges } from './changes.js';
import { copyPlain } from './event-copy.js';
import { InputFormat } from './input.js';
import { checkGame } from './options.js';
import { NO_CHARACTER, Seat } from './seat.js';
import type { SavedSeat, State } from './state.js';
import { default_steer } from './steering.js';
import type { Game, GameEvent, MatchEvent } from './types.js';

const usedWorlds = new WeakSet<World>();

/** A game and its players. The host and every client run the same changes through one of these. */
export class Simulation<Own extends GameEvent> {
  readonly game: Game<Own>;
  readonly report: Report;
  readonly tickRate: number;
  readonly format: InputFormat;
  readonly recordBytes: number;
  readonly versionHash: number;
  /** Whether another match, or another match replay, has had the game's world. */
  readonly isReused: boolean;
  tick: number;
  /** In order of id. The game may keep the list, so it is replaced and never changed. */
  seats: readonly Seat[] = [];
  /** The game's own among the events of the last tick. */
  readonly emitted: (Own & { tick: number })[] = [];

  /** The seats as states share them, until one changes. */
  private savedSeats: readonly SavedSeat[] | undefined;
  private isInTick = false;
  private events: MatchEvent<Own>[] = [];
  private readonly spares: Uint8Array[] = [];

  constructor(game: Game<Own>, report: Report) {
    checkGame(game);
    this.game = game;
    this.report = report;
    this.isReused = usedWorlds.has(game.world);
    usedWorlds.add(game.world);
    this.tick = game.world.tick;
    this.tickRate = game.world.tick_rate;
    this.format = new InputFormat(game.buttons ?? [], game.input_bytes ?? 0);
    this.recordBytes = this.format.recordBytes;
    this.versionHash = fnv1a(new TextEncoder().encode(game.version ?? ''));
  }

  seatOf(player: number | undefined): Seat | undefined {
    return this.seats.find((seat) => seat.id === player);
  }

  characterOf(player: number | undefined): Character | undefined {
    return this.game.world.get_character(this.seatOf(player)?.character ?? NO_CHARACTER);
  }

  step(changes: Uint8Array): MatchEvent<Own>[] {
    this.events = [];
    this.emitted.length = 0;
    this.tick++;
    this.isInTick = true;
    try {
      this.runTick(changes);
    } finally {
      this.isInTick = false;
    }
    return this.events;
  }

  /** Whether the game takes an input. */
  accepts(record: Uint8Array): boolean {
    if (!this.game.check_input) return true;
    const verdict = watch(this.game.check_input(this.format.decode(record)), this.report);
    // A promise is truthy, and would let every input in.
    if (isPromise(verdict)) throw wrongType("What the game's check_input returns", 'true or false', verdict);
    return verdict;
  }

  /** For a record that is made of a player's several. The player is not to blame for it, so an error is only a no. */
  acceptsMixture(record: Uint8Array): boolean {
    try {
      return this.accepts(record);
    } catch (error) {
      this.report(error);
      return false;
    }
  }

  setCharacter(given: Seat, character: unknown): void {
    if (!this.isInTick) {
      const message = "set_character is for the hooks of a tick, which every machine runs. Try the host's command.";
      throw new SurefootError('out_of_turn', message);
    }
    const seat = this.seatOf(given.id);
    if (!seat) throw new SurefootError('stale_handle', `Player ${given.id} has left the match.`);
    const id = character === undefined || character === NO_CHARACTER ? NO_CHARACTER : this.idOf(character);
    const former = id === seat.character ? undefined : this.game.world.get_character(seat.character);
    // These hold until changed, and nobody may be left to change them.
    former?.set_move(0, 0);
    if (seat.input.rise || seat.previous.rise) former?.set_rise(0);
    if (seat.input.crouch || seat.previous.crouch) former?.set_crouch(false);
    seat.character = given.character = id;
    this.savedSeats = undefined;
  }

  save(): State {
    const world = this.game.world.save(this.spares.pop());
    const saved = this.game.save ? watch(this.game.save(), this.report) : NO_BYTES;
    const game = copyOf(checkBytes(saved, "What the game's save returns"));
    this.savedSeats ??= this.seats.map(({ id, character, record }) => ({ id, character, record }));
    let hash = fnv1a(game, shortHashOf(world));
    for (const { id, character } of this.seats) hash = mix(mix(hash, id), character) >>> 0;
    return { tick: this.tick, hash, world, game, seats: this.savedSeats };
  }

  restore(state: Omit<State, 'hash'>): void {
    this.game.world.restore(state.world);
    watch(this.game.restore?.(copyOf(state.game)), this.report);
    this.seats = state.seats.map((saved) => new Seat(this, saved));
    this.savedSeats = state.seats;
    this.tick = state.tick;
  }

  /** Lets a later `save` write over a state that is no longer needed, unless `most` are waiting for that already. */
  recycle(state: State, most = Infinity): void {
    if (this.spares.length < most && !state.isLent) this.spares.push(state.world);
  }

  private readonly emit = (event: Own): void => {
    if (typeof event?.type !== 'string') throw wrongType('An event', 'an object with a string as its type', event);
    const stamped = copyPlain({ ...event, tick: this.tick });
    this.events.push(stamped);
    this.emitted.push(stamped);
  };

  private runTick(changes: Uint8Array): void {
    const { game, report } = this;
    if (!this.seats.every((seat) => seat.isSettled)) this.seats = this.seats.map((seat) => seat.settled());
    if (changes.length > 0) this.apply(changes);
    for (const seat of this.seats) {
      const character = game.world.get_character(seat.character);
      if (character && game.steer) watch(game.steer(character, seat), report);
      else if (character) default_steer(character, seat);
    }
    watch(game.before_step?.(this.seats, this.emit), report);
    this.expectTick(this.tick - 1);
    const happened = game.step ? this.checkStep(watch(game.step(), report)) : game.world.step();
    for (const event of happened) this.events.push(event);
    watch(game.after_step?.(happened, this.seats, this.emit), report);
    this.expectTick(this.tick);
  }

  private expectTick(tick: number): void {
    const { world } = this.game;
    if (world.tick === tick) return;
    const found = `The world is at tick ${world.tick}, but its match at ${tick}`;
    throw new SurefootError('invalid_value', `${found}: only the match may step or restore it.`);
  }

  private checkStep(events: readonly WorldEvent[]): readonly WorldEvent[] {
    if (!Array.isArray(events)) throw wrongType("What the game's step returns", "the world's events", events);
    const steps = this.game.world.tick - (this.tick - 1);
    if (steps === 1) return events;
    throw new SurefootError('invalid_value', `The game's step must step the world once, not ${steps} times.`);
  }

  private apply(changes: Uint8Array): void {
    const seats = [...this.seats];
    this.seats = seats;
    this.savedSeats = undefined;
    readChanges(changes, this.recordBytes, (player, kind, bytes) => {
      const index = seats.findIndex((seat) => seat.id === player);
      if (kind === ChangeKind.Command) {
        watch(this.game.on_command?.(bytes, this.emit, seats), this.report);
      } else if (index < 0) {
        if (kind !== ChangeKind.Join) return;
        seats.push(this.spawn(player, bytes));
        seats.sort((a, b) => a.id - b.id);
      } else if (kind === ChangeKind.Input) {
        const { character, previous } = seats[index];
        seats[index] = new Seat(this, { id: player, character, record: bytes }, previous);
      } else if (kind === ChangeKind.Leave) {
        this.despawn(seats[index]);
        seats.splice(index, 1);
      }
    });
  }

  private idOf(character: unknown): number {
    const { world } = this.game;
    return findCharacter(world, World.linkOf(world), character, 'character').id;
  }

  private spawn(player: number, data: Uint8Array): Seat {
    const spawned: unknown = watch(this.game.spawn(player, data), this.report);
    if (spawned !== undefined && typeof spawned !== 'number' && !(spawned instanceof Character))
      throw wrongType("What the game's spawn returns", 'a character, its id or nothing', spawned);
    const character = spawned === undefined ? NO_CHARACTER : this.idOf(spawned);
    this.events.push({ type: 'player_joined', tick: this.tick, player, character });
    return new Seat(this, { id: player, character, record: this.format.rest });
  }

  private despawn(seat: Seat): void {
    const { id: player, character } = seat;
    if (this.game.despawn) watch(this.game.despawn(seat), this.report);
    else this.game.world.get_character(character)?.remove();
    this.events.push({ type: 'player_left', tick: this.tick, player, character });
  }
}
