export type ErrorCode =
  | 'wrong_type'
  | 'not_finite'
  | 'out_of_range'
  | 'invalid_value'
  | 'unknown_option'
  | 'unknown_field'
  | 'read_only'
  | 'missing_option'
  | 'conflicting_options'
  | 'parent_cycle'
  | 'bad_index'
  | 'bad_shape'
  | 'duplicate_id'
  | 'stale_handle'
  | 'foreign_handle'
  | 'wrong_motion'
  | 'limit_exceeded'
  | 'world_disposed'
  | 'too_many_worlds'
  | 'wasm_unavailable'
  | 'wrong_core'
  | 'missing_core'
  | 'wrong_format'
  | 'damaged_data'
  | 'unsupported_version'
  | 'missing_file'
  | 'missing_geometry'
  | 'missing_level'
  | 'world_options_differ'
  | 'unsupported_shape'
  | 'already_connected'
  | 'not_connected'
  | 'not_mirrored'
  | 'out_of_turn'
  | 'jolt_differs'
  | 'start_differs'
  | 'not_an_input'
  | 'replay_mismatch'
  | 'malformed_packet'
  | 'oversized_packet'
  | 'future_input'
  | 'flooding'
  | 'timed_out'
  | 'host_silent'
  | 'host_paused'
  | 'out_of_step'
  | 'game_differs'
  | 'level_differs'
  | 'game_failed'
  | 'join_refused'
  | 'check_failed'
  | 'kicked'
  | 'connection_lost'
  | 'match_closed';

/** What every refused call throws. The call has changed nothing. */
export class SurefootError extends Error {
  override readonly name = 'SurefootError';
  /** Stable across releases, unlike the message. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
