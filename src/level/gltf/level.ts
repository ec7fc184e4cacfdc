import type { Level, LevelCharacter } from '../../api/level-types.js';
import { create_world, type World } from '../../api/world.js';
import { SurefootError } from '../../error.js';
import { MAX_BODIES } from '../../generated/layout.js';
import type { WorldOptions } from '../../types.js';
import { addBareMesh } from '../bare.js';
import type { Blame } from '../blame.js';
import { fillWorld } from '../build.js';
import type { Format } from '../format.js';
import { type JsonFile, toJsonFile } from '../json.js';
import { type LevelContents, makeLevel } from '../level.js';
import { joinParts, NO_FACES, toWorldMatrix, turnUp } from '../mesh.js';
import { checkUp } from '../options.js';
import type { LevelEntry } from '../schema.js';
import type { Source } from '../source.js';
import { findStart } from '../start.js';
import type { MeshOptions } from '../types.js';
import { ShapeMaker } from './body-shape.js';
import { ClipReader } from './clips.js';
import { describeNodes } from './describe.js';
import { listLevel, type Origins } from './entries.js';
import { Space } from './frames.js';
import { groundOf } from './ground.js';
import { openGltf } from './open.js';
import { PhysicsReader } from './physics.js';
import { addMeshes, keptBodies } from './pieces.js';
import { Plan } from './plan.js';
import { Poses } from './poses.js';
import { blameNode, PropertyReader } from './properties.js';
import { Filters } from './props.js';
import { SceneWalker } from './scene.js';

// Makes a JSON level of a glTF file, and builds that.

/** The level as a file whose faults are put at the nodes that they come from. */
function asFile(gltf: JsonFile, entry: LevelEntry, origins: Origins, blameScene: Blame): JsonFile {
  return toJsonFile(gltf.source, entry, (code, reason, [list, at]) => {
    const node = origins[list as string]?.[at as number];
    const blame = node ? blameNode(gltf, node) : list === 'bodies' ? gltf.source.blame : blameScene;
    return blame(code, node || list === 'bodies' ? reason.replace(/^\w+\[\d+\](?:\.|: )/, '') : reason);
  });
}

/** On what stands still, or else on what moves. */
function findPlayer({ world, bodies }: LevelContents): LevelCharacter | undefined {
  const solids = bodies.filter(({ options }) => !options.trigger && !options.water && options.layers !== 0);
  const still = solids.filter(({ options }) => !options.motion && options.parent === undefined);
  const position = findStart(world, groundOf(world, still)) ?? findStart(world, groundOf(world, solids));
  if (!position) return undefined;
  const { id } = world.add_character({ position });
  return { id, name: 'player', options: { id, position }, data: undefined };
}

/** A refusal is the file's fault, unless the caller's own options are refused too. */
async function createWorld(own: object, given: WorldOptions, blame: Blame): Promise<World> {
  const overrides = Object.entries(given).filter(([, value]) => value !== undefined);
  try {
    return await create_world({ ...own, ...Object.fromEntries(overrides) });
  } catch (error) {
    if (!(error instanceof SurefootError)) throw error;
    (await create_world(given)).dispose();
    throw blame(error.code, error.message);
  }
}

export async function buildGltfLevel(
  source: Source,
  format: Format,
  options: MeshOptions,
  worldOptions: WorldOptions,
): Promise<Level> {
  const data = openGltf(source, format);
  const [properties, physics, walker] = [new PropertyReader(data), new PhysicsReader(data), new SceneWalker(data)];
  const up = checkUp(worldOptions.up, 'up', properties.up);
  const scene = properties.readScene(up);
  const world = await createWorld({ ...physics.readGravity(), ...scene?.world }, worldOptions, properties.blameScene);
  const space = new Space(toWorldMatrix(options, up, source.blame), turnUp(options.up ?? 'y', up), up);
  const readers = { data, properties, physics, clips: new ClipReader(data, world.tick_rate) };
  const nodes = await describeNodes(readers, await walker.walkScene(), options, up, scene?.shape === 'none');

  const plan = new Plan(nodes, scene?.shape, source.note);
  const colliders = addMeshes(plan, nodes, source.note);
  const marks = nodes.filter(({ character }) => character);
  const hidden_nodes = [...colliders, ...marks.map(({ node }) => node)].map(({ index }) => index);
  const others = keptBodies(plan);
  const statics = plan.root.pieces.flatMap((piece) => ('parts' in piece ? piece.parts : []));
  if (statics.length + others.length === 0) {
    const notes = source.notes.list().map((note) => note.slice(`${source.name}: `.length));
    throw source.blame('bad_shape', notes.length > 0 ? `Nothing in the file is solid. ${notes.join(' ')}` : NO_FACES);
  }
  if (others.length + marks.length === 0 && !scene && !nodes.some(({ link }) => link)) {
    const contents = addBareMesh(source, world, await joinParts(statics, space.toWorld, source.blame), options);
    return makeLevel(contents, source.notes, { is_model: true, is_bare_mesh: true, hidden_nodes });
  }

  const bodies = statics.length > 0 ? [plan.root, ...others] : others;
  if (bodies.length > MAX_BODIES)
    throw source.blame('limit_exceeded', `The file has ${bodies.length} bodies, over the limit of ${MAX_BODIES}.`);
  const shapes = new ShapeMaker(data, walker, space);
  const builders = {
    ...readers,
    poses: new Poses(nodes, space),
    shapes,
    space,
    filters: new Filters(bodies),
    tickRate: world.tick_rate,
  };
  const { entry, origins } = await listLevel(builders, { plan, nodes, bodies }, scene);
  const contents = await fillWorld(asFile(data.file, entry, origins, properties.blameScene), entry, world);
  const withNodes = <Item>(items: readonly Item[], from: Origins[string]): Item[] =>
    items.map((item, at) => (from[at] ? { ...item, node: from[at].index } : item));
  const characters = withNodes(contents.characters, origins.characters);
  if (characters.length === 0 && !scene?.characters) {
    const player = findPlayer(contents);
    if (player) characters.push(player);
    else source.note('There is no player, as no level ground has room to stand; surefoot.character can mark a start');
  }
  const placed = { ...contents, bodies: withNodes(contents.bodies, origins.bodies), characters };
  return makeLevel(placed, source.notes, { is_model: true, hidden_nodes });
}
