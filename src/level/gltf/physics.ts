import { describe } from '../../host/encoding/values.js';
import type { Path } from '../json.js';
import { validate } from '../validate.js';
import type { GltfData } from './data.js';
import type { Implicit } from './implicit.js';
import {
  type Library,
  PHYSICS,
  type PhysicsFile,
  type PhysicsJoint,
  type PhysicsMotion,
  type PhysicsShape,
  type PhysicsVolume,
} from './physics-schema.js';
import type { SceneNode } from './scene.js';

// Gives what the physics extensions say of a node in one form, whichever of them says it.

/** `from` is the field that names the mesh or the node. */
export type Geometry = Implicit | { type: 'mesh' | 'node'; index: number; isConvex: boolean; from: Path };

export interface Volume {
  /** With none, it gathers those of its descendants. */
  geometry?: Geometry;
  /** Of a trigger: the descendants that it gathers, if not all. */
  nodes: readonly number[];
  material?: Library['physicsMaterials'][number];
  filter?: Library['collisionFilters'][number];
}

export interface NodePhysics {
  motion?: PhysicsMotion & { type: 'static' | 'kinematic' | 'dynamic' };
  collider?: Volume;
  trigger?: Volume;
  joint?: PhysicsJoint & { library: Library; path: Path };
}

/** In m/s². */
const MOST_GRAVITY = 1000;
/** Radians by which gravity may lean, and still be down. */
const DOWN_ROUNDING = 1e-4;

/** With the names of OMI's first draft. */
const MOTION_TYPES: ReadonlyMap<string, 'static' | 'kinematic' | 'dynamic'> = new Map([
  ['static', 'static'],
  ['kinematic', 'kinematic'],
  ['character', 'kinematic'],
  ['dynamic', 'dynamic'],
  ['rigid', 'dynamic'],
  ['vehicle', 'dynamic'],
]);

function toGeometry(shape: PhysicsShape, isOmi: boolean, from: Path): Geometry | undefined {
  const { type } = shape;
  const index = [shape.convex, shape.trimesh, shape.mesh].map((each) => (typeof each === 'object' ? each.mesh : each));
  const mesh = index.find((each) => each !== undefined);
  const isConvex = type === 'convex' || type === 'hull' || !!shape.extensions?.KHR_physics_rigid_bodies?.convexHull;
  if (mesh !== undefined) return { type: 'mesh', index: mesh, isConvex, from };
  if (type === 'box') return { type, size: (shape.box ?? shape).size ?? [1, 1, 1] };
  if (type === 'plane') return { type, sizeX: shape.plane?.sizeX, sizeZ: shape.plane?.sizeZ };
  if (type === 'sphere') {
    const { radius = 0.5 } = shape.sphere ?? shape;
    return { type: 'capsule', height: 0, radiusTop: radius, radiusBottom: radius };
  }
  if (type !== 'capsule' && type !== 'cylinder') return undefined;
  const sizes = shape[type] ?? shape;
  const { radius = isOmi ? 0.5 : 0.25, radiusTop = radius, radiusBottom = radius } = sizes;
  // An OMI capsule that has no radius for each end is of the draft that Godot writes, with its height from tip to tip.
  const isTipToTip = isOmi && type === 'capsule' && (sizes.radiusTop ?? sizes.radiusBottom) === undefined;
  const { height = isOmi ? (type === 'capsule' && !isTipToTip ? 1 : 2) : 0.5 } = sizes;
  return { type, radiusTop, radiusBottom, height: isTipToTip ? Math.max(height - 2 * radius, 0) : height };
}

export class PhysicsReader {
  readonly #data: GltfData;
  readonly #file: PhysicsFile;

  constructor(data: GltfData) {
    this.#data = data;
    this.#file = validate(data.file, PHYSICS);
  }

