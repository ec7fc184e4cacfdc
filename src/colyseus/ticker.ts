interface Ticker {
  readonly timer: NodeJS.Timeout;
  readonly listeners: Set<() => void>;
}

/** By tick rate. */
const tickers = new Map<number, Ticker>();

/**
 * Calls `listener` about so many times a second, until the result is called. It must not throw. Rooms share a timer,
 * so the process wakes once for all of them, and each finds the code in the processor's caches.
 */
export function everyTick(tickRate: number, listener: () => void): () => void {
  const listeners = tickers.get(tickRate)?.listeners ?? new Set();
  const tick = (): void => {
    for (const each of listeners) each();
  };
  const timer = tickers.get(tickRate)?.timer ?? setInterval(tick, 1000 / tickRate);
  tickers.set(tickRate, { timer, listeners: listeners.add(listener) });
  return () => {
    if (!listeners.delete(listener) || listeners.size > 0) return;
    clearInterval(timer);
    tickers.delete(tickRate);
  };
}
