// A controller that never moved would pass every safety check, so this one asks for movement.
import type { Character, World } from 'surefoot';
import { toLocal, toWorld } from './poses.js';
import { poseOf, positionOf } from './readings.js';
import { across, length, subtract, toVec } from './vectors.js';

/** Metres across the up axis. Far more than jitter, and an eighth of what a free walk covers in one try. */
const ESCAPE_DISTANCE = 0.25;
const TICKS_PER_TRY = 30;
export const HEADINGS = 8;

/** Measures from a mark on the ground, so that being carried is not taken for walking. */
function startMeasuring(character: Character): () => number {
  const ground = character.get_ground_body() ?? character.get_reference_frame();
  const start = positionOf(character);
  const mark = ground ? toLocal(poseOf(ground), start) : start;
  return () => {
    const moved = subtract(positionOf(character), ground ? toWorld(poseOf(ground), mark) : mark);
    return length(across(moved, toVec(character.get_up())));
  };
}

/** The ids of living characters that cannot walk, or else jump, away in any direction. The world is left as it was. */
export function findStuck(world: World, mayJump = true): number[] {
  const saved = world.save();
  const stuck = new Set(world.get_characters().filter((character) => character.is_alive()));
  for (let attempt = 0; attempt < (mayJump ? 2 : 1) * HEADINGS && stuck.size > 0; attempt++) {
    const trying = [...stuck].map((character) => ({ character, measure: startMeasuring(character) }));
    for (const { character } of trying) {
      character.set_move(1, 0, (2 * Math.PI * attempt) / HEADINGS);
      if (attempt >= HEADINGS) character.jump();
    }
    for (let tick = 0; tick < TICKS_PER_TRY; tick++) {
      world.step();
      for (const { character, measure } of trying) if (measure() > ESCAPE_DISTANCE) stuck.delete(character);
    }
    world.restore(saved);
  }
  return [...stuck].map((character) => character.id);
}
