import type { Character, World } from 'surefoot';
import { load_level, type ReadFile } from 'surefoot/level';
import { Quaternion, Vector3 } from 'three';
import type { Mode } from './mode.js';
import { playSolo } from './solo.js';

/** Metres a second downwards. A fall this fast has gone on for about 70 m, so it has missed the level. */
const LOST_SPEED = 50;
/** Metres above the origin from which to look for a floor, in a level that has no character. */
const SEARCH_HEIGHT = 1000;
/** Metres from the soles to the centre of the default capsule. */
const CENTER_HEIGHT = 1.2;

function addOnFloor(world: World): Character {
  const up = world.up === 'y' ? new Vector3(0, 1, 0) : new Vector3(0, 0, 1);
  const floor = world.raycast(up.clone().multiplyScalar(SEARCH_HEIGHT), up.clone().negate());
  return world.add_character({ position: up.multiplyScalar(CENTER_HEIGHT).add(floor?.point ?? new Vector3()) });
}

/** Returns a call that puts a character where `model` is now. In a reference frame, that place moves along. */
function noteStart(model: Character): (character: Character) => void {
  const frame = model.get_reference_frame();
  const hasLocalGravity = model.get_reference_frame_gravity();
  const place = model.get_position(new Vector3());
  if (frame) place.sub(frame.get_position()).applyQuaternion(frame.get_rotation(new Quaternion()).invert());
  return (character) => {
    if (!frame) return character.revive(place);
    character.set_reference_frame(frame, hasLocalGravity);
    character.revive(place.clone().applyQuaternion(frame.get_rotation(new Quaternion())).add(frame.get_position()));
  };
}

/** The player stands in for the character named 'player', or else the first. The others follow their scripts. */
export async function playLevel(name: string, bytes: Uint8Array, read_file: ReadFile): Promise<Mode> {
  const level = await load_level(bytes, { name, read_file, world: { up: 'y' } });
  const { world, bodies, characters } = level;
  const listed = characters.find((each) => each.name === 'player') ?? characters.at(0);
  const model = (listed && world.get_character(listed.id)) ?? addOnFloor(world);
  const restart = noteStart(model);
  // A copy with another id, so that no script moves it.
  const character = world.add_character({ ...listed?.options, id: undefined });
  model.remove();
  restart(character);
  const names = new Map(bodies.map((body) => [body.id, body.name]));
  return playSolo('level', {
    world,
    character,
    goTo: () => restart(character),
    beforeStep: () => level.apply_inputs(),
    afterSteps() {
      if (character.get_relative_velocity(new Vector3()).dot(character.get_up()) < -LOST_SPEED) restart(character);
    },
    nameOf: (id) => names.get(id),
  });
}
