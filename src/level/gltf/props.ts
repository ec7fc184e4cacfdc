import { MAX_MASS, METRE } from '../../generated/layout.js';
import type { Shape } from '../../types.js';
import type { Note } from '../notes.js';
import type { BodyEntry } from '../schema.js';
import { boundsOfSolid } from './ground.js';
import type { Volume } from './physics.js';
import type { PhysicsMotion } from './physics-schema.js';
import type { PlannedBody } from './plan.js';

// The masses, materials and filters of the physics extensions, as those of props. `note` is told of what has no equal.

type Filter = NonNullable<Volume['filter']>;

/** Kilograms. */
const [LEAST_MASS, MOST_MASS] = [0.01, MAX_MASS / METRE];
/** In kg/m³, as for any prop. */
const DENSITY = 500;
/** The share of the box around it that a shape fills. For a hull, that is a guess. */
const FILLS: Readonly<Record<string, number>> = { box: 1, cylinder: 0.79, capsule: 0.7, sphere: 0.52, hull: 0.5 };
/** How many times off a mass from those may be. */
const MASS_DOUBT = 3;
const [MOST_FRICTION, MOST_GRAVITY_SCALE] = [4, 100];
/** Bits of `layers`, after the first, which is that of everything with no filter. */
const MAX_FILTERS = 31;

function guessVolume(shape: Shape): number {
  if (shape.type === 'compound') return shape.children.reduce((total, child) => total + guessVolume(child.shape), 0);
  return boundsOfSolid(shape, 2).half.reduce((volume, half) => volume * 2 * half, FILLS[shape.type] ?? 0);
}

export function clamp(value: number, low: number, high: number, what: string, note: Note): number {
  if (value < low || value > high) note(`The ${what} of these is brought within ${low} to ${high}`);
  return Math.min(Math.max(value, low), high);
}

/** The fields of a `dynamic` motion. */
export function toDynamics({ mass, gravityFactor, inertiaDiagonal }: PhysicsMotion, shape: Shape, note: Note): object {
  if (inertiaDiagonal) note('The inertia of these follows from their shapes, and not from the file');
  const guess = DENSITY * guessVolume(shape);
  const wanted = mass ?? (guess < LEAST_MASS * MASS_DOUBT || guess > MOST_MASS / MASS_DOUBT ? guess : undefined);
  return {
    mass: wanted && clamp(wanted, LEAST_MASS, MOST_MASS, 'mass', note),
    gravity_scale:
      gravityFactor && clamp(gravityFactor, -MOST_GRAVITY_SCALE, MOST_GRAVITY_SCALE, 'gravity factor', note),
  };
}

/** A body has one material and one filter, which are those of its first collider. */
function firstOf<Key extends 'material' | 'filter'>({ pieces }: PlannedBody, key: Key, note: Note): Volume[Key] {
  const [first, ...others] = pieces.map((piece) => ('volume' in piece ? piece.volume?.[key] : undefined));
  if (others.some((other) => other !== first)) note(`These have the ${key} of their first collider all over`);
  return first;
}

export function toMaterial(body: PlannedBody, note: Note): Partial<BodyEntry> {
  const material = firstOf(body, 'material', note);
  if (!material) return {};
  const { staticFriction, dynamicFriction = staticFriction, restitution } = material;
  if (staticFriction !== undefined && staticFriction !== dynamicFriction)
    note('These have their dynamic friction at rest too');
  if (material.frictionCombine || (material.restitutionCombine ?? 'maximum') !== 'maximum')
    note("These combine friction and restitution as all props do, and not by their materials' rules");
  return {
    friction: dynamicFriction && clamp(dynamicFriction, 0, MOST_FRICTION, 'friction', note),
    restitution: restitution && clamp(restitution, 0, 1, 'restitution', note),
  };
}

/** One that names no system of its own is in all, unless it is asked to keep out of some. */
function admits({ collideWithSystems: wanted, notCollideWithSystems: unwanted }: Filter, other: Filter): boolean {
  const systems = other.collisionSystems ?? [];
  const isIn = (list: string[]): boolean => systems.some((system) => list.includes(system));
  return (!wanted || systems.length === 0 || isIn(wanted)) && !(unwanted && isIn(unwanted));
}

/** Gives each filter of a file a layer, and each prop the mask of the layers that it meets. */
export class Filters {
  readonly #filters: Filter[];
  readonly #masks: number[];

  constructor(bodies: readonly PlannedBody[]) {
    const all = new Set(bodies.flatMap((body) => firstOf(body, 'filter', () => {}) ?? []));
    this.#filters = [...all].slice(0, MAX_FILTERS);
    this.#masks = this.#filters.map((own) =>
      this.#filters.reduce((mask, other, at) => mask | (admits(own, other) && admits(other, own) ? 2 << at : 0), 1),
    );
  }

  read(body: PlannedBody, note: Note): { layers?: number; mask?: number } {
    const filter = firstOf(body, 'filter', note);
    if (!filter) return {};
    const at = this.#filters.indexOf(filter);
    if (at < 0) note(`Collision filters after the first ${MAX_FILTERS} are passed over`);
    else note('The collision filters of these act on props, and characters meet them all');
    return at < 0 ? {} : { layers: (2 << at) >>> 0, mask: this.#masks[at] >>> 0 };
  }
}
