export * from './browser.js';
export { define_room } from './room.js';
export type { Credentials, MatchRoom, RoomOptions } from './types.js';
