export type { HostCommand, MatchPlayer } from '../replay/match/types.js';
export { create_client } from './client.js';
export { define_game } from './define-game.js';
export { create_host } from './host.js';
export { load_match } from './replay/playback.js';
export type {
  CreateGame,
  MatchPlayback,
  MatchReplayOptions,
  MatchVerdict,
  VerifyMatchOptions,
} from './replay/types.js';
export { verify_match } from './replay/verify.js';
export { default_steer } from './steering.js';
export type {
  Client,
  ClientAdvance,
  ClientOptions,
  ClientStatus,
  Desync,
  Drawable,
  Game,
  GameEvent,
  Host,
  HostAdvance,
  HostOptions,
  Input,
  InputOptions,
  JoinOptions,
  LocalJoinOptions,
  LocalPeer,
  MatchEvent,
  MatchRecorder,
  Peer,
  Player,
  Send,
  SpectatorJoinOptions,
} from './types.js';