  /** In m/s², if the file gives one that a world can have. */
  readGravity(): { gravity: number } | undefined {
    const { gravity, direction = [] } = this.#file.extensions.OMI_physics_gravity ?? {};
    if (gravity === undefined) return undefined;
    const [x, y, z] = direction;
    if (gravity >= 0 && gravity <= MOST_GRAVITY && Math.abs(x) + Math.abs(z) < -y * DOWN_ROUNDING) return { gravity };
    this.#data.file.source.note(
      `The file's gravity is passed over, as it is not from 0 to ${MOST_GRAVITY} m/s² downwards`,
    );
    return undefined;
  }

  read(node: SceneNode): NodePhysics {
    const { extensions } = this.#file.nodes[node.index];
    if (!extensions) return {};
    const { KHR_physics_rigid_bodies: khr, OMI_physics_body: omi, OMI_physics_shape: loose } = extensions;
    if (extensions.OMI_physics_gravity) this.#data.file.source.note('Zones of gravity are passed over', node.label);
    const family = khr ? 'KHR_physics_rigid_bodies' : 'OMI_physics_body';
    const path = ['nodes', node.index, 'extensions'];
    const body = khr ?? omi;
    const [collider, trigger] = (['collider', 'trigger'] as const).map(
      (kind) => body?.[kind] && this.#readVolume(node, body[kind], family, [...path, family, kind]),
    );
    const physics: NodePhysics = { collider, trigger };

    const motion = body?.motion ?? (body?.type === undefined ? undefined : body);
    if (motion?.type === 'trigger') physics.trigger = { nodes: [] };
    else if (motion) {
      const type = MOTION_TYPES.get(motion.type ?? (motion.isKinematic ? 'kinematic' : 'dynamic'));
      if (!type) throw this.#data.file.blame(...path, family)('invalid_value', 'Its type of motion is unknown.');
      const { mass = khr ? undefined : 1, inertiaDiagonal: inertia } = motion;
      // A zero is an endless mass or inertia for Khronos, and for OMI an inertia that is left to the engine.
      const inertiaDiagonal = khr || inertia?.some(Boolean) ? inertia : undefined;
      physics.motion = {
        ...motion,
        type: type === 'dynamic' && mass === 0 ? 'kinematic' : type,
        mass,
        inertiaDiagonal,
      };
    }
    if (loose?.shape !== undefined) {
      const { shapes } = this.#file.extensions.OMI_physics_shape;
      const volume = this.#readVolume(node, { ...loose, nodes: [] }, 'OMI_physics_body', [
        ...path,
        'OMI_physics_shape',
      ]);
      physics[shapes[loose.shape].isTrigger || this.#isInTriggerBody(node) ? 'trigger' : 'collider'] = volume;
    }
    const [name, joint] = khr?.joint
      ? ([family, khr.joint] as const)
      : (['OMI_physics_joint', extensions.OMI_physics_joint] as const);
    if (joint) physics.joint = { ...joint, library: this.#file.extensions[name], path: [...path, name] };
    return physics;
  }

  /** In OMI's first draft, the nearest body says what a shape is for. */
  #isInTriggerBody(node: SceneNode | undefined): boolean {
    if (!node) return false;
    const body = this.#file.nodes[node.index].extensions?.OMI_physics_body;
    return body ? body.type === 'trigger' : this.#isInTriggerBody(node.parent);
  }

  #readVolume(
    node: SceneNode,
    { geometry, shape = geometry?.shape, nodes = [], physicsMaterial, collisionFilter }: Partial<PhysicsVolume>,
    family: 'KHR_physics_rigid_bodies' | 'OMI_physics_body',
    from: Path,
  ): Volume {
    const data = this.#data;
    const { extensions } = this.#file;
    const { physicsMaterials, collisionFilters } = extensions[family];
    const volume: Volume = { nodes };
    if (physicsMaterial !== undefined)
      volume.material = data.pick(physicsMaterials, 'physicsMaterials', physicsMaterial, from);
    if (collisionFilter !== undefined)
      volume.filter = data.pick(collisionFilters, 'collisionFilters', collisionFilter, from);
    const isConvex = geometry?.convexHull ?? false;
    if (geometry?.mesh !== undefined) volume.geometry = { type: 'mesh', index: geometry.mesh, isConvex, from };
    else if (geometry?.node !== undefined) volume.geometry = { type: 'node', index: geometry.node, isConvex, from };
    else if (shape !== undefined) {
      const isOmi = family === 'OMI_physics_body';
      const libraries = isOmi
        ? [extensions.OMI_physics_shape]
        : [extensions.KHR_implicit_shapes, extensions.KHR_collision_shapes];
      const shapes = libraries.find((library) => library.shapes.length > 0)?.shapes ?? [];
      const found = data.pick(shapes, 'shapes', shape, from);
      volume.geometry = toGeometry(found, isOmi, from);
      if (!volume.geometry)
        data.file.source.note('Shapes of an unknown type are passed over', `${describe(found.type)} in ${node.label}`);
    }
    return volume;
  }
}
