import { Character } from '../api/character.js';
import { wrongType } from '../host/encoding/values.js';
import type { Player } from './types.js';

/** Moves a character as a player's input says. It is what a game without a `steer` hook does on every tick. */
export function default_steer(character: Character, player: Pick<Player, 'input' | 'previous'>): void {
  if (!(character instanceof Character)) throw wrongType('character', 'a Character', character);
  if (!player?.input || !player.previous) throw wrongType('player', 'a player, with input and previous', player);
  const { input, previous } = player;
  character.set_move(input.x, input.y, input.yaw);
  if (input.rise || previous.rise) character.set_rise(input.rise);
  if (input.jump && !previous.jump) character.jump();
  if (previous.jump && !input.jump) character.release_jump();
  if (input.crouch || previous.crouch) character.set_crouch(input.crouch);
  if (input.drop && !previous.drop) character.drop_through();
}
