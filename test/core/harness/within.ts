/** Throws unless an error is within its tolerance. NaN is not. `input` is shown on failure. */
export function expectWithin(what: string, error: number, tolerance: number, input?: unknown): void {
  if (error <= tolerance) return;
  throw new Error(`${what} is off by ${error}, over ${tolerance}${input ? `, for ${JSON.stringify(input)}` : ''}`);
}
