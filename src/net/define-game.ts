import type { GameData } from '../data-types.js';
import { checkGame } from './options.js';
import type { Game, GameEvent } from './types.js';

/**
 * Checks a game object, and returns it. Its use is to types: the hooks get theirs from `buttons` and from the world's
 * `data`. The events have any fields, unless the first hook that takes `emit` gives that a type.
 */
export function define_game<
  Own extends GameEvent = GameEvent & Record<string, unknown>,
  Button extends string = never,
  Data extends GameData = GameData,
>(game: Game<Own, Button, Data>): Game<Own, Button, Data> {
  checkGame(game);
  return game;
}
