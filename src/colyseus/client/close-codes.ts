import { printable } from '../../host/encoding/values.js';

/** Letters. A reason comes from the other end, and may reach a terminal. */
const MAX_REASON_LENGTH = 300;
/** The codes of WebSocket and of Colyseus. Most come with no text. */
const MEANINGS: Readonly<Record<number, string>> = {
  1001: 'the other end went away',
  1006: 'it broke without a goodbye',
  4000: 'the room ended, or sent this client away',
  4001: 'the server shut down',
  4002: 'the server met an error',
  4003: 'it could not be restored',
};

/** What the other end said, as plain text. It is empty if that was nothing. */
export function reasonIn(text: unknown): string {
  return typeof text === 'string' ? printable(text.slice(0, MAX_REASON_LENGTH)).trim() : '';
}

/** A sentence that says why a socket closed. */
export function describeClose(code: number, text?: unknown): string {
  const reason = reasonIn(text);
  return `The connection closed with code ${code}: ${MEANINGS[code] ?? 'it was closed'}${reason && ` (${reason})`}.`;
}
