import type { Character, WorldEvent } from 'surefoot';
import { expect } from 'vitest';
import { pieceWithId, TICK_RATE } from '../../examples/playground/src/course/bodies.js';
import { defaultPolicies } from '../../examples/playground/src/course/policies.js';
import { STATIONS } from '../../examples/playground/src/course/stations.js';
import { playCourse } from '../../examples/playground/src/modes/solo.js';
import { AT_REST, type Intent } from '../../examples/playground/src/steer.js';

export const FORWARD = { y: 1 };

/** Plays the course with no page, from a station. */
export async function visit(station: string) {
  const policies = defaultPolicies();
  const mode = await playCourse(policies);
  const [seat] = mode.seats;
  const player = seat.character as Character;
  const events: WorldEvent[] = [];
  const run = (ticks: number, intent: Partial<Intent> = {}): void => {
    for (const end = seat.world.tick + ticks; seat.world.tick < end; ) {
      mode.advance(1 / TICK_RATE, () => ({ ...AT_REST, ...intent }));
      events.push(...seat.events.filter(({ character }) => character === player.id));
    }
  };
  const ground = (): string | undefined => pieceWithId(player.get_ground_body()?.id ?? 0)?.name;
  const frame = (): string | undefined => pieceWithId(player.get_reference_frame()?.id ?? 0)?.name;
  const runUntil = (holds: () => boolean, intent: Partial<Intent> = {}): void => {
    for (let ticks = 0; !holds(); ticks++) {
      if (ticks === 600) expect.fail(`Still not so at ${JSON.stringify(player.get_position())}: ${holds}`);
      run(1, intent);
    }
  };
  const walkOnto = (name: string): void => {
    runUntil(() => ground() === name, FORWARD);
    run(10, FORWARD);
    run(10);
  };
  const set = <Group extends keyof typeof policies>(group: Group, values: Partial<(typeof policies)[Group]>): void => {
    Object.assign(policies[group], values);
    mode.configure?.();
  };
  mode.goTo?.(STATIONS.findIndex(({ name }) => name === station));
  run(2);
  return { mode, world: seat.world, player, events, run, runUntil, walkOnto, set, ground, frame };
}
