import type { GameData } from '../data-types.js';
import { checkCallbacks, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkBytes, checkCallback, checkInteger } from '../host/encoding/values.js';
import { reportTo } from './callbacks.js';
import { findDrawable } from './drawable.js';
import { Match } from './match.js';
import { checkElapsed, checkSendInterval, checkTimeout } from './options.js';
import { join } from './peers.js';
import { recordMatch } from './replay/recorder.js';
import { Simulation } from './simulation.js';
import type { Game, GameEvent, Host, HostOptions } from './types.js';

/** @internal */
export const HOST_LIMITS = [
  'max_players',
  'max_spectators',
  'max_wait_ticks',
  'timeout_seconds',
  'send_interval_ticks',
] as const;
const CALLBACKS = ['on_leave', 'on_desync', 'on_error'];
const DEFAULT_PLAYERS = 8;
/** Every client is sent every player's input, so traffic grows with the square of this. */
const MAX_PLAYERS = 256;
const DEFAULT_SPECTATORS = 8;
/** Each costs the host as many packets as a player does. */
const MAX_SPECTATORS = 1024;
/** Seconds. It covers a few lost packets in a row. */
const DEFAULT_WAIT_SECONDS = 0.1;

/** @internal */
export function checkMaxPlayers(value: unknown): number {
  return checkInteger(orDefault(value, DEFAULT_PLAYERS), 'max_players', 1, MAX_PLAYERS);
}

/** @internal */
export function checkMaxSpectators(value: unknown): number {
  return checkInteger(orDefault(value, DEFAULT_SPECTATORS), 'max_spectators', 0, MAX_SPECTATORS);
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
    maxSpectators: checkMaxSpectators(given.max_spectators),
    maxWait: checkInteger(maxWait, 'max_wait_ticks', 0, tickRate),
    sendInterval: checkSendInterval(given.send_interval_ticks, tickRate),
    timeout: checkTimeout(given.timeout_seconds),
    on_leave: options.on_leave,
    on_desync: options.on_desync,
  });
}

/** @internal The public face of a match. */
export function hostOf<Own extends GameEvent>(match: Match<Own>): Host<Own> {
  const { world } = match.terms.game;
  return {
    world,
    get players() {
      return match.terms.seats;
    },
    join: ((options: unknown) => join(match, options)) as Host['join'],
    command: (bytes) => match.command(checkBytes(bytes, 'bytes')),
    advance: (seconds, beforeInput) => match.advance(checkElapsed(seconds), checkCallback(beforeInput, 'before_input')),
    record: () => recordMatch(match),
    get_render_pose: (object, alpha, out) => findDrawable(world, object).get_render_pose(alpha, out),
    close: () => match.close(),
  };
}

/** Runs the true copy of a game, for clients to join. From now on only the game's hooks may change its world. */
export function create_host<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
>(game: Game<Own, Button, Data>, options: HostOptions = {}): Host<Own, Button, Data> {
  return hostOf(makeMatch(game, options)) as Host<Own, Button, Data>;
}
