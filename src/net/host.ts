import { copyOf, NO_BYTES } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { checkCallbacks, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkBoolean, checkBytes, checkFunction, checkInteger } from '../host/encoding/values.js';
import { reportTo } from './callbacks.js';
import type { Connection } from './connection.js';
import { Match } from './match.js';
import { checkElapsed, checkSendInterval, checkTimeout } from './options.js';
import { MAX_JOIN_BYTES } from './protocol.js';
import { Simulation } from './simulation.js';
import type { Game, GameEvent, Host, HostOptions, JoinOptions, Peer } from './types.js';

/** @internal */
export const HOST_LIMITS = ['max_players', 'max_wait_ticks', 'timeout_seconds', 'send_interval_ticks'] as const;
const CALLBACKS = ['on_leave', 'on_desync', 'on_error'];
const DEFAULT_PLAYERS = 8;
/** Every client is sent every player's input, so traffic grows with the square of this. */
const MAX_PLAYERS = 256;
/** Seconds. It covers a few lost packets in a row. */
const DEFAULT_WAIT_SECONDS = 0.1;

/** @internal */
export function checkMaxPlayers(value: unknown): number {
  return checkInteger(orDefault(value, DEFAULT_PLAYERS), 'max_players', 1, MAX_PLAYERS);
}

function peerOf(connection: Connection): Peer {
  return {
    player: connection.player,
    get is_closed() {
      return connection.isClosed;
    },
    receive: (packet) => connection.receive(checkBytes(packet, 'packet')),
    reconnect(send) {
      checkFunction(send, 'send');
      if (connection.isClosed)
        throw new SurefootError('stale_handle', `Player ${connection.player} has left the match, and must join anew.`);
      connection.reconnect(send);
    },
    kick: () => connection.kick(),
  };
}

/** @internal */
export function openConnection<Own extends GameEvent>(match: Match<Own>, options: JoinOptions): Connection {
  const given = checkOptions(options, 'join', ['send', 'reliable', 'data'], ['send']);
  const send = checkFunction(options.send, 'send');
  const isReliable = checkBoolean(orDefault(given.reliable, false), 'reliable');
  const data = checkBytes(orDefault(given.data, NO_BYTES), 'data');
  if (data.length > MAX_JOIN_BYTES)
    throw new SurefootError('limit_exceeded', `data has ${data.length} bytes; the limit is ${MAX_JOIN_BYTES}.`);
  return match.join(send, isReliable, copyOf(data));
}

/** @internal */
export function makeMatch<Own extends GameEvent>(game: Game<Own>, options: HostOptions): Match<Own> {
  const given = checkOptions(options, 'create_host', [...HOST_LIMITS, ...CALLBACKS]);
  checkCallbacks(given, CALLBACKS);
  const simulation = new Simulation(game, reportTo(options.on_error));
  const { tickRate } = simulation;
  const maxWait = orDefault(given.max_wait_ticks, Math.round(DEFAULT_WAIT_SECONDS * tickRate));
  return new Match(simulation, {
    maxPlayers: checkMaxPlayers(given.max_players),
    maxWait: checkInteger(maxWait, 'max_wait_ticks', 0, tickRate),
    sendInterval: checkSendInterval(given.send_interval_ticks, tickRate),
    timeout: checkTimeout(given.timeout_seconds),
    on_leave: options.on_leave,
    on_desync: options.on_desync,
  });
}

/** @internal The public face of a match. */
export function hostOf<Own extends GameEvent>(match: Match<Own>): Host<Own> {
  return {
    world: match.terms.game.world,
    get players() {
      return match.terms.seats;
    },
    join: (joining) => peerOf(openConnection(match, joining)),
    advance: (seconds) => match.advance(checkElapsed(seconds)),
    close: () => match.close(),
  };
}

/** Runs the true copy of a game, for clients to join. From now on only the game's hooks may change its world. */
export function create_host<Own extends GameEvent = never>(game: Game<Own>, options: HostOptions = {}): Host<Own> {
  return hostOf(makeMatch(game, options));
}
