import { type ErrorCode, SurefootError } from '../error.js';
import { RULES_VERSION } from '../generated/layout.js';
import type { VerifyMatchOptions } from '../net/index.js';
import { checkMatchHeader } from '../replay/match/file.js';
import { loadGame } from './game-module.js';
import { type MatchReport, reportOn } from './match-report.js';

/** What `verify --game` asks of a file. */
export interface MatchTaskOptions extends VerifyMatchOptions {
  /** The path of the game's module. */
  game: string;
  allowsPastRules: boolean;
}

export type MatchResult = ({ status: 'verified' } | { status: 'mismatch' }) & MatchReport;

/** A kept release has a class of its own for its errors. */
function asOwn(error: unknown): unknown {
  if (!(error instanceof Error) || error.name !== 'SurefootError') return error;
  return new SurefootError(
    (error as Error & { code: ErrorCode }).code,
    error.message.replace('trust_host.', '--trust-host.'),
  );
}

export async function verifyMatchFile(
  bytes: Uint8Array,
  { game, allowsPastRules, ...options }: MatchTaskOptions,
): Promise<MatchResult> {
  const rules = checkMatchHeader(bytes);
  if (rules !== RULES_VERSION && !allowsPastRules) {
    const found = `The match replay was recorded under rules ${rules}`;
    throw new SurefootError('start_differs', `${found}, and only today's rules ${RULES_VERSION} are allowed.`);
  }
  const { createGame, verifyMatch } = await loadGame(game, rules);
  try {
    const verdict = await verifyMatch(bytes, createGame, options);
    return { status: verdict.ok ? 'verified' : 'mismatch', ...reportOn(verdict, rules) };
  } catch (error) {
    throw asOwn(error);
  }
}
