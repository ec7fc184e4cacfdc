import { SurefootError } from '../../error.js';
import { RULES_VERSION } from '../../generated/layout.js';
import { type Options, orDefault } from '../../host/encoding/options.js';
import { checkBoolean, checkBytes, checkInteger } from '../../host/encoding/values.js';
import { MatchFile } from '../../replay/match/file.js';
import { Survey } from '../../replay/match/survey.js';
import { checkLimits, LIMIT_OPTIONS } from '../../replay/replay-file.js';

// All that can be held against a match replay without its game. A refusal here runs none of the game's code.

export const MATCH_OPTIONS: readonly string[] = ['trust_host', 'max_players', 'max_commands', ...LIMIT_OPTIONS];
const DEFAULT_MAX_PLAYERS = 65_536;
/** Of commands, and of events. A verdict lists each, at about a hundred bytes. */
export const DEFAULT_MAX_LISTED = 1_000_000;
/** What a `Map` can hold. */
export const MAX_LISTED: number = 2 ** 24;

interface MatchAdmission {
  file: MatchFile;
  survey: Survey;
}

/** Reads a whole match replay, of any release, and holds it to the limits among `options`. */
export function surveyMatch(bytes: unknown, options: Options): MatchAdmission {
  const limits = checkLimits(options);
  const maxPlayers = checkInteger(orDefault(options.max_players, DEFAULT_MAX_PLAYERS), 'max_players', 0, MAX_LISTED);
  const maxCommands = checkInteger(orDefault(options.max_commands, DEFAULT_MAX_LISTED), 'max_commands', 0, MAX_LISTED);
  const file = new MatchFile(checkBytes(bytes, 'bytes'), limits);
  file.readToEnd();
  return { file, survey: new Survey(file, { maxPlayers, maxCommands }) };
}

/** A game calls all of the facade, so it needs that of its own release as much as the core. */
function pastRules(rules: number): SurefootError {
  const found = `The match replay was recorded under rules ${rules}, and this release has rules ${RULES_VERSION}`;
  const kept = `'surefoot/cores/rules-${rules}.js'`;
  const cure = `Import this function, and all that the game imports of Surefoot, from ${kept}`;
  return new SurefootError('unsupported_version', `${found}. ${cure}; 'surefoot verify --game' does that by itself.`);
}

export function admitMatch(bytes: unknown, options: Options, isTrustedByDefault: boolean): MatchAdmission {
  const isTrusted = checkBoolean(orDefault(options.trust_host, isTrustedByDefault), 'trust_host');
  const admission = surveyMatch(bytes, options);
  if (admission.file.rules !== RULES_VERSION) throw pastRules(admission.file.rules);
  if (!isTrusted) admission.survey.refuseHostsWord();
  return admission;
}
