// What `surefoot/colyseus` is to a bundler that builds for browsers: the room needs Node.
export { type JoinRoomOptions, join_room } from './client.js';
