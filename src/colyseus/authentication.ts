import { type AuthContext, ErrorCode, ServerError } from '@colyseus/core';
import type { GameEvent } from '../net/types.js';
import { noteAddresses, takeAddress } from './address.js';
import { reporterOf } from './errors.js';
import type { RoomOptions } from './types.js';

type Identify = (token: string, joining: Record<string, unknown>, context: AuthContext) => Promise<unknown>;

/** Makes a room's static `onAuth` of its `authenticate`. */
export function authenticator<Own extends GameEvent, Identity>(settings: RoomOptions<Own, Identity>): Identify {
  const { authenticate, proxy_count: proxyCount = 0 } = settings;
  const report = reporterOf(settings, undefined);
  noteAddresses();
  return async (token, joining, context) => {
    const headers = new Headers(context.headers);
    const ip = takeAddress(headers, proxyCount);
    let identity: unknown;
    try {
      identity = await authenticate?.({ token, options: joining ?? {}, headers, ip });
      // Where JSON cannot hold it, Colyseus would say that the room is full.
      JSON.stringify(identity);
    } catch (error) {
      report(error);
      throw new ServerError(ErrorCode.APPLICATION_ERROR, 'The server could not check these credentials.');
    }
    if (!identity) throw new ServerError(ErrorCode.AUTH_FAILED, 'The server refused these credentials.');
    return identity;
  };
}
