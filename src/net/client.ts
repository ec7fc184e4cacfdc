import type { GameData } from '../data-types.js';
import { SurefootError } from '../error.js';
import { checkCallbacks, checkChoice, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkBoolean, checkBytes, checkCallback, checkInteger, checkNumber } from '../host/encoding/values.js';
import { reportTo } from './callbacks.js';
import { findDrawable } from './drawable.js';
import { checkElapsed, checkSendInterval, checkTimeout } from './options.js';
import { MAX_LEAD_SECONDS } from './protocol.js';
import { Replica, type ReplicaSettings } from './replica.js';
import { Simulation } from './simulation.js';
import { worldHashOf } from './state.js';
import type { Client, ClientOptions, Game, GameEvent } from './types.js';

/** @internal All but `send` and `reliable`, which describe the transport. */
export const CLIENT_OPTIONS = [
  'mode',
  'input_delay_ticks',
  'max_prediction_ticks',
  'smoothing_seconds',
  'timeout_seconds',
  'send_interval_ticks',
  'on_status',
  'on_desync',
  'on_close',
  'on_error',
] as const;
/** Ticks. Too short to feel, and every rollback is that much shorter. */
const DEFAULT_INPUT_DELAY = 2;
/** Seconds. It covers a round trip of 400 ms with its jitter. */
const DEFAULT_PREDICTION_SECONDS = 0.5;
/** Seconds. Long enough to be seen as motion, and over before it matters where the object really is. */
const DEFAULT_SMOOTHING = 0.1;
const MAX_SMOOTHING = 10;
/** Seconds. Long enough for a socket to open. */
const DEFAULT_JOIN_TIMEOUT = 10;

function checkSettings(given: ClientOptions, tickRate: number): ReplicaSettings {
  const isLockstep = checkChoice(orDefault(given.mode, 'rollback'), 'mode', { rollback: false, lockstep: true });
  if (isLockstep && given.max_prediction_ticks !== undefined)
    throw new SurefootError('conflicting_options', `max_prediction_ticks needs the mode 'rollback', not 'lockstep'.`);
  const delay = orDefault(given.input_delay_ticks, isLockstep ? undefined : DEFAULT_INPUT_DELAY);
  const prediction = orDefault(given.max_prediction_ticks, Math.round(DEFAULT_PREDICTION_SECONDS * tickRate));
  return {
    send: given.send,
    isReliable: checkBoolean(orDefault(given.reliable, false), 'reliable'),
    inputDelay: delay === undefined ? undefined : checkInteger(delay, 'input_delay_ticks', 0, tickRate),
    maxPrediction: isLockstep ? 0 : checkInteger(prediction, 'max_prediction_ticks', 1, MAX_LEAD_SECONDS * tickRate),
    smoothing: checkNumber(
      orDefault(given.smoothing_seconds, DEFAULT_SMOOTHING),
      'smoothing_seconds',
      0,
      MAX_SMOOTHING,
      's',
    ),
    sendInterval: checkSendInterval(given.send_interval_ticks, tickRate),
    timeout: checkTimeout(given.timeout_seconds),
    joinTimeout: checkTimeout(orDefault(given.timeout_seconds, DEFAULT_JOIN_TIMEOUT)),
    on_status: given.on_status,
    on_desync: given.on_desync,
    on_close: given.on_close,
  };
}

/** @internal */
export function makeReplica<Own extends GameEvent>(game: Game<Own>, options: ClientOptions): Replica<Own> {
  const given = checkOptions(options, 'create_client', ['send', 'reliable', ...CLIENT_OPTIONS], ['send']);
  checkCallbacks(given, ['send', 'on_status', 'on_desync', 'on_close', 'on_error']);
  const simulation = new Simulation(game, reportTo(options.on_error));
  return new Replica(simulation, checkSettings(options, simulation.tickRate));
}

/** @internal The public face of a replica. */
export function clientOf<Own extends GameEvent>(replica: Replica<Own>): Client<Own> {
  const { simulation } = replica;
  const { world } = simulation.game;
  return {
    world,
    get status() {
      return replica.status;
    },
    get error() {
      return replica.error;
    },
    get interruption() {
      return replica.interruption;
    },
    get progress() {
      return replica.uplink.progress;
    },
    get player() {
      return replica.player;
    },
    get character() {
      return simulation.characterOf(replica.player);
    },
    get is_spectator() {
      return replica.isSpectator;
    },
    get players() {
      return simulation.seats;
    },
    get confirmed_tick() {
      return replica.timeline.confirmed.tick;
    },
    get confirmed_hash() {
      return worldHashOf(replica.timeline.confirmed);
    },
    get round_trip_seconds() {
      return replica.clock.roundTrip / simulation.tickRate;
    },
    get_render_pose: (object, alpha, out) => replica.smoother.getPose(findDrawable(world, object), alpha, out),
    set_input: (input) => replica.inputs.held.hold(simulation.format.encode(input)),
    receive: (packet) => replica.receive(checkBytes(packet, 'packet')),
    advance: (seconds, beforeInput) =>
      replica.advance(checkElapsed(seconds), checkCallback(beforeInput, 'before_input')),
    close: () => replica.close(undefined),
  };
}

/** Follows a host with this machine's copy of the game. From now on only the game's hooks may change its world. */
export function create_client<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
>(game: Game<Own, Button, Data>, options: ClientOptions): Client<Own, Button, Data> {
  return clientOf(makeReplica(game, options)) as Client<Own, Button, Data>;
}
