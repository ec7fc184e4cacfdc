import { readFileSync } from 'node:fs';
import { create_host } from 'surefoot/net';
import { chooseInput } from '../../examples/race/rules/bots.js';
import { loadCourse } from '../../examples/race/rules/course.js';
import { createRace, getPhase, type Racer } from '../../examples/race/rules/game.js';

export const COURSE = readFileSync(new URL('../../examples/race/course.glb', import.meta.url));

/** A bot's time trial. `meddle` runs after each tick, outside the rules. */
export async function runTrial({ meddle = (_racer: Racer, _tick: number) => {}, players = 1, ticks = 9000 } = {}) {
  const course = await loadCourse(COURSE);
  const host = create_host(createRace(course));
  const recorder = host.record();
  for (let player = 0; player < players; player++)
    host.join({ local: true, before_input: (_, peer) => peer.set_input(chooseInput(course, peer.character)) });
  while (getPhase(course.world) !== 'over' && course.world.tick < ticks) {
    host.advance(1 / 60);
    meddle(course.world.get_characters()[0], course.world.tick);
  }
  return { run: recorder.finish(), time: course.world.get_characters()[0].data.time };
}
