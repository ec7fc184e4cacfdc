import { readFileSync, writeFileSync } from 'node:fs';
import { CORPUS } from './corpus/index.js';
import { Digest } from './digest.js';
import { playAll } from './play.js';

const FILE = new URL('./pins.json', import.meta.url);

export interface Pins {
  /** The `RULES_VERSION` that gave these hashes. */
  rules: number;
  /** The highest that has been released, or 0. */
  released: number;
  /** By scene, a digest of the world's hash on every tick. */
  scenes: Record<string, string>;
}

export function readPins(): Pins {
  return JSON.parse(readFileSync(FILE, 'utf8'));
}

export function writePins(pins: Pins): void {
  writeFileSync(FILE, `${JSON.stringify(pins, null, 2)}\n`);
}

/** What the core gives now. */
export async function measureScenes(): Promise<Pins['scenes']> {
  const traces = Object.entries(await playAll(CORPUS));
  return Object.fromEntries(
    traces.map(([name, records]) => [name, new Digest().add(records.map(({ hash }) => hash)).toString()]),
  );
}

/** The pinned scenes that now give other hashes, or are gone. */
export function changedScenes(pins: Pins, scenes: Pins['scenes']): string[] {
  return Object.keys(pins.scenes).filter((name) => pins.scenes[name] !== scenes[name]);
}

/** Released rules can gain scenes, but keep those that they have. */
export function pinAgain(pins: Pins, rules: number, scenes: Pins['scenes']): Pins {
  if (rules < pins.rules)
    throw new Error(`RULES_VERSION is ${rules}, but the pins are already of rules ${pins.rules}.`);
  const changed = changedScenes(pins, scenes);
  if (rules === pins.released && changed.length > 0)
    throw new Error(`Rules ${rules} are released. Raise RULES_VERSION to change the pins of: ${changed.join(', ')}.`);
  return { ...pins, rules, scenes };
}

export function release(pins: Pins, rules: number, scenes: Pins['scenes']): Pins {
  if (rules !== pins.rules || changedScenes(pins, scenes).length > 0)
    throw new Error('The pins are out of date. Run `npm run pin` before releasing them.');
  return { ...pinAgain(pins, rules, scenes), released: rules };
}
