// A room sends and reads a packet for each client on most ticks, and the layers above the socket cost as much as the
// system calls do. So Surefoot's own messages take a shorter way through them. Their bytes are the same.
import type { Writable } from 'node:stream';
import { type Client, Protocol } from '@colyseus/core';
import { CHANNEL } from './channel.js';

/** Bytes ahead of the packet in a message: Colyseus's code, and the channel. */
const HEADER_BYTES = 2;
/** The first byte of a WebSocket frame that is a whole binary message, by RFC 6455. */
const BINARY_FRAME = 0x82;
/** Bytes. The most that its second byte can give as the length. */
const SHORT_FRAME = 125;

/** What is used of a socket of the package `ws`. Other transports have no `_socket`. */
interface Socket {
  readonly _socket?: Writable;
  readonly extensions?: string;
  readonly readyState: number;
  readonly OPEN: number;
  send(data: unknown, ...rest: unknown[]): void;
}

export function isOurs(message: Uint8Array): boolean {
  return message[0] === Protocol.ROOM_DATA_BYTES && message[1] === CHANNEL;
}

export function packetIn(message: Uint8Array): Uint8Array {
  return message.subarray(HEADER_BYTES);
}

export function messageOf(packet: Uint8Array): Uint8Array {
  const message = new Uint8Array(HEADER_BYTES + packet.length);
  message[0] = Protocol.ROOM_DATA_BYTES;
  message[1] = CHANNEL;
  message.set(packet, HEADER_BYTES);
  return message;
}

/**
 * `ws` writes a frame's head and its body apart, and has the stream join them. This writes a short one whole. It sits
 * below Colyseus, so `simulateLatency` still holds it up. With compression, `ws` queues frames, so all are left to it.
 */
export function writeFramesWhole(client: Client): void {
  const socket = client.ref as unknown as Socket;
  const { _socket: stream, extensions, send } = socket;
  if (!stream || extensions) return;
  socket.send = (data, options, callback) => {
    const isShort = data instanceof Uint8Array && data.length <= SHORT_FRAME && isOurs(data);
    if (!isShort || callback || socket.readyState !== socket.OPEN) return send.call(socket, data, options, callback);
    const frame = Buffer.allocUnsafe(2 + data.length);
    frame[0] = BINARY_FRAME;
    frame[1] = data.length;
    frame.set(data, 2);
    stream.write(frame);
  };
}
