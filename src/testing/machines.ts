import { SurefootError } from '../error.js';
import { checkGame } from '../net/options.js';
import type { CreateGame } from '../net/replay/types.js';
import type { GameEvent } from '../net/types.js';
import type { Leaning } from './ambient.js';
import { type AnyGame, Machine } from './machine.js';

/** Makes copies of a game, and frees them together. */
export class Machines {
  readonly seed: number;
  private readonly createGame: CreateGame<GameEvent>;
  private readonly worlds = new WeakSet<object>();
  private readonly games: AnyGame[] = [];

  constructor(createGame: CreateGame<GameEvent>, seed: number) {
    this.createGame = createGame;
    this.seed = seed;
  }

  add(name: string, leaning: Leaning): Promise<Machine> {
    return Machine.create(() => this.createNew(), name, leaning, this.seed);
  }

  dispose(): void {
    for (const game of this.games.splice(0)) {
      game.dispose?.();
      game.world.dispose();
    }
  }

  private async createNew(): Promise<AnyGame> {
    const game = await this.createGame();
    checkGame(game);
    if (this.worlds.has(game.world))
      throw new SurefootError(
        'invalid_value',
        'create_game gave the same world twice; it must make a new one each time.',
      );
    this.worlds.add(game.world);
    this.games.push(game);
    return game;
  }
}
