import { readFileSync } from 'node:fs';
import { NodeIO } from '@gltf-transform/core';
import { create_host } from 'surefoot/net';
import { chooseInput } from '../../examples/race/rules/bots.js';
import { loadCourse } from '../../examples/race/rules/course.js';
import { createRace, getPhase, type Racer } from '../../examples/race/rules/game.js';

export const COURSE = readFileSync(new URL('../../examples/race/course.glb', import.meta.url));

/** The same course with its finish 4 m from the start, since a room takes a race's real time. */
export async function makeSprint(): Promise<Uint8Array> {
  const document = await new NodeIO().readBinary(COURSE);
  for (const node of document.getRoot().listNodes()) {
    const checkpoint = node.getExtras()['surefoot.data.checkpoint'];
    if (checkpoint === 1) node.setTranslation([0, 1, -4]);
    else if (checkpoint > 1) node.dispose();
  }
  return new NodeIO().writeBinary(document);
}

/** A bot's time trial. `meddle` runs after each tick, outside the rules. */
export async function runTrial({
  meddle = (_racer: Racer, _tick: number) => {},
  players = 1,
  ticks = 9000,
  courseFile = COURSE,
} = {}) {
  const course = await loadCourse(courseFile);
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
