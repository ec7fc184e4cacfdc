import { type Level, load_level } from 'surefoot/level';
import { levelFiles } from './level-files.js';
import { type Scene, wander } from './scene.js';

/** Each engine reads the files itself. Every vertex is noted to the last bit, before the core rounds it. */
export const level: Scene = {
  name: 'level',
  options: {},
  ticks: 180,
  build(world, note) {
    let loaded: Level;
    async function load(): Promise<void> {
      const files = levelFiles();
      loaded = await load_level(files['level.json'], { read_file: (path) => files[path] });
      const bare = await load_level(files['yard.obj'], { mesh: { scale: 0.01 } });
      note(loaded.bodies, loaded.world.hash(), bare.characters, bare.world.hash());
      // Only the scene's own world is pinned, so the level is played there.
      for (const { options } of loaded.bodies) world.add_body(options);
      for (const { options } of loaded.characters) world.add_character(options);
    }
    return async (tick) => {
      if (tick === 0) await load();
      loaded.apply_inputs(world);
      wander(world.get_characters().slice(1), tick);
    };
  },
};
