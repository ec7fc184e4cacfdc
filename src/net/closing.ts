import type { ByteReader } from '../bytes/reader.js';
import { type ErrorCode, SurefootError } from '../error.js';
import { startPacket } from './packet.js';
import { PacketKind } from './protocol.js';

/** A reason's place here is its number on the wire, so new ones go at the end. */
const REASONS: readonly ErrorCode[] = [
  'match_closed',
  'kicked',
  'timed_out',
  'unsupported_version',
  'game_differs',
  'malformed_packet',
  'oversized_packet',
  'future_input',
  'flooding',
  'connection_lost',
  'limit_exceeded',
  'level_differs',
];
/** Letters. Any reason fits, and so does the packet. */
const MAX_MESSAGE_LENGTH = 300;
/** Times that an end which has closed says so again to one that is still sending. */
export const MAX_REMINDERS = 16;

/** The message crosses the network and may reach a terminal, so both ends keep it to visible ASCII. */
function visible(text: string): string {
  return text.slice(0, MAX_MESSAGE_LENGTH).replace(/[^ -~]/g, '?');
}

export function closePacket(error?: SurefootError): Uint8Array {
  return startPacket(PacketKind.Close)
    .addByte(error ? Math.max(REASONS.indexOf(error.code), 0) : 0)
    .append(new TextEncoder().encode(visible(error?.message ?? '')))
    .take();
}

export function isClosePacket(packet: Uint8Array): boolean {
  return packet[1] === PacketKind.Close;
}

export function readClose(reader: ByteReader): SurefootError {
  const code = REASONS[reader.byte()] ?? 'match_closed';
  const message = visible(new TextDecoder().decode(reader.copy(reader.left)));
  return new SurefootError(code, message || 'The host has closed the connection.');
}

export function matchClosed(): SurefootError {
  return new SurefootError('match_closed', 'The match has ended.');
}

export function timedOut(who: string, seconds: number): SurefootError {
  return new SurefootError('timed_out', `${who} was silent for more than timeout_seconds, which is ${seconds}.`);
}

const INTERRUPTIONS = {
  host_silent: 'The host has gone silent: it has stopped, or the link is down.',
  host_paused: 'The host answers, but its match stands still: nothing calls its advance.',
  out_of_step: 'This client is out of step with the host, and is fetching what it lacks.',
};

export type Interruption = keyof typeof INTERRUPTIONS;

export function interrupted(code: Interruption): SurefootError {
  return new SurefootError(code, INTERRUPTIONS[code]);
}

/** Keeps what the caller's own code threw, without showing it to the other end. */
export function causedBy(cause: unknown, code: ErrorCode, message: string): SurefootError {
  return Object.assign(new SurefootError(code, message), { cause });
}
