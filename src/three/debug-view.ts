import { type BufferGeometry, EdgesGeometry, Group, LineBasicMaterial, LineSegments, Vector3 } from 'three';
import type { Body } from '../api/body.js';
import { World } from '../api/world.js';
import { wrongType } from '../host/encoding/values.js';
import { propContactsOf } from '../host/records/props.js';
import { checkAlpha } from '../host/records/render-pose.js';
import type { Vector, WorldEvent } from '../types.js';
import { Lines } from './lines.js';
import { newPose } from './placement.js';
import { checkPoseSource } from './pose-source.js';
import { isProp } from './records.js';
import type { BodyLook, DebugView, PoseSource } from './types.js';
import { create_world_view } from './world-view.js';

const SHAPE_COLORS = {
  still: 0x1f9d55,
  moving: 0x1c7ed6,
  trigger: 0xae3ec9,
  water: 0x15aabf,
  climbable: 0xa9702b,
  character: 0xf76707,
  asleep: 0x868e96,
};
const CONTACT_COLOR = 0xff2040;
const JOINT_COLOR = 0xffffff;
const HIT_COLOR = 0xff4dff;
const WORLD_VELOCITY_COLOR = 0xffd400;
const RELATIVE_VELOCITY_COLOR = 0x00e5ff;
/** Metres. */
const NORMAL_LENGTH = 0.5;
const PROP_NORMAL_LENGTH = 0.2;
/** A velocity is drawn as the way that it would go in this many seconds. */
const VELOCITY_SECONDS = 0.5;
/** How long a hit is shown. */
const HIT_SECONDS = 1;

type Hit = Extract<WorldEvent, { type: 'hit' }>;

/** A hit on a body is kept in that body's space, so that it stays on the spot that was hit. */
interface Mark {
  tick: number;
  body: number | undefined;
  point: Vector;
  tip: Vector;
}

