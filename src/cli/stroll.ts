import { type Character, cos, sin, type World } from '../index.js';

/** Metres ahead at which it looks for ground. */
const LOOK_AHEAD = 0.6;
/** Metres below its centre: its own 1.2, and a drop that it would walk down. */
const LOOK_DOWN = 1.9;
/** Metres a second. Slower than this, something is in its way. */
const BLOCKED_SPEED = 1;
/** Radians: the golden angle, whose multiples never repeat a heading. */
const TURN = 2.399963229728653;

/** Walks a default character straight on in a Z-up world, and turns it at walls and drops. Call it before each step. */
export function stroller(world: World, character: Character): () => void {
  let heading = 0;
  let last = character.get_position();
  let isWalking = false;
  return () => {
    // Steering in the air is slow, and would pass for being blocked.
    if (character.get_ground_state() === 'air') return;
    const here = character.get_position();
    const speed = (Math.abs(here.x - last.x) + Math.abs(here.y - last.y)) * world.tick_rate;
    last = here;
    const [x, y] = [cos(heading), sin(heading)];
    const ahead = [here.x + LOOK_AHEAD * x, here.y + LOOK_AHEAD * y, here.z];
    const hasGround = world.raycast(ahead, [0, 0, -1], { max_distance: LOOK_DOWN }) !== undefined;
    isWalking = hasGround && !(isWalking && speed < BLOCKED_SPEED);
    if (isWalking) character.set_move(x, y);
    else {
      character.set_move(0, 0);
      heading = (heading + TURN) % (2 * Math.PI);
    }
  };
}
