import type { Body, BodyOptions } from '../api/body.js';
import type { JointOptions } from '../api/joint.js';
import type { Level, LevelBody, LevelCharacter, LevelJoint } from '../api/level-types.js';
import { create_world, type World } from '../api/world.js';
import type { DataDeclaration } from '../data-types.js';
import { MAX_BODIES, MAX_CHARACTERS, MAX_JOINTS } from '../generated/layout.js';
import { readInitialData } from './initial-data.js';
import { type JsonFile, valueAt } from './json.js';
import { type LevelContents, makeLevel } from './level.js';
import { placeRefusal, placingRefusals } from './refusals.js';
import { Roster } from './roster.js';
import {
  type BodyEntry,
  type CharacterEntry,
  type JointEntry,
  LEVEL,
  LEVEL_VERSION,
  type LevelEntry,
} from './schema.js';
import { Script } from './script.js';
import { ShapeReader, withQuaternion } from './shapes.js';
import { validate } from './validate.js';

/** The version and the counts come first: a later format has unknown fields, and a huge list is slow to check. */
function checkLevel(file: JsonFile): LevelEntry {
  const version = valueAt(file.value, ['version']);
  if (typeof version === 'number' && Number.isInteger(version) && version > LEVEL_VERSION) {
    const reason = `The level is of format ${version}, and this release reads up to ${LEVEL_VERSION}; update surefoot.`;
    throw file.error('unsupported_version', reason, ['version']);
  }
  if (version === undefined && valueAt(file.value, ['bodies']) !== undefined)
    throw file.error('missing_option', `A level needs the field "version": ${LEVEL_VERSION}.`, ['version']);
  for (const [list, limit] of Object.entries({ bodies: MAX_BODIES, joints: MAX_JOINTS, characters: MAX_CHARACTERS })) {
    const entries = valueAt(file.value, [list]);
    if (Array.isArray(entries) && entries.length > limit)
      throw file.blame(list)('limit_exceeded', `There are ${entries.length}, over the limit of ${limit}.`);
  }
  return validate(file, LEVEL);
}

async function readBodies(
  file: JsonFile,
  entries: readonly BodyEntry[],
  roster: Roster,
  world: World,
): Promise<LevelBody[]> {
  const shapes = new ShapeReader(file, world.up);
  const bodies: LevelBody[] = [];
  for (const [
    at,
    { name, data, inputs: _, initial_data: __, shape, parent, motion, ...settings },
  ] of entries.entries()) {
    const [id, path] = [roster.ids[at], ['bodies', at]];
    const options: BodyOptions = {
      ...withQuaternion(file, settings, path),
      ...readInitialData(file, world, 'body', path),
      id,
      shape: await shapes.read(shape, [...path, 'shape']),
    };
    if (parent !== undefined && parent !== null) options.parent = roster.resolve(parent, [...path, 'parent']);
    if (motion?.type === 'path') {
      const points = motion.points.map((point, index) =>
        withQuaternion(file, point, [...path, 'motion', 'points', index]),
      );
      options.motion = { ...motion, points };
    } else if (motion?.type === 'dynamic') {
      const { frame = null, ...rest } = motion;
      options.motion = frame === null ? rest : { ...rest, frame: roster.resolve(frame, [...path, 'motion', 'frame']) };
    } else if (motion) options.motion = motion;
    bodies.push({ id, name, options, data });
  }
  return bodies;
}

function frameOf({ motion }: BodyOptions): number | undefined {
  return motion?.type === 'dynamic' ? (motion.frame as number | undefined) : undefined;
}

