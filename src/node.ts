// The main entry as Node sees it. It is the same, but finds the cores of past rules by itself.

import type { ReplayOptions } from './api/replay-types.js';
import { load_replay as loadReplay, verify_replay as verifyReplay } from './api/replays.js';
import { readCore } from './replay/read-core.js';

export * from './index.js';

/** What is not a plain object is passed on, to be refused by name. */
function withCores<Options extends ReplayOptions>(options: Options = {} as Options): Options {
  const isPlain = typeof options === 'object' && options !== null && !Array.isArray(options);
  return isPlain && options.load_core === undefined ? { ...options, load_core: readCore } : options;
}

export const load_replay: typeof loadReplay = (bytes, options) => loadReplay(bytes, withCores(options));
export const verify_replay: typeof verifyReplay = (bytes, options) => verifyReplay(bytes, withCores(options));
