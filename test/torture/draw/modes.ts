import type { BodyOptions } from 'surefoot';
import type { Random } from '../../support/random.js';
import type { Case } from '../case.js';
import { addHabit, amendBodies, amendCharacters } from './amend.js';
import { animate, anyMotion, anyRotation, anySize, type Plan, times } from './plan.js';

/** Beyond the ids that a script gives to the bodies that it adds. */
const FIRST_WATER_ID = 9000;

function anyWater(random: Random, plan: Plan, id: number): BodyOptions & { id: number } {
  const size = () => anySize(random, 1, 8);
  const water: BodyOptions = {
    shape: random.chance(0.8)
      ? { type: 'box', half_extents: [size(), size(), size() / 2] }
      : { type: 'sphere', radius: size() },
    position: plan.spot(),
    water: { drag: random.pick([0, 1, 4, 4, 50]), flow: random.vector(random.pick([0, 0, 2, 10])) },
    trigger: random.chance(0.2),
    ...(random.chance(0.2) && { rotation: anyRotation(random) }),
  };
  return { ...(random.chance(0.3) ? animate(random, water, anyMotion(random, water, plan.pace)) : water), id };
}

/** Half the cases get waters, climbable bodies, and characters that fly, sit or are moved by the game. */
export function withModes(plain: Case, random: Random, plan: Plan): Case {
  if (random.chance(0.5)) return plain;
  const speed = () => random.pick([0, 0.5, 2, 2, 6, 20]);
  let drawn = amendBodies(plain, ({ trigger, one_way }) =>
    !trigger && !one_way && random.chance(0.3) ? { climbable: true } : {},
  );
  drawn = amendCharacters(drawn, () =>
    random.chance(0.3) ? { swim_speed: speed(), climb_speed: speed(), fly_speed: speed() } : {},
  );
  const waters = times(random.pick([0, 1, 3]), (index) => anyWater(random, plan, FIRST_WATER_ID + index));
  drawn = { ...drawn, bodies: [...drawn.bodies, ...waters] };
  drawn = addHabit(drawn, random, 60, () => ['set_rise', random.pick([0, 0, 1, -1, 0.3])]);
  return addHabit(drawn, random, 150, () =>
    random.pick<[string, ...unknown[]]>([
      ['set_mode', random.pick(['fly', 'custom'])],
      ['set_mode', 'walk'],
      ['set_mode', 'walk'],
      ['set_velocity', random.vector(4)],
      ['attach', random.pick(plain.bodies).id, random.vector(random.pick([0.5, 3]))],
      ['detach'],
    ]),
  );
}
