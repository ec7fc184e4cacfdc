import type { CharacterSettings } from 'surefoot';

type Settings<Name extends keyof CharacterSettings> = Required<Pick<CharacterSettings, Name>>;

/** What the panel changes. */
export interface Policies {
  turntable: { spin: number; carry: number; transfer: number };
  ice: { carry: number; transfer: number };
  conveyor: { speed: number; carry: number };
  lift: { riders: 'free' | 'contained' | 'locked'; exit: 'stay' | 'inherit' | 'launch'; transfer: number };
  presses: { warning_ticks: number; yield_ticks: number; damage: number; interval_ticks: number };
  ship: { tumble: number; local_gravity: boolean };
  planet: { spin: number };
  hits: Settings<'hit_speed'>;
  knocks: { spin: number; share: number; upward: number } & Settings<'air_drag'>;
  bounces: { speed: number; share: number };
  rink: { traction: number };
  pushing: Settings<'pushes_characters' | 'mass' | 'strength'>;
  'air jumps': Settings<'air_jumps'>;
  swimming: { drag: number; flow: number } & Settings<'swim_speed'>;
  climbing: Settings<'climb_speed'>;
  flying: Settings<'fly_speed'>;
  seats: { spin: number; transfer: number };
  props: { mass: number; friction: number; restitution: number };
  joints: { speed: number; max_force: number; frequency: number };
  character: Settings<'walk_speed' | 'acceleration' | 'jump_speed' | 'gravity' | 'air_control' | 'turn_with_ground'>;
}

export function defaultPolicies(): Policies {
  return {
    turntable: { spin: 0.8, carry: 1, transfer: 1 },
    ice: { carry: 0.3, transfer: 1 },
    conveyor: { speed: 3, carry: 1 },
    lift: { riders: 'contained', exit: 'stay', transfer: 1 },
    presses: { warning_ticks: 45, yield_ticks: 45, damage: 20, interval_ticks: 30 },
    ship: { tumble: 0.35, local_gravity: true },
    planet: { spin: 0.15 },
    hits: { hit_speed: 5 },
    knocks: { spin: 1.5, share: 1, upward: 6, air_drag: 0 },
    bounces: { speed: 13, share: 0.8 },
    rink: { traction: 0.1 },
    pushing: { pushes_characters: true, mass: 70, strength: 500 },
    'air jumps': { air_jumps: 1 },
    swimming: { swim_speed: 3, drag: 4, flow: 0 },
    climbing: { climb_speed: 3 },
    flying: { fly_speed: 9 },
    seats: { spin: 0.6, transfer: 1 },
    props: { mass: 4, friction: 0.6, restitution: 0 },
    joints: { speed: 1, max_force: 400, frequency: 0.4 },
    // Brisker than the defaults, to suit a course of this size.
    character: { walk_speed: 6, acceleration: 60, jump_speed: 8, gravity: 22, air_control: 25, turn_with_ground: true },
  };
}

/** Those that are settings of the player's character. They hold all over the course. */
export function playerSettings(policies: Policies): CharacterSettings {
  const { character, hits, knocks, pushing, swimming, climbing, flying } = policies;
  const picked = { air_drag: knocks.air_drag, swim_speed: swimming.swim_speed };
  return { ...character, ...hits, ...pushing, ...policies['air jumps'], ...climbing, ...flying, ...picked };
}
