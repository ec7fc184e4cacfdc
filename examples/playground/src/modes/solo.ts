import type { Character, World } from 'surefoot';
import { bodyNamed, buildCourse, configureCourse } from '../course/bodies.js';
import { type Policies, playerSettings } from '../course/policies.js';
import { addPlayer, applyRules, sendToStation } from '../course/rules.js';
import { AT_REST, type Intent, steer } from '../steer.js';
import type { Mode, Seat } from './mode.js';

interface SoloGame {
  world: World;
  character: Character;
  goTo(station: number): void;
  configure?(): void;
  beforeStep(): void;
  nameOf?: Seat['nameOf'];
}

export function playSolo(kind: Mode['kind'], game: SoloGame): Mode {
  const { world, character } = game;
  const seat: Seat = { world, character, alpha: 0, events: [], nameOf: game.nameOf };
  let before: Intent = AT_REST;
  return {
    kind,
    seats: [seat],
    advance(seconds, readIntent) {
      const { alpha, events } = world.advance(seconds, () => {
        game.beforeStep();
        const intent = readIntent();
        steer(character, intent, before, () => game.goTo(0));
        before = intent;
      });
      Object.assign(seat, { alpha, events });
    },
    goTo: game.goTo,
    configure: game.configure,
    close: () => world.dispose(),
  };
}

export async function playCourse(policies: Policies): Promise<Mode> {
  const world = await buildCourse(policies);
  const character = addPlayer(world, 1, policies);
  const goTo = (station: number): void => sendToStation(world, character, station, policies);
  return playSolo('course', {
    world,
    character,
    goTo,
    beforeStep: () => applyRules(world, policies),
    configure() {
      configureCourse(world, policies);
      character.configure(playerSettings(policies));
      if (character.get_reference_frame() === bodyNamed(world, 'ship'))
        character.set_reference_frame_gravity(policies.ship.local_gravity);
    },
  });
}
