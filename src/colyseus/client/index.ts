// It needs neither Node nor `@colyseus/core`. To a bundler that builds for browsers, it is `surefoot/colyseus` too.
export { type JoinRoomOptions, join_room } from './join.js';
export { type OpenRoomOptions, open_room } from './open.js';
