import { CHARACTER_OPTIONS } from '../../host/character-table.js';
import type { BodyEntry, CharacterEntry, LevelEntry } from '../schema.js';
import { type Builders, toBodyEntry } from './bodies.js';
import { listJoints } from './joint-list.js';
import type { Described, Plan, PlannedBody } from './plan.js';
import type { SceneProperties } from './properties.js';
import type { SceneNode } from './scene.js';

/** The node that each item of a level's lists came from. */
export type Origins = Record<string, (SceneNode | undefined)[]>;

/** Nodes need no names, nor different ones. A later namesake gets its node's index, as in `Crate#7`. */
function nameGiver(): (name: string | undefined, node: SceneNode | undefined) => string | undefined {
  const taken = new Set<string>();
  return (wanted, node) => {
    if (!wanted) return undefined;
    let name = wanted;
    while (taken.has(name.normalize())) name += `#${node?.index}`;
    taken.add(name.normalize());
    return name;
  };
}

async function listBodies(builders: Builders, bodies: readonly PlannedBody[]): Promise<BodyEntry[]> {
  const ids = new Map<PlannedBody | undefined, number>(bodies.map((body, at) => [body, at + 1]));
  const giveName = nameGiver();
  const entries: BodyEntry[] = [];
  for (const body of bodies) {
    const node = body.from?.node;
    const name = giveName(node ? node.name && node.name + (body.isSecond ? '#trigger' : '') : 'mesh', node);
    entries.push({ name, parent: ids.get(body.parent), ...(await toBodyEntry(builders, body)) });
  }
  return entries;
}

/** Each stands with its soles at its node. */
function listCharacters({ poses, space }: Builders, marks: readonly Described[]): CharacterEntry[] {
  const giveName = nameGiver();
  return marks.map(({ node, character = {} }) => {
    const { radius = CHARACTER_OPTIONS.radius.default, half_height = CHARACTER_OPTIONS.half_height.default } =
      character;
    const position = poses.frameAt(node).slice(9);
    position[space.up] += Number(radius) + Number(half_height);
    return { name: giveName(node.name, node), position, ...character };
  });
}

/** The JSON level that says what the file does. `bodies` are those of the plan that are kept. */
export async function listLevel(
  builders: Builders,
  { plan, nodes, bodies }: { plan: Plan; nodes: readonly Described[]; bodies: readonly PlannedBody[] },
  scene: SceneProperties = {},
): Promise<{ entry: LevelEntry; origins: Origins }> {
  const marks = nodes.filter(({ character }) => character);
  const entries = await listBodies(builders, bodies);
  const joints = listJoints(builders, plan, nodes, bodies, entries);
  const giveName = nameGiver();
  const namedJoints = joints.map(([node, joint]) => ({ ...joint, name: giveName(node.name, node) }));
  return {
    entry: {
      ...scene,
      version: 1,
      bodies: entries,
      joints: [...namedJoints, ...(scene.joints ?? [])],
      characters: [...listCharacters(builders, marks), ...(scene.characters ?? [])],
    },
    origins: {
      bodies: bodies.map(({ from }) => from?.node),
      joints: joints.map(([node]) => node),
      characters: marks.map(({ node }) => node),
    },
  };
}
