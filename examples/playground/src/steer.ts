import type { Character } from 'surefoot';
import type { Intent as AnyIntent } from '../../controls/types.js';

export type Intent = AnyIntent<'fly'>;

export const AT_REST: Readonly<Intent> = {
  x: 0,
  y: 0,
  yaw: 0,
  rise: 0,
  jump: false,
  crouch: false,
  drop: false,
  buttons: { fly: false },
};

export function steer(character: Character, now: Intent, before: Intent, respawn: () => void): void {
  const mode = character.get_mode();
  character.set_move(now.x, now.y, now.yaw);
  if (now.rise || before.rise) character.set_rise(now.rise);
  if (now.jump && !before.jump) {
    if (mode === 'attached') character.detach();
    if (character.is_alive()) character.jump();
    else respawn();
  }
  if (!now.jump && before.jump) character.release_jump();
  // In the other modes, that button means down.
  character.set_crouch(now.crouch && mode === 'walk');
  if (now.drop && !before.drop) character.drop_through();
  if (now.buttons.fly && !before.buttons.fly && character.is_alive())
    character.set_mode(mode === 'fly' ? 'walk' : 'fly');
}
