// All that a room does below Colyseus's public hooks: with its frames, its count of messages and its sockets.
import type { Client, ClientPrivate, Room } from '@colyseus/core';
import { SurefootError } from '../error.js';
import { callSafely, type Report } from '../net/callbacks.js';
import { malformed } from '../net/packet.js';
import { MAX_STATE_BYTES } from '../net/protocol.js';
import type { Send } from '../net/types.js';
import { isOurs, messageOf, packetIn } from './messages.js';

/** Bytes waiting on a socket. A client that lets more pile up is not reading. */
const MAX_BACKLOG_BYTES = 2 * MAX_STATE_BYTES;

/** Takes a client's seat away. */
export type Drop = (client: Client, error: SurefootError) => void;

/** The method through which Colyseus reads every frame. It has no public hook that comes before its decoder. */
interface FrameReader {
  _onMessage(client: Client & ClientPrivate, frame: Uint8Array): void;
}

/** Just after `onReconnect`, Colyseus reads `WebSocket.OPEN` from a global that Node 20 lacks, and so refuses everyone. */
export function lendWebSocketGlobal(): void {
  if ('WebSocket' in globalThis) return;
  Object.assign(globalThis, { WebSocket: { OPEN: 1 } });
  setImmediate(() => Reflect.deleteProperty(globalThis, 'WebSocket'));
}

/** Watches a client's socket, and returns the way to send over it. */
export function attach(client: Client, drop: Drop, report: Report): Send {
  const socket = client.ref as Client['ref'] & { bufferedAmount?: number; terminate?(): void };
  // These are breaches of the WebSocket protocol, not failures of the network, so no seat is kept.
  socket.on('error', ({ code }: { code?: string }) => {
    if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH')
      drop(client, new SurefootError('oversized_packet', "A message is larger than the transport's maxPayload."));
    else if (code?.startsWith('WS_ERR_')) drop(client, malformed('it is no WebSocket frame'));
  });
  // Colyseus closes a socket in a promise that nothing catches.
  const leave = client.leave.bind(client);
  client.leave = (code, reason) =>
    callSafely(
      () => leave(code, reason),
      (error) => {
        report(error);
        callSafely(() => socket.terminate?.(), report);
      },
    );
  return (packet) => {
    if ((socket.bufferedAmount ?? 0) <= MAX_BACKLOG_BYTES) client.enqueueRaw(messageOf(packet));
    else drop(client, new SurefootError('connection_lost', 'The client does not read what it is sent.'));
  };
}

/** Drops the sender of a message that has no handler. A subclass's own handler for `*` takes them all. */
export function dropUnhandled(room: Room, drop: Drop): void {
  const { onMessageEvents } = room as unknown as { onMessageEvents: { events: Record<string, unknown[]> } };
  room.onMessage('*', (client: Client) => {
    if (onMessageEvents.events['*'].length === 1) drop(client, malformed('the room has no handler for its type'));
  });
}

/** Colyseus would close the socket at the message that is one too many, without a reason. */
function checkRate(room: Room, client: ClientPrivate): void {
  const { _numMessagesLastSecond: count = 0, _messageCountResetsAt: resetTime = 0 } = client;
  const limit = room.maxMessagesPerSecond;
  if (count + 1 > limit && room.clock.currentTime < resetTime)
    throw new SurefootError('flooding', `The client sent too many messages: maxMessagesPerSecond is ${limit}.`);
}

/**
 * Colyseus lets an error in decoding a frame escape, which stops the process. `admit` may throw `flooding`. Surefoot's
 * packets go straight to `receive`, so `maxMessagesPerSecond` counts only the game's own messages.
 */
export function guardFrames(
  room: Room,
  admit: (client: Client) => void,
  receive: (client: Client, packet: Uint8Array) => void,
  drop: Drop,
): void {
  const reader = room as unknown as FrameReader;
  const read = reader._onMessage.bind(room);
  reader._onMessage = (client, frame) => {
    try {
      admit(client);
      if (isOurs(frame)) return receive(client, packetIn(frame));
      checkRate(room, client);
      read(client, frame);
    } catch (cause) {
      const isFlood = cause instanceof SurefootError && cause.code === 'flooding';
      drop(client, isFlood ? cause : Object.assign(malformed('reading it threw an error'), { cause }));
    }
  };
}
