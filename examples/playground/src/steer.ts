import type { Character } from 'surefoot';

/** What a player holds down during one tick. */
export interface Intent {
  x: number;
  y: number;
  yaw: number;
  jump: boolean;
  crouch: boolean;
  drop: boolean;
}

export const AT_REST: Readonly<Intent> = { x: 0, y: 0, yaw: 0, jump: false, crouch: false, drop: false };

export function steer(character: Character, now: Intent, before: Intent, respawn: () => void): void {
  character.set_move(now.x, now.y, now.yaw);
  if (now.jump && !before.jump) {
    if (character.is_alive()) character.jump();
    else respawn();
  }
  if (!now.jump && before.jump) character.release_jump();
  character.set_crouch(now.crouch);
  if (now.drop && !before.drop) character.drop_through();
}
