/** What the engine says that it is. */
export function identify(): string {
  if (typeof process === 'undefined') return navigator.userAgent;
  const { bun, node } = process.versions;
  return `${bun ? `Bun ${bun}` : `Node ${node}`} ${process.arch}`;
}
