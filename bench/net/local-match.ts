import {
  type Client,
  type ClientOptions,
  create_client,
  create_host,
  type Host,
  type InputOptions,
  type Peer,
} from 'surefoot/net';
import { createGame, type Scored } from '../../examples/server/game.js';
import { seededRandom } from '../../src/cli/random.js';

export const TICK_RATE = 60;
export const TICK = 1 / TICK_RATE;
export const PLAYERS = 8;
/** Ticks between two changes of a bot's input: five a second. */
const INPUT_PERIOD = 12;

/** Wanders and jumps near the middle of the level, where the platforms and the other players are. */
export function makeBot(client: Client<Scored>, seed: number, period = INPUT_PERIOD): (tick: number) => void {
  const random = seededRandom(Math.imul(seed, 0x9e37_79b9));
  return (tick) => {
    if ((tick + seed) % period !== 0) return;
    const { x, y } = client.character?.get_position() ?? { x: 0, y: 0 };
    const input: InputOptions = { x: 2 * random() - 1 - x / 20, y: 2 * random() - 1 - y / 20, jump: random() < 0.1 };
    client.set_input(input);
  };
}

export interface Member {
  client: Client<Scored>;
  peer: Peer;
  bot: (tick: number) => void;
}

/** A host and its clients in one process, joined by a lossless link. */
export class LocalMatch {
  readonly host: Host<Scored>;
  members: Member[] = [];
  /** Told of each packet as it reaches the host. */
  onPacket: ((player: number, packet: Uint8Array) => void) | undefined;
  /** What arrives in each coming frame. */
  private readonly toHost: (() => void)[][];
  private readonly toClients: (() => void)[][];

  private constructor(host: Host<Scored>, latency: number) {
    this.host = host;
    this.toHost = Array.from({ length: latency }, () => []);
    this.toClients = Array.from({ length: latency }, () => []);
  }

  /** `latency` is in ticks, one way, and at least 1. */
  static async create(latency: number): Promise<LocalMatch> {
    return new LocalMatch(create_host(await createGame()), latency);
  }

  async add(options: Omit<ClientOptions, 'send'>, period?: number): Promise<Member> {
    const game = await createGame();
    const peer: Peer = this.host.join({
      reliable: true,
      send: (packet) => this.toClients.at(-1)?.push(() => client.receive(packet)),
    });
    const arrive = (packet: Uint8Array): void => {
      this.onPacket?.(peer.player, packet);
      peer.receive(packet);
    };
    const client = create_client(game, {
      ...options,
      send: (packet) => this.toHost.at(-1)?.push(() => arrive(packet)),
      on_desync: ({ message }) => {
        throw new Error(message);
      },
    });
    const member = { client, peer, bot: makeBot(client, peer.player, period) };
    this.members.push(member);
    return member;
  }

  /** Delivers what is due and advances the host. The clients are left to the caller, who may time them. */
  advanceHost(): void {
    for (const queue of [this.toHost, this.toClients]) {
      queue.push([]);
      for (const deliver of queue.shift() ?? []) deliver();
    }
    this.host.advance(TICK);
  }

  frame(): void {
    this.advanceHost();
    for (const { client, bot } of this.members) client.advance(TICK, bot);
  }
}
