// A thread does not inherit the main one's TypeScript loader.
import { register } from 'tsx/esm/api';

register();
export default (await import('./verify-run.ts')).verifyRun;
