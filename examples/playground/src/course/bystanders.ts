import type { Character, World } from 'surefoot';
import { MathUtils } from 'three';
import { BYSTANDERS } from './contacts.js';
import { BUILD, CENTER_HEIGHT } from './piece.js';

/** Above those of the players, so that a replay follows a player first. */
const FIRST_ID = 101;
/** Ticks that a porter has for each way of its beat. It waits out what is left. */
const BEAT_TICKS = 300;
/** Metres a second. */
const PACE = 2;
/** Metres from its spot at which one has strayed. */
const STRAY_DISTANCE = 14;

export function isPlayer({ id }: Character): boolean {
  return id < FIRST_ID;
}

export function addBystanders(world: World): void {
  for (const [index, { spot, mass }] of BYSTANDERS.entries()) {
    const [x, y, z] = spot;
    // Four times the mass is about half as wide again.
    const size = mass > 100 ? { radius: 0.8, half_height: CENTER_HEIGHT - 0.8 } : {};
    const position = [x, y + CENTER_HEIGHT, z] as const;
    world.add_character({ ...BUILD, ...size, id: FIRST_ID + index, position, mass, standable: true, walk_speed: PACE });
  }
}

/** Porters walk to and fro. Whoever has been pushed far off comes back. */
export function steerBystanders(world: World): void {
  const side = Math.floor(world.tick / BEAT_TICKS) % 2 === 0 ? -1 : 1;
  for (const [index, { spot, beat }] of BYSTANDERS.entries()) {
    const character = world.get_character(FIRST_ID + index) as Character;
    const { x, y, z } = character.get_position();
    if (Math.max(Math.abs(x - spot[0]), Math.abs(y - spot[1]), Math.abs(z - spot[2])) > STRAY_DISTANCE)
      character.revive([spot[0], spot[1] + CENTER_HEIGHT, spot[2]]);
    const towards = (metres: number): number => (Math.abs(metres) < 0.1 ? 0 : MathUtils.clamp(4 * metres, -1, 1));
    if (beat) character.set_move(towards(spot[0] + side * beat - x), towards(z - spot[2]));
  }
}
