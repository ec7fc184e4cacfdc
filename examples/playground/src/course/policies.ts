import type { CharacterSettings } from 'surefoot';

/** What the panel changes. */
export interface Policies {
  turntable: { spin: number; carry: number; transfer: number };
  ice: { carry: number; transfer: number };
  conveyor: { speed: number; carry: number };
  lift: { riders: 'free' | 'contained' | 'locked'; exit: 'stay' | 'inherit' | 'launch'; transfer: number };
  presses: { warning_ticks: number; yield_ticks: number; damage: number; interval_ticks: number };
  ship: { tumble: number; local_gravity: boolean };
  planet: { spin: number };
  character: Required<
    Pick<
      CharacterSettings,
      'walk_speed' | 'acceleration' | 'jump_speed' | 'gravity' | 'air_control' | 'turn_with_ground'
    >
  >;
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
    // Brisker than the defaults, to suit a course of this size.
    character: { walk_speed: 6, acceleration: 60, jump_speed: 8, gravity: 22, air_control: 25, turn_with_ground: true },
  };
}
