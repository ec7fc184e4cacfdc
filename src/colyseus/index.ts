export { type JoinRoomOptions, join_room, type OpenRoomOptions, open_room } from './client/index.js';
export { define_room } from './room.js';
export type { Credentials, MatchRoom, RoomOptions } from './types.js';
