import type { Room, Client as Sdk } from '@colyseus/sdk';
import { SurefootError } from '../../error.js';
import { checkChoice, checkObject, checkOptions, orDefault } from '../../host/encoding/options.js';
import { checkBoolean, wrongType } from '../../host/encoding/values.js';
import { causedBy } from '../../net/closing.js';
import { checkTimeout } from '../../net/options.js';
import { describeClose, reasonIn } from './close-codes.js';

const METHODS = {
  join_or_create: 'joinOrCreate',
  create: 'create',
  join: 'join',
  join_by_id: 'joinById',
  reconnect: 'reconnect',
} as const;
/** Seconds. Long enough for a server to make a room, and for a socket to open. */
const DEFAULT_TIMEOUT = 10;
/** From here up, a code is a WebSocket's or a room's, and not of HTTP or of matchmaking. */
const FIRST_CLOSE_CODE = 1000;

export interface OpenRoomOptions {
  /** The SDK's call to make: `join_or_create` by default. */
  method?: 'join_or_create' | 'create' | 'join' | 'join_by_id' | 'reconnect';
  /** For the room's `authenticate`, `create_game` and `player_data`. */
  options?: Record<string, unknown>;
  /** Asks only to watch. */
  spectator?: boolean;
  /** 10 by default. */
  timeout_seconds?: number;
}

/** The SDK's calls take no signal. This is the same SDK, with requests and sockets that end when `signal` does. */
function abortable(sdk: Sdk, signal: AbortSignal): Sdk {
  const http = Object.create(sdk.http, { options: { value: { ...sdk.http.options, signal } } });
  const createRoom = (...given: unknown[]): Room => {
    signal.throwIfAborted();
    const room = (sdk as unknown as { createRoom(...given: unknown[]): Room }).createRoom(...given);
    signal.addEventListener('abort', () => room.connection?.close());
    return room;
  };
  return Object.create(sdk, { http: { value: http }, createRoom: { value: createRoom } });
}

function explain(cause: unknown): SurefootError {
  const { code, message } = (cause ?? {}) as { code?: unknown; message?: unknown };
  const reason = reasonIn(message);
  if (typeof code !== 'number') {
    const detail = reasonIn(code) || reason || 'the socket did not open';
    return causedBy(cause, 'connection_lost', `The server could not be reached: ${detail}.`);
  }
  if (reason) return causedBy(cause, 'join_refused', reason);
  if (code >= FIRST_CLOSE_CODE) return causedBy(cause, 'connection_lost', describeClose(code));
  return causedBy(cause, 'join_refused', `The server refused with code ${code}, and gave no reason.`);
}

/**
 * Asks a server for a seat, and gives the SDK's room for `join_room`. `target` is a room's name, or else what `method`
 * takes: an id or a reconnection token. Unlike the SDK's own calls, it gives up in time and always says why it failed.
 */
export async function open_room(sdk: Sdk, target: string, options: OpenRoomOptions = {}): Promise<Room> {
  if (typeof sdk?.joinOrCreate !== 'function') throw wrongType('sdk', 'a Client of @colyseus/sdk', sdk);
  if (typeof target !== 'string' || target === '') throw wrongType('target', "a room's name, id or token", target);
  const given = checkOptions(options, 'open_room', ['method', 'options', 'spectator', 'timeout_seconds']);
  const method = checkChoice(orDefault(given.method, 'join_or_create'), 'method', METHODS);
  const joining = { ...checkObject(orDefault(given.options, {}), 'options') };
  if (given.spectator !== undefined) joining.spectator = checkBoolean(given.spectator, 'spectator');
  if (method === 'reconnect' && !/^[^:]+:./.test(target))
    throw new SurefootError('invalid_value', "To reconnect, target must be a room's reconnectionToken.");
  const seconds = checkTimeout(orDefault(given.timeout_seconds, DEFAULT_TIMEOUT));

  const controller = new AbortController();
  const caller = abortable(sdk, controller.signal);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new SurefootError('timed_out', `The server gave no seat within timeout_seconds, which is ${seconds}.`));
      controller.abort();
    }, 1000 * seconds);
    const opening = method === 'reconnect' ? caller.reconnect(target) : caller[method](target, joining);
    opening.then(resolve, (error) => reject(explain(error))).finally(() => clearTimeout(timer));
  });
}
