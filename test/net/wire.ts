import type { Weather } from '../../src/testing/wire.js';

export { type Weather, Wire } from '../../src/testing/wire.js';

export const STORM: Weather = { latency: 0.2, jitter: 0.04, loss: 0.1, duplicates: 0.05 };
