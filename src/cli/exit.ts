export const EXIT_OK: number = 0;
/** A replay was read whole, and simulating it gave another hash. Nothing else exits this way. */
export const EXIT_MISMATCH: number = 1;
/** There is no verdict: bad usage, or a file that cannot be read or written. */
export const EXIT_ERROR: number = 2;
