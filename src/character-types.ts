// Generated from src/host/character-table.ts by `npm run options`.

/** What `Character.configure` can change. */
export interface CharacterSettings {
  /** The radius of the capsule. In metres. Default 0.4. */
  radius?: number;
  /** Half the straight part of the capsule. In metres. Default 0.8. */
  half_height?: number;
  /** How fast it walks, across the up axis. In m/s. Default 4. */
  walk_speed?: number;
  /** The upward speed that a jump starts with. In m/s. Default 5.5. */
  jump_speed?: number;
  /** How fast a fall gains speed. In m/s². Default 18. */
  gravity?: number;
  /** How fast it steers in the air: 0 is not at all, and Infinity is at once. In m/s². Default 20. */
  air_control?: number;
  /** The speed past which gravity adds no more. In m/s. Default 100. */
  max_fall_speed?: number;
  /** The steepest ground that it can walk on. In radians. Default 50°. */
  max_slope?: number;
  /** The tallest step that it climbs without a jump. In metres. Default 0.4. */
  step_height?: number;
  /** The longest drop that it walks down without leaving the ground. In metres. Default 0.5. */
  snap_distance?: number;
  /** A jump still works after this many steps have ended in the air. Default 6. */
  coyote_ticks?: number;
  /** A press that cannot fire at once waits this many more steps. Default 6. */
  jump_buffer_ticks?: number;
  /** Whether its facing turns with its ground. Default true. */
  turn_with_ground?: boolean;
  /** Two characters block each other if both have this, and each one's `mask` meets the other's `layers`. Default true. */
  collide_with_characters?: boolean;
  /** How fast a knock from `add_velocity` fades on the ground. In m/s². Default 20. */
  knockback_friction?: number;
  /** How fast it gains and loses speed on the ground. In m/s². Default Infinity. */
  acceleration?: number;
  /** The share of a jump's upward speed that `release_jump` leaves. Default 0.5. */
  jump_cut?: number;
  /** What it starts and revives with. A living character gets a new value at once. Default 100. */
  health?: number;
  /** Its `half_height` while it crouches, if that is less. In metres. Default 0.3. */
  crouch_half_height?: number;
  /** Its `walk_speed` while it crouches. In m/s. Default 2. */
  crouch_speed?: number;
  /** How fast it swims through `water`. In m/s. Default 2. */
  swim_speed?: number;
  /** How fast it climbs a `climbable` body, or out of water. With 0 it never does. In m/s. Default 2. */
  climb_speed?: number;
  /** How fast it flies, in the mode `fly`. In m/s. Default 6. */
  fly_speed?: number;
  /** A 32-bit set: what it is, to other characters and to queries. Default 1. */
  layers?: number;
  /** A 32-bit set: the layers that it meets. Default all. */
  mask?: number;
  /** How many more times it can jump before it lands. Default 0. */
  air_jumps?: number;
  /** How fast the velocity that it inherited or was knocked with decays in the air. In 1/s. Default 0. */
  air_drag?: number;
  /** An axis of its frame or the world that it never moves along: `'x'` or `'y'` (`'z'` with `up: 'y'`). Default null. */
  lock_axis?: 'x' | 'y' | 'z' | null;
  /** A contact that begins at this closing speed or more gives a `hit` event. In m/s. Default Infinity. */
  hit_speed?: number;
  /** How much it counts for when characters push each other, and what it weighs on a prop. In kg. Default 70. */
  mass?: number;
  /** The most force that it pushes a character or a prop with. In N. Default 500. */
  strength?: number;
  /** Whether walking into other characters pushes them. Default false. */
  pushes_characters?: boolean;
  /** Whether its head is ground for other characters, and carries them. Default false. */
  standable?: boolean;
}
