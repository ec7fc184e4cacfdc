import { type BufferGeometry, DoubleSide, Group, Mesh, MeshStandardMaterial, type Object3D } from 'three';
import type { Body } from '../api/body.js';
import type { Character } from '../api/character.js';
import { World } from '../api/world.js';
import { checkOptions } from '../host/encoding/options.js';
import { checkCallback } from '../host/encoding/values.js';
import { checkAlpha } from '../host/records/render-pose.js';
import { checkObject3D } from './arguments.js';
import { adoptScale, newPose, placeInParent } from './placement.js';
import { checkPoseSource } from './pose-source.js';
import { readBody, readCharacter, readShapeSource } from './records.js';
import { capsuleGeometry, shapeGeometry } from './shape-geometry.js';
import type { BodyLook, CharacterLook, PoseSource, WorldView, WorldViewOptions } from './types.js';

const COLORS = { still: 0xc9ced6, moving: 0x4d9de0, character: 0xff7a45 };
const WATER = { color: 0x339af0, opacity: 0.4 };

interface Drawn {
  /** Changes when the object must be made again. */
  look: string;
  shapeKey: string;
  object: Object3D | undefined;
}

/** One geometry for each shape, however many have it. */
class Geometries {
  private readonly entries = new Map<string, BufferGeometry>();

  get(key: string, make: () => BufferGeometry): BufferGeometry {
    const geometry = this.entries.get(key) ?? make();
    this.entries.set(key, geometry);
    return geometry;
  }

  keepOnly(keys: ReadonlySet<string>): void {
    for (const [key, geometry] of this.entries) {
      if (keys.has(key)) continue;
      geometry.dispose();
      this.entries.delete(key);
    }
  }
}

function solidMesh(geometry: BufferGeometry, material: MeshStandardMaterial): Mesh {
  return Object.assign(new Mesh(geometry, material), { castShadow: true, receiveShadow: true });
}

/** Draws whatever a world holds: for a level, a replay or a server's world, which come with no models. */
export function create_world_view(source: World | PoseSource, options: WorldViewOptions = {}): WorldView {
  const poses = checkPoseSource(source);
  const { world } = poses;
  const link = World.linkOf(world);
  checkOptions(options, 'create_world_view', ['make_body', 'make_character']);
  const materials = Object.values(COLORS).map((color) => new MeshStandardMaterial({ color, side: DoubleSide }));
  const [still, moving, figure] = materials;
  const water = new MeshStandardMaterial({ ...WATER, transparent: true, depthWrite: false, side: DoubleSide });
  materials.push(water);
  const makeBody =
    checkCallback(options.make_body, 'make_body') ??
    ((look: BodyLook) => {
      if (look.is_water) return new Mesh(look.geometry, water);
      return look.is_trigger ? undefined : solidMesh(look.geometry, look.is_static ? still : moving);
    });
  const makeCharacter =
    checkCallback(options.make_character, 'make_character') ??
    ((look: CharacterLook) => solidMesh(look.geometry, figure));

  const root = new Group();
  root.up.set(0, Number(link.isYUp), Number(!link.isYUp));
  const geometries = new Geometries();
  const drawn = new Map<Body | Character, Drawn>();
  const pose = newPose();
  const errors: unknown[] = [];
  let hasDropped = false;

  function drop(target: Body | Character): void {
    drawn.get(target)?.object?.removeFromParent();
    hasDropped = drawn.delete(target) || hasDropped;
  }

  function keep(target: Body | Character, shapeKey: string, look: string, make: () => Object3D | undefined): void {
    const known = drawn.get(target);
    if (known?.shapeKey === shapeKey && known.look === look) return;
    let object: Object3D | undefined;
    try {
      object = make();
      if (object !== undefined) adoptScale(checkObject3D(object, 'What make_body or make_character returns'));
    } catch (error) {
      // It is asked again on the next update, and the rest of the world is drawn meanwhile.
      errors.push(error);
      hasDropped = true;
      return;
    }
    drop(target);
    if (object) root.add(object);
    drawn.set(target, { look, shapeKey, object });
  }

  function keepBody(body: Body): void {
    const { shapeKey, isStatic, isTrigger, isWater, isClimbable } = readBody(link, body.id);
    keep(body, shapeKey, `${isStatic} ${isTrigger} ${isWater} ${isClimbable}`, () => {
      const geometry = geometries.get(shapeKey, () => shapeGeometry(readShapeSource(link, body.id), link.isYUp));
      return makeBody({
        body,
        geometry,
        is_static: isStatic,
        is_trigger: isTrigger,
        is_water: isWater,
        is_climbable: isClimbable,
      });
    });
  }

  function keepCharacter(character: Character): void {
    const { radius, halfHeight } = readCharacter(link, character.id);
    const shapeKey = `${radius} ${halfHeight}`;
    keep(character, shapeKey, '', () => {
      const geometry = geometries.get(shapeKey, () => capsuleGeometry(radius, halfHeight, link.isYUp));
      return makeCharacter({ character, geometry, radius, half_height: halfHeight });
    });
  }

  return {
    object: root,
    update(alpha) {
      checkAlpha(alpha);
      errors.length = 0;
      const [bodies, characters] = [world.get_bodies(), world.get_characters()];
      bodies.forEach(keepBody);
      characters.forEach(keepCharacter);
      if (errors.length > 0 || drawn.size > bodies.length + characters.length) {
        const present = new Set([...bodies, ...characters]);
        for (const target of drawn.keys()) if (!present.has(target)) drop(target);
      }
      if (hasDropped) geometries.keepOnly(new Set(Array.from(drawn.values(), ({ shapeKey }) => shapeKey)));
      hasDropped = false;
      for (const [target, { object }] of drawn) {
        if (object) placeInParent(object, poses.get_render_pose(target, alpha, pose));
      }
      if (errors.length > 0) throw errors[0];
    },
    dispose() {
      root.removeFromParent().clear();
      drawn.clear();
      geometries.keepOnly(new Set());
      for (const material of materials) material.dispose();
    },
  };
}
