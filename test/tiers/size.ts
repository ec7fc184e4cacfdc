/** How much a sweep does: `short` under `npm test`, and `full` under `npm run test:long`. */
export function sized(short: number, full: number): number {
  return process.env.SUREFOOT_SWEEPS === 'full' ? full : short;
}
