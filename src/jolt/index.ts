export { connect_jolt } from './connect.js';
export type * from './types.js';
