// Colyseus takes a client's address from headers that the client can write, and hides the socket of a request for a
// seat. So the socket's address is noted on the request as it arrives, in a header whose name no client knows.
import { randomUUID } from 'node:crypto';
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage } from 'node:http';

let addressHeader: string | undefined;

/** From now on, `takeAddress` knows the socket of each request for a seat. */
export function noteAddresses(): void {
  if (addressHeader) return;
  const name = `surefoot-${randomUUID()}`;
  addressHeader = name;
  subscribe('http.server.request.start', (message) => {
    const { request } = message as { request: IncomingMessage };
    if (request.url?.includes('/matchmake/')) request.headers[name] = request.socket.remoteAddress ?? '';
  });
}

/** Returns the client's address, and takes the note of it out of `headers`. */
export function takeAddress(headers: Headers, proxyCount: number): string | undefined {
  if (!addressHeader) return undefined;
  const socket = headers.get(addressHeader);
  headers.delete(addressHeader);
  // Each proxy adds the address that it saw at the end. All before those is the client's own word.
  const hops = [...(headers.get('x-forwarded-for')?.split(',') ?? []), socket];
  return hops.at(-1 - proxyCount)?.trim() || undefined;
}
