import { type Character, create_world, type Rotation, type Vector, type World, type WorldEvent } from 'surefoot';
import type { Contender, Simulation } from '../contender.js';
import { CHARACTER, type Contents, TICK_RATE } from '../scene.js';
import { INPUT_STRIDE, POSE_STRIDE } from '../tape.js';

/** Adds to a built world what no peer has, and returns what the game does with each tick's events. */
export type Furnisher = (world: World, characters: Character[]) => (events: WorldEvent[]) => void;

export async function build(
  scene: Contents,
  furnish?: Furnisher,
  createWorld: typeof create_world = create_world,
): Promise<Simulation> {
  const world = await createWorld({ tick_rate: TICK_RATE });
  const decks = scene.decks.map((deck) => {
    const pose = deck.poseAt(0);
    return world.add_body({
      shape: { type: 'box', half_extents: deck.halfExtents },
      position: pose.slice(0, 3),
      rotation: pose.slice(3),
      motion: { type: 'driven' },
    });
  });
  if (scene.mesh) world.add_body({ shape: { type: 'mesh', ...scene.mesh } });
  const characters = scene.walkers.map((walker) =>
    world.add_character({
      position: walker.start,
      radius: CHARACTER.radius,
      half_height: CHARACTER.halfHeight,
      walk_speed: CHARACTER.walkSpeed,
      jump_speed: CHARACTER.jumpSpeed,
      gravity: CHARACTER.gravity,
      step_height: CHARACTER.stepHeight,
      snap_distance: CHARACTER.snapDistance,
      max_slope: CHARACTER.maxSlope,
      // The peers, as driven here, have none of these three.
      air_control: 0,
      coyote_ticks: 0,
      jump_buffer_ticks: 0,
      collide_with_characters: scene.isCrowd === true,
    }),
  );
  const onEvents = furnish?.(world, characters);
  const position: Vector = { x: 0, y: 0, z: 0 };
  const rotation: Rotation = { x: 0, y: 0, z: 0, w: 1 };

  return {
    step({ poses, inputs }) {
      for (let index = 0; index < decks.length; index++) {
        const at = index * POSE_STRIDE;
        position.x = poses[at];
        position.y = poses[at + 1];
        position.z = poses[at + 2];
        rotation.x = poses[at + 3];
        rotation.y = poses[at + 4];
        rotation.z = poses[at + 5];
        rotation.w = poses[at + 6];
        decks[index].move_to(position, rotation);
      }
      for (let index = 0; index < characters.length; index++) {
        const at = index * INPUT_STRIDE;
        characters[index].set_move(inputs[at] / CHARACTER.walkSpeed, inputs[at + 1] / CHARACTER.walkSpeed);
        if (inputs[at + 2] !== 0) characters[index].jump();
      }
      const events = world.step();
      onEvents?.(events);
    },
    positionOf(walker) {
      const { x, y, z } = characters[walker].get_position();
      return [x, y, z];
    },
    isGrounded: (walker) => characters[walker].is_grounded(),
    dispose: () => world.dispose(),
  };
}

export const surefoot: Contender = { name: 'Surefoot', setup: 'per-object API', build };
