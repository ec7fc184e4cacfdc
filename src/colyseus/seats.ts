// Colyseus counts clients, and locks a room that has `maxClients` of them. But a bot has a seat and is no client, and a
// spectator is a client and has no seat. So seats are counted here, from the moment that matchmaking reserves one.
import type { Room } from '@colyseus/core';
import { callSafely, type Report } from '../net/callbacks.js';
import type { Roster } from '../net/roster.js';

/** What matchmaking uses of a room. There is no public hook between its choice of a room and its reservation. */
interface Reserver {
  readonly _reservedSeats: Record<string, unknown>;
  readonly _listing: { private?: boolean };
  _reserveSeat(sessionId: string, options?: unknown, ...rest: unknown[]): Promise<boolean>;
}

export class Seats {
  private readonly room: Reserver;
  private readonly roster: Roster;
  private readonly setPrivate: Room['setPrivate'];
  private readonly report: Report;
  /** Whether each session that is yet to join has asked to watch. */
  private readonly reserved = new Map<string, boolean>();
  private isPrivateByChoice: boolean;

  constructor(room: Room, roster: Roster, report: Report) {
    this.room = room as unknown as Reserver;
    this.roster = roster;
    this.report = report;
    this.isPrivateByChoice = this.room._listing.private === true;
    this.setPrivate = room.setPrivate.bind(room);
    room.setPrivate = (isPrivate = true, persist = true) => {
      this.isPrivateByChoice = isPrivate;
      return this.setPrivate(this.isHidden, persist);
    };
    const reserve = this.room._reserveSeat.bind(room);
    this.room._reserveSeat = (sessionId, options, ...rest) => {
      const [, , isReconnection] = rest;
      const proceed = (): Promise<boolean> => reserve(sessionId, options, ...rest);
      return isReconnection ? proceed() : this.reserve(sessionId, options, proceed);
    };
  }

  get hasFreeSeat(): boolean {
    return this.roster.playerCount + this.countReserved(false) < this.roster.limits.maxPlayers;
  }

  /** Ends a reservation, and returns whether it was a spectator's. */
  take(sessionId: string): boolean {
    const isSpectator = this.reserved.get(sessionId) === true;
    this.reserved.delete(sessionId);
    return isSpectator;
  }

  /** Tells matchmaking if the last seat has been taken, or one has come free. */
  update(): void {
    for (const sessionId of this.reserved.keys())
      if (!Object.hasOwn(this.room._reservedSeats, sessionId)) this.reserved.delete(sessionId);
    const { isHidden } = this;
    if (isHidden !== (this.room._listing.private === true)) callSafely(() => this.setPrivate(isHidden), this.report);
  }

  /** A private room is not offered to players, but a spectator can still join it by id. A locked one needs no hiding. */
  private get isHidden(): boolean {
    const { limits, players } = this.roster;
    const canStayUnlocked = limits.maxSpectators > 0 || players.some(({ isLocal, isClosed }) => isLocal && !isClosed);
    return this.isPrivateByChoice || (canStayUnlocked && !this.hasFreeSeat);
  }

  private countReserved(isSpectator: boolean): number {
    return [...this.reserved.values()].filter((kind) => kind === isSpectator).length;
  }

  private async reserve(sessionId: string, options: unknown, proceed: () => Promise<boolean>): Promise<boolean> {
    const { spectatorCount, limits } = this.roster;
    const isSpectator = (options as { spectator?: unknown } | undefined)?.spectator === true;
    // A refusal here can only say that the room is full, so a room that takes no spectators says so in `onJoin`.
    const hasRoom = isSpectator
      ? limits.maxSpectators === 0 || spectatorCount + this.countReserved(true) < limits.maxSpectators
      : this.hasFreeSeat;
    if (hasRoom) this.reserved.set(sessionId, isSpectator);
    const isReserved = hasRoom && (await proceed());
    // Matchmaking tries again at once, and must then choose another room.
    await this.setPrivate(this.isHidden);
    return isReserved;
  }
}
