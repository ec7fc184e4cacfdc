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
  /** It is the trigger of a node that has a solid body too. */
  isSecond: boolean;
  /** The colliders below it are part of it, and the bodies below it are its children. */
  isHolder: boolean;
}

/** What a node hands down to its children. */
interface Standing {
  body: PlannedBody;
  shape: NodeProperties['shape'];
  /** The nearest trigger that gathers others, and which, if not all. */
  gatherer?: { body: PlannedBody; nodes: ReadonlySet<number> };
}

export class Plan {
  readonly root: PlannedBody = { depth: -1, pieces: [], isTrigger: false, isSecond: false, isHolder: false };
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
    const body = { from, parent, depth, pieces: [], isTrigger: false, isSecond: false, isHolder: false, ...traits };
    this.bodies.push(body);
    return body;
  }

  #place(from: Described): Standing {
    const { node, motion, body: options } = from;
    const outer = this.#standings.get(node.parent) as Standing;
    if (from.character) return { ...outer, shape: 'none' };
    const { collider, trigger }: NodePhysics = from.shape === 'none' ? {} : from;
    // One level is left for the triggers and such that it carries.
    if (from.clip && outer.body.depth + 1 >= MAX_NESTING) {
      this.#note(`Animations inside ${MAX_NESTING} others are passed over`, node.label);
      from.clip = undefined;
    }
    const isLoneCollider = !!collider && (!outer.body.isHolder || outer.body.isTrigger);
    const isHolder = !!(from.clip || motion || options || (isLoneCollider && !collider?.geometry));
    const isGathered =
      !!trigger &&
      !isHolder &&
      !!outer.gatherer &&
      (outer.gatherer.nodes.size === 0 || outer.gatherer.nodes.has(node.index));
    const isSolidToo = !!collider || motion?.type === 'dynamic';
    const isTrigger = !!trigger && !isSolidToo;

    let body = outer.body;
    if (isTrigger && isGathered) body = outer.gatherer?.body as PlannedBody;
    else if (isHolder || isTrigger || isLoneCollider) body = this.#add(from, outer.body, { isHolder, isTrigger });
    const shape = from.shape ?? (options ? undefined : outer.shape);
    const standing: Standing = { ...outer, body, shape };

    const addPiece = (to: PlannedBody, volume: Volume | undefined): void => {
      // A `shape` of its own stands in for the collider.
      if (volume?.geometry && !from.shape) to.pieces.push({ node, geometry: volume.geometry, volume });
    };
    addPiece(body, collider);
    if (!trigger) return standing;
    const sensor = isTrigger
      ? body
      : isGathered
        ? (outer.gatherer?.body as PlannedBody)
        : this.#add(from, body, { isTrigger: true, isSecond: true });
    addPiece(sensor, trigger);
    if (!isGathered && (trigger.nodes.length > 0 || !trigger.geometry))
      standing.gatherer = { body: sensor, nodes: new Set(trigger.nodes) };
    return standing;
  }
}
