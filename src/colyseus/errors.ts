// Colyseus sends the text of some errors on to the client, where it may give away the server's files and secrets, and
// lets others end the process with all of its rooms. So no error of a game's is left to it.
import { ErrorCode, logger, Room, ServerError } from '@colyseus/core';
import { isPromise, type Report, reportTo } from '../net/callbacks.js';
import type { GameEvent } from '../net/types.js';
import type { MatchRoom, RoomOptions } from './types.js';

export const NO_MATCH = 'The server could not start a match.';
export const NO_SEAT = 'The server could not seat the player.';
const NO_ANSWER = 'The server could not answer.';

/** The methods whose error turns a client away, and what the client is then told. */
const REFUSING = { onCreate: NO_MATCH, onAuth: NO_SEAT, onJoin: NO_SEAT, onReconnect: NO_SEAT };
/** Those after whose error the room carries on. */
const TOLERATED = ['onDrop', 'onLeave', 'onDispose', 'onBeforePatch'] as const;

type Method = (...given: never[]) => unknown;
type MethodName = keyof typeof REFUSING | (typeof TOLERATED)[number];
type Afterwards = Partial<Record<MethodName, Method>>;

export function reporterOf<Own extends GameEvent>(
  { on_error }: Pick<RoomOptions<Own>, 'on_error'>,
  room: MatchRoom<Own> | undefined,
): Report {
  const log = (...errors: unknown[]): void =>
    logger.error(`surefoot: ${room ? `room ${room.roomId}` : 'authenticate'}:`, ...errors);
  return reportTo(on_error && ((error) => on_error(error, room)), log);
}

export function refusal(text: string): ServerError {
  return new ServerError(ErrorCode.APPLICATION_ERROR, text);
}

/** Like a `catch` around each call, for its throw and its rejection alike. A call that was not async stays so. */
function catching(method: Method, onError: (error: unknown, given: unknown[]) => unknown): Method {
  return function (this: unknown, ...given) {
    try {
      const result = method.apply(this, given);
      return isPromise(result) ? result.then(undefined, (error) => onError(error, given)) : result;
    } catch (error) {
      return onError(error, given);
    }
  };
}

/**
 * Catches the errors of a room's methods, a subclass's included. What is in `afterwards` runs when a method has
 * finished, whether or not it threw, awaited or called `super`.
 */
export function guardMethods(room: Room, report: Report, afterwards: Afterwards): void {
  // Only once Colyseus has set a room up does it have its last methods: those of class fields and of plugins.
  const inner = room as unknown as { __init(): void };
  const setUp = inner.__init.bind(room);
  inner.__init = () => {
    setUp();
    wrapMethods(room, report, afterwards);
  };
}

function wrapMethods(room: Room, report: Report, afterwards: Afterwards): void {
  const methods = room as unknown as Record<MethodName, Method | undefined>;
  const guard = (name: MethodName, onError: Report): void => {
    const method = methods[name];
    // Colyseus tells by identity whether `onAuth` is overridden.
    if (!method || method === Room.prototype[name]) return;
    const guarded = catching(method.bind(room), onError);
    const finish = afterwards[name];
    methods[name] = !finish
      ? guarded
      : async (...given) => {
          await guarded(...given);
          await finish(...given);
        };
  };
  for (const name of TOLERATED) guard(name, report);
  for (const [name, text] of Object.entries(REFUSING))
    guard(name as MethodName, (error) => {
      // That is how a Colyseus room refuses a client in its own words.
      if (error instanceof ServerError) throw error.message ? error : new ServerError(error.code, text);
      report(error);
      throw refusal(text);
    });
}

/** Catches the errors of every message handler that is added from now on. */
export function guardHandlers(room: Room, report: Report): void {
  const onError = (error: unknown, [, , request]: unknown[]): void => {
    report(error);
    // Of a request, a handler's third argument is the way to answer it.
    (request as { reject?(reason: string): void } | undefined)?.reject?.(NO_ANSWER);
  };
  const adders = room as unknown as Record<string, (...given: unknown[]) => unknown>;
  for (const name of ['onMessage', 'onMessageBytes']) {
    const add = adders[name].bind(room);
    adders[name] = (...given) => {
      // The handler is the last function: before it may come a validator.
      const at = given.findLastIndex((value) => typeof value === 'function');
      return add(...given.with(at, catching(given[at] as Method, onError)));
    };
  }
}
