import type { Body, Character, World } from 'surefoot';

const ALPHA = 0.37;

function readBody(body: Body): unknown[] {
  const position = body.get_position();
  return [
    [position, body.get_rotation(), body.get_render_pose(ALPHA), body.get_point_velocity({ ...position, z: 3 })],
    [body.get_local_point([1, 2, 3]), body.get_world_point([1, 2, 3])],
    [body.is_held(), body.get_lift_state(), body.get_parent()?.id],
  ];
}

function readCharacter(one: Character): unknown[] {
  return [
    [
      one.get_position(),
      one.get_rotation(),
      one.get_render_pose(ALPHA),
      one.get_up(),
      one.get_gravity(),
      one.get_facing(),
    ],
    [one.get_velocity(), one.get_relative_velocity(), one.get_world_move_velocity(), one.get_contacts()],
    [one.is_alive(), one.get_health(), one.is_crouching(), one.is_grounded(), one.get_ground_state(), one.get_mode()],
    one.get_crush_warnings(),
    [one.get_ground_body()?.id, one.get_ground_normal(), one.get_ground_velocity()],
    [one.get_reference_frame()?.id, one.get_reference_frame_gravity()],
    [one.get_reference_frame_velocity(), one.get_reference_frame_angular_velocity()],
  ];
}

function poseArrays(count: number) {
  return {
    ids: new Uint32Array(count),
    positions: new Float64Array(3 * count),
    rotations: new Float32Array(4 * count),
  };
}

/** All that a game can read of a world. It is outside the hash, but a game may act on it. */
export function readWorld(world: World): unknown[] {
  const [bodies, characters] = [world.get_bodies(), world.get_characters()];
  const [bodyPoses, characterPoses] = [poseArrays(bodies.length), poseArrays(characters.length)];
  world.get_body_poses(bodyPoses);
  world.get_character_poses(characterPoses, ALPHA);
  const found = world.get_body(1)?.id;
  return [world.tick, found, bodies.map(readBody), characters.map(readCharacter), bodyPoses, characterPoses];
}
