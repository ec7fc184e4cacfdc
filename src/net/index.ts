export { create_client } from './client.js';
export { create_host } from './host.js';
export { default_steer } from './steering.js';
export type {
  Client,
  ClientAdvance,
  ClientOptions,
  Desync,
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
  Peer,
  Player,
  Send,
  SpectatorJoinOptions,
} from './types.js';
