import { create_world } from 'surefoot';
import type { Scene } from './corpus/scene.js';
import { Digest } from './digest.js';
import { readWorld } from './readings.js';

export interface TickRecord {
  hash: string;
  /** As JSON. */
  events: string;
  /** A digest of the getters' answers and of what the scene noted. */
  readings: string;
}

/** By scene. A record's index is its tick, so the first is of the level as built. */
export type Traces = Record<string, TickRecord[]>;

/** Builds a scene from nothing and plays it, for as long as records are taken. */
export async function* play(scene: Scene): AsyncGenerator<TickRecord> {
  const world = await create_world(scene.options);
  let digest = new Digest();
  const script = scene.build(world, (...answers) => digest.add(answers));
  for (let tick = 0; tick <= scene.ticks; tick++) {
    if (tick > 0) await script(tick - 1);
    const events = tick > 0 ? world.step() : [];
    if (tick % (scene.readingInterval ?? 5) === 0) digest.add(readWorld(world));
    yield { hash: world.hash(), events: JSON.stringify(events), readings: digest.toString() };
    digest = new Digest();
  }
  world.dispose();
}

export async function playAll(scenes: readonly Scene[]): Promise<Traces> {
  const traces: Traces = {};
  for (const scene of scenes) {
    const records: TickRecord[] = [];
    try {
      for await (const record of play(scene)) records.push(record);
    } catch (error) {
      throw new Error(`Scene '${scene.name}' failed on tick ${records.length}: ${error}`, { cause: error });
    }
    traces[scene.name] = records;
  }
  return traces;
}
