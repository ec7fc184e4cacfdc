import { copyOf, NO_BYTES } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { checkCallbacks, checkObject, checkOptions, type Options, orDefault } from '../host/encoding/options.js';
import { checkBoolean, checkBytes, checkFunction } from '../host/encoding/values.js';
import { NO_PLAYER } from './changes.js';
import type { Connection } from './connection.js';
import type { Entry, Match } from './match.js';
import type { Member } from './member.js';
import { MAX_JOIN_BYTES } from './protocol.js';
import type { GameEvent, JoinOptions, LocalJoinOptions, LocalPeer, Peer } from './types.js';

const OPTIONS = ['send', 'reliable', 'spectator', 'local', 'before_input', 'data', 'on_close'];

export function kick(member: Member): void {
  const who = member.player === NO_PLAYER ? 'spectator' : 'player';
  member.close(new SurefootError('kicked', `The host has removed the ${who} from the match.`));
}

function forbid(given: Options, names: readonly string[], who: string): void {
  const name = names.find((name) => given[name] !== undefined && given[name] !== false);
  if (name) throw new SurefootError('conflicting_options', `join cannot take '${name}' for ${who}.`);
}

function checkEntry(given: Options): Entry {
  checkCallbacks(given, ['on_close']);
  const data = checkBytes(orDefault(given.data, NO_BYTES), 'data');
  if (data.length > MAX_JOIN_BYTES)
    throw new SurefootError('limit_exceeded', `data has ${data.length} bytes; the limit is ${MAX_JOIN_BYTES}.`);
  return { data: copyOf(data), onClose: given.on_close as Entry['onClose'] };
}

export function openConnection<Own extends GameEvent>(
  match: Match<Own>,
  options: JoinOptions & { spectator?: boolean },
): Connection {
  const given = checkOptions(options, 'join', OPTIONS, ['send']);
  const send = checkFunction(options.send, 'send');
  const isReliable = checkBoolean(orDefault(given.reliable, false), 'reliable');
  const isSpectator = checkBoolean(orDefault(given.spectator, false), 'spectator');
  forbid(given, ['before_input'], 'anyone but a local player');
  if (isSpectator) forbid(given, ['data'], 'a spectator, who is never spawned');
  return match.join(send, isReliable, isSpectator, checkEntry(given));
}

function peerOf(connection: Connection): Peer<number | undefined> {
  const player = connection.player === NO_PLAYER ? undefined : connection.player;
  return {
    player,
    get is_closed() {
      return connection.isClosed;
    },
    receive: (packet) => connection.receive(checkBytes(packet, 'packet')),
    reconnect(send) {
      checkFunction(send, 'send');
      const who = player ? `Player ${player}` : 'The spectator';
      if (connection.isClosed)
        throw new SurefootError('stale_handle', `${who} has left the match, and must join anew.`);
      connection.reconnect(send);
    },
    kick: () => kick(connection),
  };
}

function joinLocally<Own extends GameEvent>(match: Match<Own>, options: LocalJoinOptions): LocalPeer {
  const given = checkOptions(options, 'join', OPTIONS);
  forbid(given, ['send', 'reliable', 'spectator'], 'a local player, who has no connection');
  checkCallbacks(given, ['before_input']);
  const local = match.joinLocally(checkEntry(given));
  const peer: LocalPeer = {
    player: local.player,
    get character() {
      return match.terms.characterOf(local.player);
    },
    get is_closed() {
      return local.isClosed;
    },
    set_input: (input) => local.setInput(input),
    close: () => local.close(undefined),
    kick: () => kick(local),
  };
  const { before_input } = options;
  local.beforeInput = before_input && ((tick) => before_input(tick, peer));
  return peer;
}

/** What `host.join` does. */
export function join<Own extends GameEvent>(match: Match<Own>, options: unknown): LocalPeer | Peer<number | undefined> {
  const isLocal = checkBoolean(orDefault(checkObject(options, 'join').local, false), 'local');
  if (isLocal) return joinLocally(match, options as LocalJoinOptions);
  return peerOf(openConnection(match, options as JoinOptions));
}
