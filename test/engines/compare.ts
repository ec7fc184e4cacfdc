import type { TickRecord, Traces } from './play.js';

const PARTS = ['hash', 'events', 'readings'] as const;

function firstDifference(expected: TickRecord[], actual: TickRecord[]): string | undefined {
  for (let tick = 0; tick < Math.max(expected.length, actual.length); tick++) {
    const [wanted, found] = [expected.at(tick), actual.at(tick)];
    const part = PARTS.find((name) => wanted?.[name] !== found?.[name]);
    if (part) return `tick ${tick}: ${part} ${found?.[part] ?? 'missing'}, expected ${wanted?.[part] ?? 'none'}`;
  }
  return undefined;
}

/** A line for each scene that an engine played otherwise, with the first tick at which it did. */
export function compare(engine: string, expected: Traces, actual: Traces): string[] {
  return Object.keys({ ...expected, ...actual }).flatMap((scene) => {
    const difference = firstDifference(expected[scene] ?? [], actual[scene] ?? []);
    return difference ? `${engine} differs in scene '${scene}' from ${difference}` : [];
  });
}
