import { type Character, cos, sin, type Vector, type World } from '../index.js';

/** Metres ahead at which it looks for ground. */
const LOOK_AHEAD = 0.6;
/** Metres below its centre: its own 1.2, and a drop that it would walk down. */
const LOOK_DOWN = 1.9;
/** Metres a second. Slower than this, something is in its way. */
const BLOCKED_SPEED = 1;
/** Radians: the golden angle, whose multiples never repeat a heading. */
const TURN = 2.399963229728653;

/** Walks a default character straight on, and turns it at walls and drops. Call it before each step. */
export function stroller(world: World, character: Character): () => void {
  // With Y up, forward is -Z.
  const toWorld = (x: number, y: number, up: number): number[] => (world.up === 'y' ? [x, up, -y] : [x, y, up]);
  const locate = (): Vector => {
    const { x, y, z } = character.get_position();
    return world.up === 'y' ? { x, y: -z, z: y } : { x, y, z };
  };
  let heading = 0;
  let last = locate();
  let isWalking = false;
  return () => {
    // Steering in the air is slow, and would pass for being blocked.
    if (character.get_ground_state() === 'air') return;
    const here = locate();
    const speed = (Math.abs(here.x - last.x) + Math.abs(here.y - last.y)) * world.tick_rate;
    last = here;
    const [x, y] = [cos(heading), sin(heading)];
    const ahead = toWorld(here.x + LOOK_AHEAD * x, here.y + LOOK_AHEAD * y, here.z);
    const hasGround = world.raycast(ahead, toWorld(0, 0, -1), { max_distance: LOOK_DOWN }) !== undefined;
    isWalking = hasGround && !(isWalking && speed < BLOCKED_SPEED);
    if (isWalking) character.set_move(x, y);
    else {
      character.set_move(0, 0);
      heading = (heading + TURN) % (2 * Math.PI);
    }
  };
}
