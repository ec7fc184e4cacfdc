import { MAX_NESTING } from '../../generated/layout.js';
import type { Fit } from '../collider-names.js';
import type { Note } from '../notes.js';
import type { Part } from '../part.js';
import type { Clip } from './clips.js';
import type { Geometry, NodePhysics, Volume } from './physics.js';
import type { NodeProperties } from './properties.js';
import type { SceneNode } from './scene.js';

// Decides which nodes become bodies. A node that says nothing of its own is part of the nearest body above it.

/** All that a file says of a node. */
export interface Described extends NodeProperties, NodePhysics {
  node: SceneNode;
  /** Of its own mesh, unless that is left out. */
  parts: readonly Part[];
  clip?: Clip;
}

/** A part of a body's shape, in the space of its node. With no `fit`, the body chooses one. */
export type Piece = { node: SceneNode } & (
  | { parts: readonly Part[]; fit?: Fit }
  | { geometry: Geometry; volume?: Volume }
);

export interface PlannedBody {
  /** The level's static triangles come from no one node. */
  from?: Described;
  parent?: PlannedBody;
  depth: number;
  pieces: Piece[];
  /** A physics trigger. */
  isTrigger: boolean;
  isProp: boolean;
  /** It is the trigger of a node that has a solid body too. */
  isSecond: boolean;
  /** The colliders below it are part of it, and the bodies below it are its children. */
  isHolder: boolean;
}

/** What a node hands down to its children. */
interface Standing {
  body: PlannedBody;
  shape: NodeProperties['shape'];
  /** The prop that it is part of, or that carries it. */
  prop?: PlannedBody;
  /** The nearest trigger that gathers others, and which, if not all. */
  gatherer?: { body: PlannedBody; nodes: ReadonlySet<number> };
}

const PLAIN = { isTrigger: false, isProp: false, isSecond: false, isHolder: false };

/** Its own `motion` comes first, then its animation, and then its physics. */
function isProp({ body, clip, motion }: Described): boolean {
  if (body?.motion) return body.motion.type === 'dynamic';
  return motion?.type === 'dynamic' && !clip?.tracks.length && !body?.trigger && !body?.water;
}

/** A `shape` among its properties stands in for it. */
function addVolume({ pieces }: PlannedBody, { node, shape }: Described, volume: Volume | undefined): void {
  if (volume?.geometry && !shape) pieces.push({ node, geometry: volume.geometry, volume });
}

export class Plan {
  readonly root: PlannedBody = { ...PLAIN, depth: -1, pieces: [] };
  /** Each parent ahead of its children. */
  readonly bodies: PlannedBody[] = [];
  readonly #standings = new Map<SceneNode | undefined, Standing>();
  readonly #note: Note;

  /** `nodes` has each parent ahead of its children. `shape` is the scene's own. */
  constructor(nodes: readonly Described[], shape: NodeProperties['shape'], note: Note) {
    this.#note = note;
    this.#standings.set(undefined, { body: this.root, shape });
    for (const each of nodes) this.#standings.set(each.node, this.#place(each));
  }

  bodyOf(node: SceneNode): PlannedBody {
    return (this.#standings.get(node) as Standing).body;
  }

  propOf(node: SceneNode): PlannedBody | undefined {
    return this.#standings.get(node)?.prop;
  }

  /** Its own, or else that of the nearest node above it in the same body. */
  shapeOf(node: SceneNode): NodeProperties['shape'] {
    return this.#standings.get(node)?.shape;
  }

  /** The body for a solid at this node. The static triangles take nothing else, so there it gets one of its own. */
  solidBodyOf(from: Described): PlannedBody {
    const standing = this.#standings.get(from.node) as Standing;
    if (standing.body === this.root) standing.body = this.#add(from, this.root, {});
    return standing.body;
  }

  #add(from: Described, outer: PlannedBody, traits: Partial<PlannedBody>): PlannedBody {
    const parent = outer.isHolder ? outer : outer.parent;
    const depth = (parent?.depth ?? -1) + 1;
    const body = { ...PLAIN, from, parent, depth, pieces: [], ...traits };
    this.bodies.push(body);
    return body;
  }

  #place(from: Described): Standing {
    const { node, motion, body: options } = from;
    let outer = this.#standings.get(node.parent) as Standing;
    if (from.character) return { ...outer, shape: 'none' };
    const { collider, trigger }: NodePhysics = from.shape === 'none' ? {} : from;
    const isTrigger = !!trigger && !collider && !isProp(from);
    const isSensor = isTrigger || !!options?.trigger || !!options?.water;
    // A prop has no parent, and carries nothing solid.
    if (isProp(from) || (outer.prop && motion && !isSensor)) outer = { body: this.root, shape: outer.shape };
    if (from.clip && !this.#canAnimate(node, outer, isSensor)) from.clip = undefined;

    const base = (collider && outer.prop) || outer.body;
    const isLoneCollider = !!collider && (!base.isHolder || base.isTrigger);
    const isHolder = !!(from.clip || motion || options || (isLoneCollider && !collider.geometry));
    const { gatherer } = outer;
    const gathering =
      !isHolder && gatherer && (gatherer.nodes.size === 0 || gatherer.nodes.has(node.index)) && gatherer.body;
    let body = base;
    if (isTrigger && gathering) body = gathering;
    else if (isHolder || isTrigger || isLoneCollider)
      body = this.#add(from, outer.body, { isHolder, isTrigger, isProp: isProp(from) });
    const shape = from.shape ?? (options ? undefined : outer.shape);
    const standing: Standing = { gatherer, body, shape, prop: body.isProp ? body : outer.prop };

    addVolume(body, from, collider);
    if (!trigger) return standing;
    const sensor = isTrigger ? body : gathering || this.#add(from, body, { isTrigger: true, isSecond: true });
    addVolume(sensor, from, trigger);
    if (!gathering && (trigger.nodes.length > 0 || !trigger.geometry))
      standing.gatherer = { body: sensor, nodes: new Set(trigger.nodes) };
    return standing;
  }

  #canAnimate({ label }: SceneNode, { body, prop }: Standing, isSensor: boolean): boolean {
    // One level is left for the triggers and such that it carries.
    const isTooDeep = body.depth + 1 >= MAX_NESTING;
    if (isTooDeep) this.#note(`Animations inside ${MAX_NESTING} others are passed over`, label);
    else if (prop && !isSensor)
      this.#note('The solid parts of a prop cannot be animated, so these keep still in it', label);
    return !isTooDeep && (!prop || isSensor);
  }
}
