import { type Core, type Reference, withExports } from './cores.js';
import { type Mismatch, paired, type Watcher } from './pair.js';
import type { Trial } from './scenes.js';

export interface Comparison {
  /** Of the ticks that matched. */
  characterTicks: number;
  /** The first. The trial ends there. */
  mismatch?: Mismatch;
}

/** Plays a trial on both cores. It throws if either traps. */
export async function compare(subject: Core, reference: Reference, { name, play }: Trial): Promise<Comparison> {
  const result: Comparison = { characterTicks: 0 };
  let ticks = 0;
  const watcher: Watcher = {
    onTick(characters) {
      ticks++;
      result.characterTicks += characters;
    },
    onMismatch(mismatch) {
      // Kept as well as thrown, since a scene or the facade may catch the error.
      result.mismatch ??= mismatch;
      throw new Error('The cores differ.');
    },
  };
  await withExports(paired(subject, reference, watcher), async () => {
    try {
      await play();
    } catch (cause) {
      if (!result.mismatch) throw new Error(`${name} failed after ${ticks} ticks: ${cause}`, { cause });
    }
  });
  if (ticks === 0 && !result.mismatch) throw new Error(`No tick of ${name} was compared.`);
  return result;
}

export function describeMismatch(trial: string, { tick, field, expected, actual }: Mismatch): string {
  return `${trial} differs at tick ${tick}, in ${field}: expected ${expected}, got ${actual}`;
}
