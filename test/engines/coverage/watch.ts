// Plays a scene with the package's methods wrapped, to see what it really passes and gets, or to change that.
import { Body } from '../../../src/api/body.js';
import { Character } from '../../../src/api/character.js';
import { World } from '../../../src/api/world.js';
import type { Scene } from '../corpus/scene.js';
import { play, type TickRecord } from '../play.js';

/** Is shown each feature by name, with its value, and returns the value to use. */
export type Watcher = (feature: string, value: unknown) => unknown;

/** The type of each argument that holds options. */
export const ARGUMENTS: Record<string, (string | undefined)[]> = {
  'World.add_body': ['BodyOptions'],
  'World.add_character': ['CharacterOptions'],
  'World.set_inputs': ['InputArrays'],
  'Character.jump': ['JumpOptions'],
  'Character.set_velocity': [undefined, 'SetVelocityOptions'],
  'World.raycast': [undefined, undefined, 'CastOptions'],
  'World.sphere_cast': [undefined, undefined, undefined, 'CastOptions'],
  'World.shape_cast': ['ConvexShape', undefined, undefined, 'ShapeCastOptions'],
  'World.overlap': ['ConvexShape', undefined, 'OverlapOptions'],
};

/** The type of each result that has several forms. */
export const RESULTS: Record<string, string> = {
  'World.step': 'WorldEvent',
  'World.raycast': 'CastHit',
  'World.sphere_cast': 'CastHit',
  'World.shape_cast': 'CastHit',
  'Body.get_lift_state': 'LiftState',
  'Character.get_mode': 'MovementMode',
  'Character.get_ground_state': 'GroundState',
};

type Methods = Record<string, (...given: unknown[]) => unknown>;

export const METHODS = [World, Body, Character].flatMap(({ name: owner, prototype }) =>
  Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([key, { value }]) => key !== 'constructor' && typeof value === 'function')
    .map(([key, { value }]) => ({
      name: `${owner}.${key}`,
      key,
      original: value,
      holder: prototype as unknown as Methods,
    })),
);

/** A copy of a value, as the watcher leaves it. Features are named as `declaredFeatures` names them. */
function show(value: unknown, path: string, watcher: Watcher): unknown {
  if (typeof value === 'string') return watcher(`${path}=${value}`, value);
  if (Array.isArray(value)) return value.map((item) => show(item, path, watcher));
  if (value?.constructor !== Object) return value;
  const { type, ...fields } = value as Record<string, unknown>;
  const owner = type ? `${path}(${type})` : path;
  const variant = type ? watcher(owner, value) : value;
  if (variant !== value) return variant;
  const shown = Object.entries(fields)
    .filter(([, field]) => field !== undefined)
    .map(([key, field]) => [key, show(watcher(`${owner}.${key}`, field), `${owner}.${key}`, watcher)]);
  return Object.fromEntries(type ? [['type', type], ...shown] : shown);
}

export async function* playWatched(scene: Scene, watcher: Watcher): AsyncGenerator<TickRecord> {
  for (const { name, key, original, holder } of METHODS) {
    holder[key] = function (...given) {
      watcher(name, undefined);
      const types = ARGUMENTS[name] ?? [];
      const shown = given.map((value, index) =>
        types[index] ? show(value, `${name} ${types[index]}`, watcher) : value,
      );
      const result = original.apply(this, shown);
      if (RESULTS[name]) show(result, `${name} ${RESULTS[name]}`, watcher);
      return result;
    };
  }
  try {
    yield* play({ ...scene, options: show(scene.options, 'WorldOptions', watcher) as Scene['options'] });
  } finally {
    for (const { key, original, holder } of METHODS) holder[key] = original;
  }
}
