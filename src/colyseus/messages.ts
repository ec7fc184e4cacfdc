// A room sends and reads a packet for each client on most ticks, and the layers above the socket cost as much as the
// system calls do. So Surefoot's own messages take a shorter way through them. Their bytes are the same.
import { Protocol } from '@colyseus/core';
import { CHANNEL } from './channel.js';

/** Bytes ahead of the packet in a message: Colyseus's code, and the channel. */
const HEADER_BYTES = 2;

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
