import type { GameData } from '../../data-types.js';
import { checkOptions, orDefault } from '../../host/encoding/options.js';
import { checkCallback, checkInteger } from '../../host/encoding/values.js';
import { tooLarge } from '../../replay/replay-file.js';
import type { GameEvent } from '../types.js';
import { admitMatch, DEFAULT_MAX_LISTED, MATCH_OPTIONS, MAX_LISTED } from './admission.js';
import { checkCreateGame, dispose, Run } from './run.js';
import type { CreateGame, MatchVerdict, VerifyMatchOptions } from './types.js';

/**
 * Plays a match replay's inputs in a new copy of the game, and compares every tick's hash with the recorded one. One
 * that parts from its record gives `ok: false`; one that is damaged, or that breaks a limit or a condition, throws.
 */
export async function verify_match<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
>(
  bytes: Uint8Array | ArrayBuffer,
  create_game: CreateGame<Own, Button, Data>,
  options: VerifyMatchOptions = {},
): Promise<MatchVerdict<Own>> {
  checkCreateGame(create_game);
  const given = checkOptions(options, 'verify_match', [...MATCH_OPTIONS, 'max_events', 'on_progress']);
  const maxEvents = checkInteger(orDefault(given.max_events, DEFAULT_MAX_LISTED), 'max_events', 0, MAX_LISTED);
  const onProgress = checkCallback(options.on_progress, 'on_progress');
  const { file, survey } = admitMatch(bytes, given, false);
  const run = await Run.open(file, create_game as CreateGame<Own>);
  const { simulation } = run;
  try {
    const events: MatchVerdict<Own>['events'] = [];
    let ticks = 0;
    while (ticks < file.length && !run.mismatch) {
      run.step();
      if (run.mismatch) break;
      for (const event of simulation.emitted) events.push(event);
      if (events.length > maxEvents) throw tooLarge(`gives ${events.length} events or more`, 'max_events', maxEvents);
      ticks++;
      onProgress?.(ticks, file.length);
    }
    const { mismatch } = run;
    const { players, commands } = survey;
    const hash = simulation.game.world.hash();
    return { ok: !mismatch, judged: 'game', ticks, hash, events, players, commands, ...(mismatch && { mismatch }) };
  } finally {
    dispose(simulation);
  }
}
