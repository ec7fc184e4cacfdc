import { load_world, verify_replay, type World } from 'surefoot';
import { Random } from '../../support/random.js';
import { type Note, type Scene, slab, times, wander } from './scene.js';

const TICKS = 200;

function insist(holds: boolean, promise: string): void {
  if (!holds) throw new Error(`It is not true that ${promise}.`);
}

function addRock(world: World, random: Random): void {
  const shape = { type: 'hull', points: times(9, () => random.vector(1)) } as const;
  world.add_body({ shape, position: [random.between(-4, 4), random.between(-4, 4), 0] });
}

/** Runs ahead on a wrong guess, in frames of uneven length, and takes it all back. */
function mispredict(world: World, random: Random, note: Note): void {
  const [saved, hash] = [world.save(), world.hash()];
  addRock(world, random);
  world.get_character(1)?.remove();
  world.get_character(2)?.configure({ walk_speed: 9 });
  for (let frame = 0; frame < 5; frame++) {
    const advance = world.advance(random.between(0, 0.05), (tick) => wander(world.get_characters(), tick + 999));
    note(advance, world.hash());
  }
  world.restore(saved);
  world.prune_geometry();
  insist(world.hash() === hash, 'a restored world has the hash that it was saved with');
  note(saved);
}

/** Rollbacks under a recording, beside a copy made by `load_world`. The stored bytes are compared, but not pinned. */
export const history: Scene = {
  name: 'history',
  options: {},
  ticks: TICKS,
  build(world, note) {
    const random = new Random(4);
    world.add_body({ ...slab(12), motion: { type: 'oscillate', axis: [1, 0, 3], angle: 0.4, period: 2.5 } });
    for (let rock = 0; rock < 5; rock++) addRock(world, random);
    times(6, (index) => world.add_character({ position: [1.5 * index - 4, 0, 2.5] }));
    const recorder = world.record();
    let copy: World | undefined;
    return async (tick) => {
      if (tick % 12 === 6) mispredict(world, random, note);
      if (copy) insist(copy.hash() === world.hash(), 'a loaded world has the same future');
      if (tick % 50 === 20) {
        const bytes = world.serialize();
        note(bytes);
        copy?.dispose();
        copy = await load_world(bytes);
      }
      if (tick === TICKS - 1) {
        const replay = recorder.finish();
        const { ok, ticks, hash } = await verify_replay(replay);
        insist(ok && hash === world.hash(), 'the replay verifies');
        note(replay, ticks);
      }
      for (const each of copy ? [world, copy] : [world]) wander(each.get_characters(), tick);
      copy?.step();
    };
  },
};
