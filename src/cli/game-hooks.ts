import type { ResolveHook } from 'node:module';
import { RULES_VERSION } from '../generated/layout.js';

// Node's module hooks, for a game that `verify --game` loads. The game's address names a rules version, and so does that
// of each file that it imports. Whichever of them imports Surefoot gets the release that has those rules.

export const RULES_PARAMETER = 'surefoot-rules';
/** The entries that a kept release has. */
const KEPT_ENTRY = /^surefoot(\/(net|level|jolt))?$/;

export const resolve: ResolveHook = async (specifier, context, next) => {
  const rules = context.parentURL && new URL(context.parentURL).searchParams.get(RULES_PARAMETER);
  if (!rules) return next(specifier, context);
  if (/^surefoot(\/|$)/.test(specifier)) {
    const isPast = Number(rules) !== RULES_VERSION && KEPT_ENTRY.test(specifier);
    return next(isPast ? `surefoot/cores/rules-${rules}.js` : specifier, { ...context, parentURL: import.meta.url });
  }
  const resolved = await next(specifier, context);
  if (!resolved.url.startsWith('file:')) return resolved;
  const url = new URL(resolved.url);
  url.searchParams.set(RULES_PARAMETER, rules);
  return { ...resolved, url: url.href };
};
