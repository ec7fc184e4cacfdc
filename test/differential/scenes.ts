// What is played on both cores. No rule of the torture checker is judged here, which makes it many times quicker.
import { readdirSync, readFileSync } from 'node:fs';
import { create_world } from 'surefoot';
import { CORPUS } from '../engines/corpus/index.js';
import type { Scene } from '../engines/corpus/scene.js';
import { playAll } from '../engines/play.js';
import { stageOf } from '../support/carnival.js';
import { about } from '../support/poses.js';
import { Random } from '../support/random.js';
import { Z } from '../support/vectors.js';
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

/** Level decks come together from afar, and sweep off each other's riders. No edit makes the short cuts forget anything. */
async function playMeetingDecks(seed: number): Promise<void> {
  const random = new Random(seed);
  const world = await create_world();
  const decks = [-1, 1].map((side) => {
    const [height, speed, spin] = [0.4 * side, random.between(2, 9), random.pick([0, random.between(-4, 4)])];
    const placeAt = (seconds: number) => [side * (16 - speed * seconds), 0, height] as const;
    const shape = { type: 'box', half_extents: [random.between(1, 3), random.between(1, 3), 0.2] } as const;
    const deck = world.add_body({ shape, position: placeAt(0), motion: { type: 'driven' } });
    world.add_character({ position: [16 * side, 0, height + 1.4] });
    return (seconds: number) => deck.move_to(placeAt(seconds), about(Z, spin * seconds));
  });
  for (let tick = 1; tick <= 400; tick++) {
    for (const drive of decks) drive(tick / 60);
    world.step();
  }
  world.dispose();
}

/** What the tests play. The seeds cover every family. */
export function shortTrials(): Trial[] {
  const meetings = [1, 2, 3].map((seed) => ({ name: `meeting decks ${seed}`, play: () => playMeetingDecks(seed) }));
  return [
    ...keptTrials(),
    ...corpusTrials(),
    ...meetings,
    ...Array.from({ length: 15 }, (_, index) => seedTrial(index + 1, 300)),
  ];
}
