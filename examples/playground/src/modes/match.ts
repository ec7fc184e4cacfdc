import { load_match } from 'surefoot/net';
import { createGame } from '../../../server/game.js';
import type { Mode } from './mode.js';
import { watch } from './replay.js';

/** A match replay needs its game's code, and the page has only that of `npm run server`. */
export async function watchMatch(bytes: Uint8Array): Promise<Mode> {
  return watch(await load_match(bytes, createGame));
}
