import { Console } from 'node:console';
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { RULES_VERSION } from '../generated/layout.js';
import { type CreateGame, type GameEvent, verify_match } from '../net/index.js';
import { RULES_PARAMETER } from './game-hooks.js';

/** A game, and the `verify_match` of the release that it has been given. */
interface LoadedGame {
  createGame: CreateGame<GameEvent>;
  verifyMatch: typeof verify_match;
}

let isPrepared = false;

function prepareThread(): void {
  if (isPrepared) return;
  isPrepared = true;
  register('./game-hooks.js', import.meta.url);
  // What a game logs must not get into the report.
  globalThis.console = new Console(process.stderr);
}

async function importGame(path: string, rules: number): Promise<{ create_game: LoadedGame['createGame'] }> {
  try {
    return await import(`${pathToFileURL(path).href}?${RULES_PARAMETER}=${rules}`);
  } catch (error) {
    // One from the thread of the hooks only looks like an `Error`, and would lose its message on the way out of this one.
    throw new Error(String((error as Error | undefined)?.message ?? error));
  }
}

/** For a worker thread. Only `path`, which the user has named, decides what code runs: a file gives just a number. */
export async function loadGame(path: string, rules: number): Promise<LoadedGame> {
  prepareThread();
  const { create_game: createGame } = await importGame(path, rules);
  if (typeof createGame !== 'function') throw new Error("it exports no function named 'create_game'");
  if (rules === RULES_VERSION) return { createGame, verifyMatch: verify_match };
  const kept = await import(new URL(`../../cores/rules-${rules}.js`, import.meta.url).href);
  return { createGame, verifyMatch: kept.verify_match };
}
