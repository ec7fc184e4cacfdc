import type { Census, Entry } from './census.js';

/** The proxies' object layer, and how much like a character the body was that it came from. */
export interface LayerChoice {
  readonly layer: number;
  readonly rank: number;
}

const BEST_RANK = 4;

/** A character is most like a dynamic body: its layer is the one that the game's sensors and rays look at. */
function rankOf({ isAdded, isProxy, isSensor, isDynamic, isStatic }: Entry): number {
  if (!isAdded || isProxy) return 0;
  if (isSensor) return 2;
  if (isStatic) return 1;
  return isDynamic ? BEST_RANK : 3;
}

export function firstChoice(given: number | undefined): LayerChoice {
  return { layer: given ?? 0, rank: given === undefined ? 0 : BEST_RANK };
}

/** A choice only ever gets better, so proxies do not change layers as bodies come and go. */
export function improveChoice(choice: LayerChoice, census: Census): LayerChoice {
  let best = choice;
  for (const entry of choice.rank === BEST_RANK ? [] : census.entries) {
    if (entry && rankOf(entry) > best.rank) best = { layer: entry.layer, rank: rankOf(entry) };
  }
  return best;
}
