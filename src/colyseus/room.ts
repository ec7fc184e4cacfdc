import type { AuthContext } from '@colyseus/core';
import type { GameData } from '../data-types.js';
import { checkCallbacks, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkInteger, wrongType } from '../host/encoding/values.js';
import { checkMaxPlayers, checkMaxSpectators, HOST_LIMITS } from '../net/host.js';
import { checkTimeout } from '../net/options.js';
import type { GameEvent } from '../net/types.js';
import { authenticator } from './authentication.js';
import { HostRoom } from './host-room.js';
import type { MatchRoom, RoomOptions } from './types.js';

const CALLBACKS = [
  'create_game',
  'authenticate',
  'player_data',
  'on_start',
  'before_input',
  'on_events',
  'on_leave',
  'on_desync',
  'on_replay',
  'on_match_replay',
  'on_error',
];

const OPTIONS = [...CALLBACKS, ...HOST_LIMITS, 'replay_folder', 'proxy_count'];
/** More than any real chain has, so that a port or an address given by mistake is caught. */
const MAX_PROXIES = 16;

/** Makes a room class for `server.define`. Each room is the host of one match. */
export function define_room<
  Own extends GameEvent = never,
  Identity = unknown,
  Button extends string = string,
  Data extends GameData = GameData,
>(options: RoomOptions<Own, Identity, Button, Data>): new () => MatchRoom<Own, Button, Data> {
  return makeRoomClass(options) as new () => MatchRoom<Own, Button, Data>;
}

function makeRoomClass<Own extends GameEvent, Identity>(options: RoomOptions<Own, Identity>): new () => MatchRoom<Own> {
  const given = checkOptions(options, 'define_room', OPTIONS, ['create_game']);
  checkCallbacks(given, CALLBACKS);
  checkMaxPlayers(given.max_players);
  checkMaxSpectators(given.max_spectators);
  checkTimeout(given.timeout_seconds);
  checkInteger(orDefault(given.proxy_count, 0), 'proxy_count', 0, MAX_PROXIES);
  const folder = given.replay_folder;
  if (folder !== undefined && folder !== false && (typeof folder !== 'string' || folder === ''))
    throw wrongType('replay_folder', "a folder's path or false", folder);
  const settings = { ...options };

  class OpenRoom extends HostRoom<Own, Identity> {
    constructor() {
      super(settings);
    }
  }
  // With no hook of its own, the room keeps whatever the application has set up for all of Colyseus.
  if (!settings.authenticate) return OpenRoom;
  const identify = authenticator(settings);
  return class GuardedRoom extends OpenRoom {
    static override onAuth(token: string, joining: Record<string, unknown>, context: AuthContext): Promise<unknown> {
      return identify(token, joining, context);
    }
  };
}
