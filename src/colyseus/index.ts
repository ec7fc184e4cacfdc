export { type JoinRoomOptions, join_room } from './browser.js';
export { define_room } from './room.js';
export type { Credentials, MatchRoom, RoomOptions } from './types.js';
