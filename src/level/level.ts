import type { Level, LevelJoint } from '../api/level-types.js';
import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { describe, wrongType } from '../host/encoding/values.js';
import type { Notes } from './notes.js';
import { findId, type Noun } from './roster.js';
import type { Call } from './script.js';

function finder<Handle>(
  noun: Noun,
  entries: readonly { id: number; name: string | undefined }[],
  get: (id: number) => Handle | undefined,
): (name: string) => Handle {
  const ids = new Map(entries.flatMap(({ name, id }) => (name === undefined ? [] : [[name.normalize(), id] as const])));
  return (name) => {
    if (typeof name !== 'string') throw wrongType('name', 'a string', name);
    const handle = get(findId(ids, name.normalize(), noun));
    if (handle) return handle;
    throw new SurefootError('stale_handle', `The ${noun} ${describe(name)} has been removed.`);
  };
}

/** A world that has been filled from a file. */
export interface LevelContents extends Pick<Level, 'world' | 'bodies' | 'characters' | 'data'> {
  joints?: readonly LevelJoint[];
  script?: ReadonlyMap<number, readonly Call[]>;
}

type Origin = Partial<Pick<Level, 'is_model' | 'is_bare_mesh' | 'hidden_nodes'>>;

export function makeLevel(
  { script = new Map<number, Call[]>(), joints = [], ...contents }: LevelContents,
  notes: Notes,
  origin: Origin = {},
): Level {
  const { world, bodies, characters } = contents;
  return {
    ...contents,
    joints,
    notes: notes.list(),
    is_model: false,
    is_bare_mesh: false,
    hidden_nodes: [],
    ...origin,
    last_input_tick: script.size === 0 ? undefined : [...script.keys()].reduce((last, tick) => Math.max(last, tick)),
    terms: {
      world: world.serialize(),
      player: characters.find(({ name }) => name === 'player')?.id,
      script: new Map([...script].map(([tick, calls]) => [tick, calls.flatMap(({ commands }) => commands)])),
    },
    get_body: finder('body', bodies, (id) => world.get_body(id)),
    get_joint: finder('joint', joints, (id) => world.get_joint(id)),
    get_character: finder('character', characters, (id) => world.get_character(id)),
    apply_inputs(target: World = world): void {
      if (!(target instanceof World)) throw wrongType('world', 'a World', target);
      for (const { action } of script.get(target.tick) ?? []) action(target);
    },
  };
}
