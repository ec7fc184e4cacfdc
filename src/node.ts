// The main entry as Node sees it. It is the same, but finds the cores of past rules by itself.
import { load_replay as loadReplay } from './replay/playback.js';
import { readCore } from './replay/read-core.js';
import type { ReplayOptions } from './replay/types.js';
import { verify_replay as verifyReplay } from './replay/verify.js';

export * from './index.js';

/** What is not a plain object is passed on, to be refused by name. */
function withCores<Options extends ReplayOptions>(options: Options = {} as Options): Options {
  const isPlain = typeof options === 'object' && options !== null && !Array.isArray(options);
  return isPlain && options.load_core === undefined ? { ...options, load_core: readCore } : options;
}

export const load_replay: typeof loadReplay = (bytes, options) => loadReplay(bytes, withCores(options));
export const verify_replay: typeof verifyReplay = (bytes, options) => verifyReplay(bytes, withCores(options));
