import type { CrushResponse, WorldEvent } from 'surefoot';
import type { Contender } from './contender.js';
import { build, type Furnisher } from './contenders/surefoot.js';
import { walkersOnFloor } from './crowd.js';
import type { SceneSettings } from './measure-scene.js';
import { observe } from './observe.js';
import { DifferentJobsError } from './same-job.js';
import type { Scene } from './scene.js';
import { CENTER_HEIGHT } from './scenes.js';
import { formatTable } from './table.js';
import { recordTape } from './tape.js';
import { timeInTurns } from './timing.js';

// No peer answers a crush, so the responses are timed beside each other.

const CHARACTERS = 1000;
const CHARACTERS_PER_PRESS = 4;
/** Metres between characters at the start. */
const SPACING = 4;
/** The underside of a press swings between 1 m and 5 m above the floor. */
const PRESS = { halfExtents: [1.5, 1.5, 0.5], middle: 3.5, swing: 2, period: 4 };
/** The event that shows that a response was at work. */
const PROOF: Readonly<Record<CrushResponse, WorldEvent['type']>> = {
  stop: 'crush',
  yield: 'crush',
  damage: 'crush_warning',
  kill: 'killed',
  report: 'overlap',
};

type Tally = Partial<Record<WorldEvent['type'], number>>;

export const RESPONSES = Object.keys(PROOF) as CrushResponse[];

export function crushScene(): Scene {
  return walkersOnFloor(CHARACTERS, SPACING);
}

export function presses(scene: Scene, response: CrushResponse, tally: Tally): Furnisher {
  return (world, characters) => {
    const columns = Math.ceil(Math.sqrt(CHARACTERS / CHARACTERS_PER_PRESS));
    for (let index = 0; index < CHARACTERS / CHARACTERS_PER_PRESS; index++) {
      const [x, y] = [index % columns, Math.floor(index / columns)].map(
        (place) => (2 * place - columns + 0.5) * SPACING,
      );
      world.add_body({
        shape: { type: 'box', half_extents: PRESS.halfExtents },
        position: [x, y, PRESS.middle],
        motion: { type: 'oscillate', offset: [0, 0, PRESS.swing], period: PRESS.period, phase: index },
        crush: { response },
      });
    }
    return (events) => {
      for (const event of events) {
        tally[event.type] = (tally[event.type] ?? 0) + 1;
        if (event.type !== 'killed') continue;
        const [x, y] = scene.walkers[event.character - 1].start;
        characters[event.character - 1].revive([x, y, CENTER_HEIGHT]);
      }
    };
  };
}

function withPresses(response: CrushResponse, tally: Tally): Contender {
  return { name: response, setup: '', build: (scene) => build(scene, presses(scene, response, tally)) };
}

export async function printCrush({ rounds }: SceneSettings): Promise<void> {
  console.log(`crush: ${CHARACTERS} characters walk and jump under ${CHARACTERS / CHARACTERS_PER_PRESS} presses\n`);
  const scene = crushScene();
  const tape = recordTape(scene);
  const timings = await timeInTurns(
    RESPONSES.map((response) => withPresses(response, {})),
    scene,
    tape,
    rounds,
  );
  const rows: string[][] = [];
  for (const [index, response] of RESPONSES.entries()) {
    const tally: Tally = {};
    const { fallen } = await observe(withPresses(response, tally), scene, tape);
    if (fallen > 0 || tally.limit_reached || !tally[PROOF[response]])
      throw new DifferentJobsError([
        `with '${response}', ${fallen} fell, and the events were ${JSON.stringify(tally)}`,
      ]);
    const counts = [tally.crush, tally.crush_warning, tally.damage, tally.killed].map((count) => String(count ?? 0));
    rows.push([response, timings[index].median.toFixed(2), ...counts]);
  }
  console.log(formatTable(['response', 'µs', 'crushes', 'warnings', 'damages', 'kills'], rows));
}
