// What is played on both cores. No rule of the torture checker is judged here, which makes it many times quicker.
import { readdirSync, readFileSync } from 'node:fs';
import { create_world } from 'surefoot';
import { CORPUS } from '../engines/corpus/index.js';
import type { Scene } from '../engines/corpus/scene.js';
import { playAll } from '../engines/play.js';
import { stageOf } from '../support/carnival.js';
import { type Case, commandsByTick } from '../torture/case.js';
import { additions, aim, obey } from '../torture/commands.js';
import { drawCase, familyOf } from '../torture/draw/draw.js';

export interface Trial {
  name: string;
  play(): Promise<unknown>;
}

const KEPT_CASES = new URL('../torture/cases/', import.meta.url);

async function playCase(given: Case): Promise<void> {
  const world = await create_world(given.world);
  const stage = stageOf(world);
  for (const command of additions(given)) obey(stage, command);
  for (const commands of commandsByTick(given).slice(1)) {
    for (const command of commands) obey(stage, aim(world, command));
    world.step();
  }
  world.dispose();
}

export function corpusTrials(scenes: readonly Scene[] = CORPUS): Trial[] {
  return scenes.map((scene) => ({ name: `corpus scene '${scene.name}'`, play: () => playAll([scene]) }));
}

export function keptTrials(): Trial[] {
  return readdirSync(KEPT_CASES).map((file) => ({
    name: `kept case ${file}`,
    play: () => playCase(JSON.parse(readFileSync(new URL(file, KEPT_CASES), 'utf8'))),
  }));
}

export function seedTrial(seed: number, ticks: number): Trial {
  return { name: `seed ${seed} (${familyOf(seed)})`, play: () => playCase(drawCase(seed, ticks)) };
}

/** What the tests play. The seeds cover every family. */
export function shortTrials(): Trial[] {
  return [...keptTrials(), ...corpusTrials(), ...Array.from({ length: 15 }, (_, index) => seedTrial(index + 1, 300))];
}