/** Outlines of every shape, a normal at each contact of a character or a prop, joints, velocities and hits. */
export function create_debug_view(source: World | PoseSource): DebugView {
  const poses = checkPoseSource(source);
  const { world } = poses;
  const link = World.linkOf(world);
  const materials = Object.values(SHAPE_COLORS).map((color) => new LineBasicMaterial({ color }));
  const [still, moving, trigger, water, climbable, figure, asleep] = materials;
  const moverOutlines = new WeakMap<Body, LineSegments>();
  const outlines = new WeakMap<BufferGeometry, BufferGeometry>();

  function outline(geometry: BufferGeometry, material: LineBasicMaterial): LineSegments {
    if (!outlines.has(geometry)) {
      const edges = new EdgesGeometry(geometry);
      geometry.addEventListener('dispose', () => edges.dispose());
      outlines.set(geometry, edges);
    }
    return new LineSegments(outlines.get(geometry), material);
  }

  function materialOf(look: BodyLook): LineBasicMaterial {
    if (look.is_water) return water;
    if (look.is_trigger) return trigger;
    if (look.is_climbable) return climbable;
    return look.is_static ? still : moving;
  }

  function outlineBody(look: BodyLook): LineSegments {
    const lines = outline(look.geometry, materialOf(look));
    if (lines.material === moving) moverOutlines.set(look.body, lines);
    else moverOutlines.delete(look.body);
    return lines;
  }

  const shapes = create_world_view(poses, {
    make_body: outlineBody,
    make_character: (look) => outline(look.geometry, figure),
  });
  const contacts = new Lines('contacts');
  const joints = new Lines('joints');
  const velocities = new Lines('velocities');
  const hits = new Lines('hits');
  let marks: Mark[] = [];
  const object = new Group().add(shapes.object, contacts.object, joints.object, velocities.object, hits.object);
  object.up.copy(shapes.object.up);
  const [pose, present] = [newPose(), newPose()];
  const [point, direction] = [new Vector3(), new Vector3()];

  function drawShapes(alpha: number): void {
    shapes.update(alpha);
    for (const body of world.get_bodies()) {
      const lines = moverOutlines.get(body);
      if (lines) lines.material = body.is_asleep() ? asleep : moving;
    }
  }

  /** Sets `point` to where a point of the world is drawn, if it goes with a body. Sets `pose` to that body's. */
  function place(inWorld: Vector, id: number, alpha: number): Vector3 {
    const body = world.get_body(id) as Body;
    poses.get_render_pose(body, alpha, pose);
    return body.get_local_point(inWorld, point).applyQuaternion(pose.rotation).add(pose.position);
  }

  function drawPropContacts(alpha: number): void {
    for (const { prop, normal, points } of propContactsOf(link)) {
      for (const at of points)
        contacts.add(place(at, prop, alpha), direction.copy(normal), PROP_NORMAL_LENGTH, CONTACT_COLOR);
    }
  }

  /** Sets `point` to where an anchor is drawn. One on a prop gets a line to that prop's origin. */
  function drawAnchor(id: number | undefined, anchor: Vector, alpha: number): Vector3 {
    if (id === undefined) return point.copy(anchor);
    place(anchor, id, alpha);
    if (isProp(link, id)) joints.add(point, direction.subVectors(pose.position, point), 1, JOINT_COLOR);
    return point;
  }

  function drawJoints(alpha: number): void {
    for (const joint of world.get_joints()) {
      const { anchor, to_anchor } = joint.get_anchors();
      present.position.copy(drawAnchor(joint.body, anchor, alpha));
      const end = drawAnchor(joint.to, to_anchor, alpha);
      joints.add(end, direction.subVectors(present.position, end), 1, JOINT_COLOR);
    }
  }

  function drawContacts(alpha: number): void {
    for (const character of world.get_characters()) {
      // Contacts are those of the tick's end, and go back with the capsule to where it is drawn.
      const lag = poses.get_render_pose(character, alpha, pose).position.sub(character.get_position(present.position));
      for (const contact of character.get_contacts()) {
        contacts.add(point.copy(contact.point).add(lag), direction.copy(contact.normal), NORMAL_LENGTH, CONTACT_COLOR);
      }
    }
  }

  function drawVelocity(velocity: Vector3, color: number): void {
    if (velocity.lengthSq() > 0) velocities.add(pose.position, velocity, VELOCITY_SECONDS, color);
  }

  function drawVelocities(alpha: number): void {
    for (const character of world.get_characters()) {
      poses.get_render_pose(character, alpha, pose);
      drawVelocity(character.get_velocity(direction), WORLD_VELOCITY_COLOR);
      drawVelocity(character.get_relative_velocity(direction), RELATIVE_VELOCITY_COLOR);
    }
    for (const body of world.get_bodies()) {
      poses.get_render_pose(body, alpha, pose);
      drawVelocity(body.get_point_velocity(body.get_position(point), direction), WORLD_VELOCITY_COLOR);
    }
  }

  function markOf({ tick, body: id, point: at, normal, speed }: Hit): Mark {
    const body = id === undefined ? undefined : world.get_body(id);
    const tip = new Vector3()
      .copy(normal)
      .multiplyScalar(speed * VELOCITY_SECONDS)
      .add(at);
    if (!body) return { tick, body: undefined, point: { ...at }, tip };
    return { tick, body: id, point: body.get_local_point(at), tip: body.get_local_point(tip) };
  }

  /** A restore can take the world back to before a hit. */
  const isRecent = ({ tick }: Mark): boolean => tick <= world.tick && world.tick - tick < HIT_SECONDS * world.tick_rate;

  function drawHits(alpha: number): void {
    for (const mark of marks.filter(isRecent)) {
      const body = mark.body === undefined ? undefined : world.get_body(mark.body);
      if (mark.body !== undefined && !body) continue;
      point.copy(mark.point);
      direction.copy(mark.tip).sub(point);
      if (body) {
        const { position, rotation } = poses.get_render_pose(body, alpha, pose);
        point.applyQuaternion(rotation).add(position);
        direction.applyQuaternion(rotation);
      }
      hits.add(point, direction, 1, HIT_COLOR);
    }
  }

  return {
    object,
    shapes: shapes.object,
    contacts: contacts.object,
    joints: joints.object,
    velocities: velocities.object,
    hits: hits.object,
    add_events(events) {
      if (typeof events?.[Symbol.iterator] !== 'function') throw wrongType('events', 'an array of events', events);
      const added = [...events].filter((event): event is Hit => event?.type === 'hit');
      marks = [...marks.filter(isRecent), ...added.map(markOf)];
    },
    update(alpha) {
      checkAlpha(alpha);
      if (!object.visible) return;
      for (const lines of [contacts, joints, velocities, hits]) lines.clear();
      if (shapes.object.visible) drawShapes(alpha);
      if (contacts.object.visible) drawContacts(alpha);
      if (contacts.object.visible) drawPropContacts(alpha);
      if (joints.object.visible) drawJoints(alpha);
      if (velocities.object.visible) drawVelocities(alpha);
      if (hits.object.visible) drawHits(alpha);
    },
    dispose() {
      object.removeFromParent();
      for (const part of [shapes, contacts, joints, velocities, hits, ...materials]) part.dispose();
    },
  };
}
