export { create_client } from './client.js';
export { create_host } from './host.js';
export type * from './types.js';
