import type { CharacterOption } from './character-table.js';

/** For each option, one sentence without its unit or default. They are apart from the table so that no game ships them. */
export const CHARACTER_MEANINGS: Readonly<Record<string, string>> = {
  radius: 'The radius of the capsule.',
  half_height: 'Half the straight part of the capsule.',
  walk_speed: 'How fast it walks, across the up axis.',
  jump_speed: 'The upward speed that a jump starts with.',
  gravity: 'How fast a fall gains speed.',
  air_control: 'How fast it steers in the air: 0 is not at all, and Infinity is at once.',
  max_fall_speed: 'The speed past which gravity adds no more.',
  max_slope: 'The steepest ground that it can walk on.',
  step_height: 'The tallest step that it climbs without a jump.',
  snap_distance: 'The longest drop that it walks down without leaving the ground.',
  coyote_ticks: 'A jump still works after this many steps have ended in the air.',
  jump_buffer_ticks: 'A press that cannot fire at once waits this many more steps.',
  turn_with_ground: 'Whether its facing turns with its ground.',
  collide_with_characters:
    "Two characters block each other if both have this, and each one's `mask` meets the other's `layers`.",
  knockback_friction: 'How fast a knock from `add_velocity` fades on the ground.',
  acceleration: 'How fast it gains and loses speed on the ground.',
  jump_cut: "The share of a jump's upward speed that `release_jump` leaves.",
  health: 'What it starts and revives with. A living character gets a new value at once.',
  crouch_half_height: 'Its `half_height` while it crouches, if that is less.',
  crouch_speed: 'Its `walk_speed` while it crouches.',
  swim_speed: 'How fast it swims through `water`.',
  climb_speed: 'How fast it climbs a `climbable` body, or out of water. With 0 it never does.',
  fly_speed: 'How fast it flies, in the mode `fly`.',
  layers: 'A 32-bit set: what it is, to other characters and to queries.',
  mask: 'A 32-bit set: the layers that it meets.',
  air_jumps: 'How many more times it can jump before it lands.',
  air_drag: 'How fast the velocity that it inherited or was knocked with decays in the air.',
  lock_axis: "An axis of its frame or the world that it never moves along: `'x'` or `'y'` (`'z'` with `up: 'y'`).",
  hit_speed: 'A contact that begins at this closing speed or more gives a `hit` event.',
  mass: 'How much it counts for when characters push each other, and what it weighs on a prop.',
  strength: 'The most force that it pushes a character or a prop with.',
  pushes_characters: 'Whether walking into other characters pushes them.',
  standable: 'Whether its head is ground for other characters, and carries them.',
};

/** A meaning with its unit, as editors show it. */
export function explain({ unit }: CharacterOption, meaning: string): string {
  return unit ? `${meaning} In ${unit === 'm' ? 'metres' : unit}.` : meaning;
}
