export { create_client } from './client.js';
export { create_host } from './host.js';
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
  MatchEvent,
  Peer,
  Player,
  Send,
} from './types.js';
