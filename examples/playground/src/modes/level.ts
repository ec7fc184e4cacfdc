import type { Character, World } from 'surefoot';
import { load_level, type ReadFile } from 'surefoot/level';
import { Vector3 } from 'three';
import type { Mode } from './mode.js';
import { playSolo } from './solo.js';

/** Seconds of falling after which it looks for anything below, and between such looks. */
const FALL_SECONDS = 1.5;
/** Metres. A ball this large under the character stands for all that it could still land on. */
const BELOW_RADIUS = 500;
/** Metres above a place from which to look for a floor, in a level that has no character. */
const SEARCH_HEIGHT = 1000;
/** Metres from the soles to the centre of the default capsule. */
const CENTER_HEIGHT = 1.2;

function upOf(world: World): Vector3 {
  return world.up === 'y' ? new Vector3(0, 1, 0) : new Vector3(0, 0, 1);
}

/** Over the origin, or else over the first body that has a top. */
function addOnFloor(world: World): Character {
  const up = upOf(world);
  for (const place of [new Vector3(), ...world.get_bodies().map((body) => body.get_position(new Vector3()))]) {
    const floor = world.raycast(place.addScaledVector(up, SEARCH_HEIGHT), up.clone().negate());
    if (floor) return world.add_character({ position: up.multiplyScalar(CENTER_HEIGHT).add(floor.point) });
  }
  return world.add_character();
}

/** Returns a call that puts a character where `model` is now. In a reference frame, that place moves along. */
function noteStart(model: Character): (character: Character) => void {
  const frame = model.get_reference_frame();
  const hasLocalGravity = model.get_reference_frame_gravity();
  const place = frame?.get_local_point(model.get_position()) ?? model.get_position();
  return (character) => {
    character.set_mode('walk');
    if (frame) character.set_reference_frame(frame, hasLocalGravity);
    character.revive(frame?.get_world_point(place) ?? place);
  };
}

/** Returns a call for each tick, which tells whether the character is falling with nothing left below, at any speed. */
function watchFalls(world: World, character: Character): () => boolean {
  let ticks = 0;
  return () => {
    const up = character.get_reference_frame_gravity() ? character.get_up(new Vector3()) : upOf(world);
    const isAloft = character.get_mode() === 'walk' && !character.is_grounded();
    ticks = isAloft && up.dot(character.get_relative_velocity()) < 0 ? ticks + 1 : 0;
    if (ticks < FALL_SECONDS * world.tick_rate) return false;
    ticks = 0;
    const center = character.get_position(new Vector3()).addScaledVector(up, -BELOW_RADIUS);
    return world.overlap({ type: 'sphere', radius: BELOW_RADIUS }, center, { triggers: true }).bodies.length === 0;
  };
}

/** The player stands in for the character named 'player', or else the first. The others follow their scripts. */
export async function playLevel(name: string, bytes: Uint8Array, read_file: ReadFile): Promise<Mode> {
  const level = await load_level(bytes, { name, read_file, world: { up: 'y' } });
  const { world, bodies, characters } = level;
  const listed = characters.find((each) => each.name === 'player') ?? characters.at(0);
  const model = (listed && world.get_character(listed.id)) ?? addOnFloor(world);
  const toStart = noteStart(model);
  // A copy with another id, so that no script moves it.
  const character = world.add_character({ ...listed?.options, id: undefined });
  model.remove();
  const isLost = watchFalls(world, character);
  let hasLanded = false;
  const restart = (): void => {
    toStart(character);
    hasLanded = false;
  };
  restart();
  const names = new Map(bodies.map((body) => [body.id, body.name]));
  const mode = playSolo('level', {
    world,
    character,
    goTo: restart,
    beforeStep() {
      level.apply_inputs();
      hasLanded ||= character.is_grounded() || character.get_mode() !== 'walk';
      if (!isLost()) return;
      const hasFloor = hasLanded;
      restart();
      // From this start it would only fall again.
      if (!hasFloor) character.set_mode('fly');
    },
    nameOf: (id) => names.get(id),
  });
  return { ...mode, notes: level.notes };
}
