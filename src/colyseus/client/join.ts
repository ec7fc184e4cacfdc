import type { Room } from '@colyseus/sdk';
import type { GameData } from '../../data-types.js';
import { SurefootError } from '../../error.js';
import { checkCallbacks, checkOptions } from '../../host/encoding/options.js';
import { wrongType } from '../../host/encoding/values.js';
import { callSafely } from '../../net/callbacks.js';
import { CLIENT_OPTIONS, clientOf, makeReplica } from '../../net/client.js';
import { checkTimeout } from '../../net/options.js';
import type { Client, ClientOptions, Game, GameEvent } from '../../net/types.js';
import { CHANNEL } from '../channel.js';
import { describeClose } from './close-codes.js';

export type JoinRoomOptions = Omit<ClientOptions, 'send' | 'reliable'>;

/** Plays in a room that `@colyseus/sdk` has joined or rejoined. Closing the client leaves the room. */
export function join_room<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
>(room: Room, game: Game<Own, Button, Data>, options: JoinRoomOptions = {}): Client<Own, Button, Data> {
  if (typeof room?.sendBytes !== 'function') throw wrongType('room', 'a room of @colyseus/sdk', room);
  checkCallbacks(checkOptions(options, 'join_room', CLIENT_OPTIONS), ['on_close']);
  const leave = (): void => {
    room.reconnection.maxRetries = 0;
    if (!room.connection.isOpen) return;
    const { report } = replica.simulation;
    callSafely(
      // A server that is silent would never answer a goodbye, and the socket would stay open.
      () => room.leave(replica.error?.code !== 'timed_out'),
      (error) => {
        report(error);
        callSafely(() => room.connection.close(), report);
      },
    );
  };
  const replica = makeReplica(game, {
    ...options,
    reliable: true,
    // The SDK would queue what is sent while it reconnects, and by then it is stale.
    send(packet) {
      if (room.connection.isOpen && !room.reconnection.isReconnecting) room.sendBytes(CHANNEL, packet);
    },
    on_close(error) {
      leave();
      return options.on_close?.(error);
    },
  });
  const client = clientOf(replica);
  // The server keeps the seat from the first moment, so there is no reason to give up on an early drop.
  room.reconnection.minUptime = 0;
  // The SDK counts tries, not time. Its own take its waits up to the longest, and these last out the timeout.
  room.reconnection.maxRetries += Math.ceil(
    (1000 * checkTimeout(options.timeout_seconds)) / room.reconnection.maxDelay,
  );
  room.onMessage(CHANNEL, client.receive);
  room.onReconnect(() => {
    // The SDK confirms the reconnection only after this call.
    if (client.status === 'closed') queueMicrotask(leave);
  });
  const lose = (message: string): void => {
    replica.uplink.ending ??= new SurefootError('connection_lost', message);
  };
  // Of a reconnection that is refused, the reason comes ahead of the close.
  let refusal: string | undefined;
  room.onError((_, message) => {
    refusal = message;
  });
  room.onLeave((code, reason) => lose(describeClose(code, reason || refusal)));
  if (!room.connection.isOpen && !room.reconnection.isReconnecting)
    lose('The connection closed before join_room was called.');
  return client as Client<Own, Button, Data>;
}
