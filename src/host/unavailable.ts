import { SurefootError } from '../error.js';

// Why a host will not run the core. Engines tell these causes apart only in the text of their errors.

const BY_POLICY = /Content.Security.Policy|\bCSP\b/i;
const BY_HOST = /disallowed|not allowed/i;
const OUT_OF_MEMORY = /out of memory|allocat/i;

export function cannotCompile(error: unknown): SurefootError {
  const text = String(error);
  let advice = 'This engine cannot run the core, which needs WebAssembly with SIMD; turn that on, or use a newer one.';
  if (BY_POLICY.test(text))
    advice = "The page's Content Security Policy forbids WebAssembly; add 'wasm-unsafe-eval' to its script-src.";
  else if (BY_HOST.test(text))
    advice = "This host may not compile WebAssembly from bytes; import 'surefoot/core.wasm' and call init({ module }).";
  return new SurefootError('wasm_unavailable', `${advice} The engine said: ${text}`);
}

export function cannotInstantiate(error: unknown): SurefootError {
  if (!OUT_OF_MEMORY.test(String(error))) return cannotCompile(error);
  const cause = 'The engine has no WebAssembly memory left for another world (Chromium holds 124, and Firefox 999)';
  return new SurefootError(
    'too_many_worlds',
    `${cause}; dispose() of those that you no longer need, or let go of them.`,
  );
}