/** Each parent ahead of its children, and each frame ahead of its props, wherever the file has it. */
function addBodies(file: JsonFile, world: World, bodies: readonly LevelBody[], roster: Roster): void {
  const added = new Set<number>();
  for (const body of bodies) {
    const lineage = new Set<number>();
    let id: number | undefined = body.id;
    while (id !== undefined && !added.has(id)) {
      const at = roster.placeOf(id);
      const frame = frameOf(bodies[at].options);
      if (lineage.has(at) && frame !== undefined)
        throw file.blame('bodies', at, 'motion', 'frame')('parent_cycle', 'The frame leads back to this body.');
      if (lineage.has(at)) throw file.blame('bodies', at, 'parent')('parent_cycle', 'The body is its own ancestor.');
      lineage.add(at);
      id = frame ?? (bodies[at].options.parent as number | undefined);
    }
    for (const at of [...lineage].reverse())
      added.add(placingRefusals(file, ['bodies', at], () => world.add_body(bodies[at].options)).id);
  }
}

function addJoints(file: JsonFile, world: World, entries: readonly JointEntry[], bodies: Roster): LevelJoint[] {
  const { ids } = new Roster(file, 'joints', entries);
  return entries.map(({ name, data, body, to = null, ...settings }, at) => {
    const path = ['joints', at];
    const options = {
      ...settings,
      id: ids[at],
      body: bodies.resolve(body, [...path, 'body']),
      ...(to !== null && { to: bodies.resolve(to, [...path, 'to']) }),
    } as JointOptions;
    return { id: placingRefusals(file, path, () => world.add_joint(options)).id, name, options, data };
  });
}

function addCharacters(
  file: JsonFile,
  world: World,
  entries: readonly CharacterEntry[],
  bodies: Roster,
): LevelCharacter[] {
  const { ids } = new Roster(file, 'characters', entries);
  return entries.map(({ name, data, inputs: _, initial_data: __, reference_frame: frame, ...settings }, at) => {
    const options = { ...settings, ...readInitialData(file, world, 'character', ['characters', at]), id: ids[at] };
    const character = placingRefusals(file, ['characters', at], () => world.add_character(options));
    if (frame) {
      const body = world.get_body(bodies.resolve(frame.body, ['characters', at, 'reference_frame', 'body']));
      character.set_reference_frame(body as Body, frame.local_gravity);
    }
    return { id: character.id, name, options, data };
  });
}

/** The world of a level file. `declared` is the caller's declaration, which stands in for the file's. */
export async function buildLevel(file: JsonFile, declared?: DataDeclaration): Promise<Level> {
  const entry = checkLevel(file);
  // The declaration is taken as the file has it, since zod drops a field named `__proto__` without a word.
  const data = declared ?? (valueAt(file.value, ['world', 'data']) as DataDeclaration | undefined);
  const world = await create_world({ ...entry.world, data }).catch(async (error) => {
    // A fault in the caller's declaration is not the file's.
    (await create_world({ data: declared })).dispose();
    throw placeRefusal(file, ['world'], error);
  });
  return makeLevel(await fillWorld(file, entry, world), file.source.notes);
}

/** Adds what a level lists to a new world. `entry` is the file's value, once checked. */
export async function fillWorld(file: JsonFile, entry: LevelEntry, world: World): Promise<LevelContents> {
  const { bodies: bodyEntries = [], characters: characterEntries = [], data } = entry;
  Object.assign(world.data, readInitialData(file, world, 'world', []).data);
  const roster = new Roster(file, 'bodies', bodyEntries);
  const bodies = await readBodies(file, bodyEntries, roster, world);
  addBodies(file, world, bodies, roster);
  const joints = addJoints(file, world, entry.joints ?? [], roster);
  const characters = addCharacters(file, world, characterEntries, roster);

  const script = new Script(file, roster);
  for (const [at, { inputs = [] }] of bodyEntries.entries())
    script.addBody(bodies[at].id, inputs, ['bodies', at, 'inputs']);
  for (const [at, { inputs = [] }] of characterEntries.entries())
    script.addCharacter(characters[at].id, inputs, ['characters', at, 'inputs']);
  return { world, bodies, joints, characters, data, script: script.finish(world) };
}
