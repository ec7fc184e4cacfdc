import type { Note } from './notes.js';
import type { ModelObject } from './part.js';

// The names by which Unreal and Godot know a collider.

/** What is made of a mesh. `convex` is a box if the mesh is one, and otherwise its hull. */
export type Fit = 'mesh' | 'hull' | 'convex' | 'box' | 'sphere' | 'capsule' | 'cylinder';

interface ColliderName {
  fit: Fit;
  /** Whether it is drawn as well. If not, it stands in for another object. */
  isDrawn: boolean;
  /** What that object may be called, the likeliest first. */
  targets: string[];
}

const UNREAL = /^(UCX|UBX|USP|UCP)_/i;
const UNREAL_FITS: Readonly<Record<string, Fit>> = { UCX: 'hull', UBX: 'convex', USP: 'sphere', UCP: 'capsule' };
/** Godot looks past the number that Blender gives a copy. */
const GODOT = /[-_$](conv)?col(only)?([\d\s._]*)$/i;
/** As in `Wall.001`. */
const COPY_NUMBER = /\.\d+$/;
/** As in `UCX_Wall_02`, which is one of several colliders of `Wall`. */
const PIECE_NUMBER = /_\d+(?=(?:\.\d+)?$)/;

export function readColliderName(name = ''): ColliderName | undefined {
  const unreal = UNREAL.exec(name);
  if (unreal) {
    const rest = name.slice(unreal[0].length);
    const targets = [rest, rest.replace(COPY_NUMBER, '')].flatMap((each) => [each, each.replace(PIECE_NUMBER, '')]);
    return { fit: UNREAL_FITS[unreal[1].toUpperCase()], isDrawn: false, targets };
  }
  const godot = GODOT.exec(name);
  if (!godot) return undefined;
  const [stem, [, convex, only, number]] = [name.slice(0, godot.index), godot];
  return { fit: convex ? 'hull' : 'mesh', isDrawn: !only, targets: [stem + number, stem] };
}

function indexByName(objects: readonly ModelObject[]): Map<string | undefined, ModelObject> {
  return new Map([...objects].reverse().map((object) => [object.name, object]));
}

/** For each of the objects that is only a collider, the drawn one that it replaces, if any. */
export function pairColliders(objects: Iterable<ModelObject>, note: Note): Map<ModelObject, ModelObject | undefined> {
  const names = new Map([...objects].map((object) => [object, readColliderName(object.name)]));
  const drawn = new Set([...names.keys()].filter((object) => !names.get(object)));
  const anywhere = indexByName([...drawn]);
  const families = new Map<ModelObject | undefined, Map<string | undefined, ModelObject>>();
  for (const object of drawn)
    families.set(object.parent, (families.get(object.parent) ?? new Map()).set(object.name, object));

  const pairs = new Map<ModelObject, ModelObject | undefined>();
  for (const [collider, name] of names) {
    if (!name || name.isDrawn) continue;
    const parent = collider.parent && drawn.has(collider.parent) ? collider.parent : undefined;
    // Copies of a group have the same names, so the nearest namesake is meant.
    const namesake =
      parent?.name !== undefined && name.targets.includes(parent.name)
        ? parent
        : [families.get(collider.parent), anywhere]
            .flatMap((index) => name.targets.map((target) => index?.get(target)))
            .find(Boolean);
    const target = namesake ?? (parent?.isGroup ? undefined : parent);
    pairs.set(collider, target);
    if (!namesake && target)
      note('These colliders have the name of no mesh, so they replace their parents', collider.label);
    if (!target && drawn.size > 0)
      note('These colliders have the name of no mesh, so the drawn meshes are solid too', collider.label);
  }
  return pairs;
}
