import { areBytesEqual, NO_BYTES } from '../bytes/bytes.js';
import type { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { ChangeKind, NO_PLAYER, writeChange } from './changes.js';
import type { Member } from './member.js';
import type { SavedSeat } from './state.js';

export interface RosterLimits {
  maxPlayers: number;
  maxSpectators: number;
}

export function matchFull({ maxPlayers }: RosterLimits): SurefootError {
  return new SurefootError('limit_exceeded', `The match is full: max_players is ${maxPlayers}.`);
}

function countOpen(members: readonly Member[]): number {
  return members.filter(({ isClosed }) => !isClosed).length;
}

/** Who is in a match, and what they bring to each tick. Its lists are replaced and never changed. */
export class Roster {
  readonly limits: RosterLimits;
  /** In order of id. A closed one stays until the tick in which it leaves. */
  players: readonly Member[] = [];

  /** They are kept apart, so that nothing of theirs can reach a tick. */
  private spectators: readonly Member[] = [];
  private readonly rest: Uint8Array;
  private lastPlayer = 0;

  /** `rest` is the input that a player has when it joins. */
  constructor(limits: RosterLimits, rest: Uint8Array) {
    this.limits = limits;
    this.rest = rest;
  }

  get playerCount(): number {
    return countOpen(this.players);
  }

  get spectatorCount(): number {
    return countOpen(this.spectators);
  }

  addPlayer<Kind extends Member>(make: (player: number) => Kind): Kind {
    if (this.playerCount >= this.limits.maxPlayers) throw matchFull(this.limits);
    const member = make(++this.lastPlayer);
    this.players = [...this.players, member];
    return member;
  }

  addSpectator<Kind extends Member>(make: (player: number) => Kind): Kind {
    const { maxSpectators } = this.limits;
    if (this.spectatorCount >= maxSpectators)
      throw new SurefootError('limit_exceeded', `No more may watch the match: max_spectators is ${maxSpectators}.`);
    const member = make(NO_PLAYER);
    this.spectators = [...this.spectators, member];
    return member;
  }

  /** Whether every player who is worth waiting for has sent its input for a tick. */
  hasInputFor(tick: number): boolean {
    return this.players.every(({ isClosed, isPunctual, inputs }) => isClosed || !isPunctual || inputs.newest >= tick);
  }

  /** Writes the joins, inputs and leaves of a tick. `seats` are the players of the tick before. */
  writeChanges(changes: ByteWriter, tick: number, seats: readonly SavedSeat[]): void {
    let index = 0;
    let leavers: Member[] | undefined;
    for (const member of this.players) {
      const { player } = member;
      const seat = seats[index]?.id === player ? seats[index++] : undefined;
      if (member.isClosed) {
        leavers = [...(leavers ?? []), member];
        if (seat) writeChange(changes, player, ChangeKind.Leave, NO_BYTES);
      } else if (member.isGreeted) {
        if (!seat) writeChange(changes, player, ChangeKind.Join, member.data);
        member.isSeated = true;
        const record = member.inputs.take(tick);
        member.isPunctual = member.inputs.newest >= tick;
        if (record === member.taken) continue;
        member.taken = record;
        if (!areBytesEqual(record, seat?.record ?? this.rest)) writeChange(changes, player, ChangeKind.Input, record);
      }
    }
    if (leavers) this.players = this.players.filter((member) => !leavers.includes(member));
  }

  /** Lets in the spectators who have been heard, and forgets those who have gone. */
  admitSpectators(): void {
    if (this.spectators.some(({ isClosed }) => isClosed))
      this.spectators = this.spectators.filter(({ isClosed }) => !isClosed);
    for (const spectator of this.spectators) spectator.isSeated = spectator.isGreeted;
  }
}
