export const EXIT_OK: number = 0;
/** All was read whole, and the answer is no: another hash, a condition that is broken, or two files that part. */
export const EXIT_MISMATCH: number = 1;
/** There is no verdict: bad usage, or a file that cannot be read or written. */
export const EXIT_ERROR: number = 2;
