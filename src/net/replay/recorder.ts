import { SurefootError } from '../../error.js';
import { MAX_TEXT_BYTES, type Terms } from '../../replay/match/terms.js';
import type { Change } from '../../replay/match/ticks.js';
import { MatchWriter } from '../../replay/match/writer.js';
import { ChangeKind, type Frame, readChanges } from '../changes.js';
import type { InputFormat } from '../input.js';
import type { Match } from '../match.js';
import type { Simulation } from '../simulation.js';
import type { GameEvent, MatchRecorder } from '../types.js';

/** What a match replay says of its game, but for the state that it starts in. */
export function termsOf<Own extends GameEvent>(simulation: Simulation<Own>): Omit<Terms, 'startTick' | 'startHash'> {
  const { tickRate, format, game } = simulation;
  // As the file has it, where half of a surrogate pair cannot be.
  const version = (game.version ?? '').replace(/\p{Surrogate}/gu, '\ufffd');
  return { tickRate, inputBytes: format.dataBytes, buttons: format.buttons, version };
}

/** From the bytes of the network, which may change with any release, to what is stored. */
function changesIn(bytes: Uint8Array, format: InputFormat): Change[] {
  const changes: Change[] = [];
  readChanges(bytes, format.recordBytes, (player, kind, data) => {
    if (kind === ChangeKind.Input) changes.push({ kind: 'input', player, controls: format.toControls(data) });
    else if (kind === ChangeKind.Join) changes.push({ kind: 'join', player, data });
    else if (kind === ChangeKind.Leave) changes.push({ kind: 'leave', player });
    else changes.push({ kind: 'command', player: 0, data });
  });
  return changes;
}

function checkStart<Own extends GameEvent>({ tick, startTick }: Match<Own>, version: string): void {
  if (tick !== startTick) {
    const cause = `The match has run since tick ${startTick}, and a match replay can only be verified from its start`;
    throw new SurefootError('out_of_turn', `${cause}. Call record() before the first advance().`);
  }
  if (new TextEncoder().encode(version).length > MAX_TEXT_BYTES)
    throw new SurefootError('limit_exceeded', `A match replay holds a version of at most ${MAX_TEXT_BYTES} bytes.`);
}

export function recordMatch<Own extends GameEvent>(match: Match<Own>): MatchRecorder {
  const { startTick, terms: simulation } = match;
  const terms = termsOf(simulation);
  checkStart(match, terms.version);
  const writer = new MatchWriter({ ...terms, startTick, startHash: match.stateFor(startTick).hash });
  const add = ({ changes, hash }: Frame): void => writer.add({ changes: changesIn(changes, simulation.format), hash });
  let rest: Uint8Array | undefined;
  match.frameListeners.add(add);
  return {
    take: () => writer.take(),
    finish() {
      match.frameListeners.delete(add);
      rest ??= writer.finish();
      return rest;
    },
  };
}
