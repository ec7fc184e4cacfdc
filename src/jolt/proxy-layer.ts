import { SurefootError } from '../error.js';
import type { Census, Entry } from './census.js';
import type { Jolt, Module } from './module.js';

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

/** A size for a sample table that no other word of it has. */
const SAMPLE_LAYERS = 7;
/** Words from a table's start within which it keeps its size. */
const HEADER_WORDS = 4;

/**
 * How many object layers a filter has room for, if it is a table of the sample's class. The bindings tell neither the
 * class nor, for the broad phase, the size. The first word of a C++ object gives its class, and the sample shows
 * which has the size.
 */
function layersOf(jolt: Module, filter: object, sample: object): number {
  const [actual, known] = [filter, sample].map((object) => {
    const start = jolt.getPointer(object) >>> 2;
    return jolt.HEAPU32.slice(start, start + HEADER_WORDS);
  });
  jolt.destroy(sample);
  return actual[0] === known[0] ? actual[known.indexOf(SAMPLE_LAYERS)] : Infinity;
}

/** Only Jolt's debug build checks a layer against its tables. Masks and the game's own filters take any. */
export function countLayers(jolt: Module, runtime: Jolt.JoltInterface): number {
  return Math.min(
    layersOf(jolt, runtime.GetObjectLayerPairFilter(), new jolt.ObjectLayerPairFilterTable(SAMPLE_LAYERS)),
    layersOf(jolt, runtime.GetBroadPhaseLayerInterface(), new jolt.BroadPhaseLayerInterfaceTable(SAMPLE_LAYERS, 1)),
  );
}

export function checkProxyLayer(jolt: Module, runtime: Jolt.JoltInterface, layer: number | undefined): void {
  if (layer === undefined) return;
  const count = countLayers(jolt, runtime);
  if (layer >= count) {
    const cause = `proxy_layer is ${layer}, but Jolt's layer tables have only the object layers 0 to ${count - 1}.`;
    throw new SurefootError('out_of_range', `${cause} Choose one of those, or make the tables larger.`);
  }
}
