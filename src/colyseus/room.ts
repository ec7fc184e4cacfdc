import { type AuthContext, ErrorCode, ServerError } from '@colyseus/core';
import { checkCallbacks, checkOptions } from '../host/encoding/options.js';
import { wrongType } from '../host/encoding/values.js';
import { checkMaxPlayers, HOST_LIMITS } from '../net/host.js';
import { checkTimeout } from '../net/options.js';
import type { GameEvent } from '../net/types.js';
import { HostRoom } from './host-room.js';
import type { MatchRoom, RoomOptions } from './types.js';

const CALLBACKS = [
  'create_game',
  'authenticate',
  'player_data',
  'on_events',
  'on_leave',
  'on_desync',
  'on_replay',
  'on_error',
];

/** Makes a room class for `server.define`. Each room is the host of one match. */
export function define_room<Own extends GameEvent = never, Identity = unknown>(
  options: RoomOptions<Own, Identity>,
): new () => MatchRoom<Own> {
  const given = checkOptions(options, 'define_room', [...CALLBACKS, 'replay_folder', ...HOST_LIMITS], ['create_game']);
  checkCallbacks(given, CALLBACKS);
  checkMaxPlayers(given.max_players);
  checkTimeout(given.timeout_seconds);
  const folder = given.replay_folder;
  if (folder !== undefined && folder !== false && (typeof folder !== 'string' || folder === ''))
    throw wrongType('replay_folder', "a folder's path or false", folder);
  const settings = { ...options };

  class OpenRoom extends HostRoom<Own, Identity> {
    constructor() {
      super(settings);
    }
  }
  const { authenticate } = settings;
  // With no hook of its own, the room keeps whatever the application has set up for all of Colyseus.
  if (!authenticate) return OpenRoom;
  return class GuardedRoom extends OpenRoom {
    static override async onAuth(
      token: string,
      joining: Record<string, unknown>,
      context: AuthContext,
    ): Promise<unknown> {
      const identity = await authenticate({ token, options: joining ?? {}, headers: context.headers, ip: context.ip });
      if (!identity) throw new ServerError(ErrorCode.AUTH_FAILED, 'The server refused these credentials.');
      return identity;
    }
  };
}
