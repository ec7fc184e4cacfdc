import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CloseCode, type Room } from '@colyseus/sdk';
import { verify_replay } from 'surefoot';
import { type JoinRoomOptions, join_room } from 'surefoot/colyseus';
import { type Client, type CreateGame, type Desync, type Game, type GameEvent, verify_match } from 'surefoot/net';
import { expect, onTestFinished } from 'vitest';
import { createArena, wander } from '../net/arena.js';
import { until } from './processes.js';

/** A client that plays by itself, in real time. */
export class Bot<Own extends GameEvent = GameEvent> {
  readonly room: Room;
  readonly client: Client<Own>;
  readonly desyncs: Desync[] = [];
  readonly confirmed: GameEvent[] = [];
  private readonly timer: NodeJS.Timeout;

  constructor(room: Room, game: Game<Own>, options: JoinRoomOptions = {}) {
    const client = join_room(room, game, { ...options, on_desync: (desync) => this.desyncs.push(desync) });
    this.room = room;
    this.client = client;
    let last = performance.now();
    this.timer = setInterval(() => {
      const now = performance.now();
      const input = wander(client.player ?? 0, 20);
      const { confirmed } = client.advance((now - last) / 1000, (tick) =>
        client.set_input({ ...input(tick), data: undefined }),
      );
      this.confirmed.push(...confirmed);
      last = now;
    }, 16);
    onTestFinished(() => {
      this.freeze();
      client.close();
    });
  }

  freeze(): void {
    clearInterval(this.timer);
  }

  /** Breaks the connection as a network does, with no goodbye. */
  cut(): void {
    const { ws } = this.room.connection.transport as unknown as { ws: { terminate?(): void } };
    // Node's own WebSocket, from version 22 on, can only close.
    if (ws.terminate) ws.terminate();
    else this.room.connection.close(CloseCode.MAY_TRY_RECONNECT);
  }
}

export async function play(bots: readonly Bot[], ticks: number): Promise<void> {
  const check = (isDone: (client: Client<GameEvent>) => unknown) => (): boolean =>
    bots.every(({ client }) => {
      if (client.status === 'closed') throw client.error ?? new Error('A client has left.');
      return isDone(client);
    });
  await until(
    'all are in the match',
    check((client) => client.character || client.is_spectator),
  );
  const goal = Math.max(...bots.map(({ client }) => client.confirmed_tick)) + ticks;
  await until(
    `all have confirmed tick ${goal}`,
    check((client) => client.confirmed_tick >= goal),
  );
}

/** Expects the bots of one room to have ended on the last tick and hash of both its replays. */
export async function expectSameEnd(
  bots: readonly Bot[],
  replays: string,
  createGame: CreateGame<GameEvent> = createArena,
): Promise<void> {
  const find = (extension: string): string | undefined =>
    readdirSync(replays).find((name) => name.endsWith(`-${bots[0].room.roomId}.${extension}`));
  const read = (extension: string): Buffer => readFileSync(join(replays, find(extension) ?? ''));
  const isClosed = ({ client }: Bot): boolean => client.status === 'closed';
  await until('the match has ended', () => bots.every(isClosed) && find('replay') && find('match'));
  const verdict = await verify_replay(read('replay'));
  expect(verdict.ok).toBe(true);
  const { ticks, hash } = verdict;
  expect(await verify_match(read('match'), createGame, { trust_host: true })).toMatchObject({ ok: true, ticks, hash });
  for (const { client, desyncs } of bots) {
    expect([client.error?.code, desyncs]).toEqual(['match_closed', []]);
    expect([client.world.tick, client.world.hash()]).toEqual([verdict.ticks, verdict.hash]);
  }
}
