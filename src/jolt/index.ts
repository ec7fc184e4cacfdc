export type { JoltBody, JoltBodyId } from '../types.js';
export { connect_jolt } from './connect.js';
export type { JoltConnection, JoltInterface, JoltModule, JoltOptions, JoltSnapshot, MirrorSettings } from './types.js';
