export { type InputForm, input_arbitrary, join_arbitrary, link_arbitrary } from './arbitraries.js';
export { check_game } from './check-game.js';
export { GameCheckError } from './error.js';
export type {
  Check,
  CheckFailure,
  CheckOptions,
  CheckReport,
  Choices,
  JoinChoices,
  LinkFaults,
  Script,
  ScriptCommand,
  ScriptInput,
  ScriptJoin,
  View,
} from './types.js';
