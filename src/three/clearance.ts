import { Quaternion, Vector3 } from 'three';
import type { Body } from '../api/body.js';
import type { World } from '../api/world.js';
import { MAX_IGNORED } from '../generated/layout.js';
import { newPose } from './placement.js';
import type { PoseSource } from './types.js';

/** Metres that a body may have moved in one tick, relative to the character, and still be noticed: 240 m/s at 60 Hz. */
const MOVER_REACH = 4;
/** Metres, or parts of a quaternion. A body drawn this near to its present pose counts as still. */
const STILL = 1e-6;

/**
 * Sphere casts among bodies as they are drawn. Queries see the poses of the tick's end, up to a tick's travel
 * further on, so each cast at a mover is taken along by what the mover has yet to do.
 */
export class Clearance {
  private readonly world: World;
  private readonly poses: PoseSource;
  private readonly drawn = newPose();
  private readonly present = newPose();
  private readonly turn = new Quaternion();
  private readonly origin = new Vector3();
  private readonly direction = new Vector3();
  private movers: Body[] = [];
  private entered: number[] = [];
  private alpha = 1;
  private radius = 0;
  private mask = 0;

  constructor(poses: PoseSource) {
    this.world = poses.world;
    this.poses = poses;
  }

  /** Readies casts that stay within `reach` of a character's present `center`. */
  prepare(center: Vector3, reach: number, radius: number, mask: number, alpha: number): void {
    Object.assign(this, { alpha, radius, mask });
    const within = (metres: number): number[] =>
      this.world.overlap({ type: 'sphere', radius: metres }, center, { mask, characters: false }).bodies;
    // Such as a one-way floor that it is jumping through: the camera would have nowhere to be.
    this.entered = within(radius);
    this.movers = within(reach + radius + MOVER_REACH)
      .filter((id) => !this.entered.includes(id))
      .map((id) => this.world.get_body(id) as Body)
      .filter((body) => this.readPoses(body));
  }

  /** How far the sphere gets along a unit direction, up to `length`. */
  measure(origin: Vector3, direction: Vector3, length: number): number {
    const isStill = (body: Body): boolean => !this.entered.includes(body.id) && !this.movers.includes(body);
    let free = this.cast(origin, direction, length, isStill);
    for (const mover of this.movers) {
      this.readPoses(mover);
      this.origin.subVectors(origin, this.drawn.position).applyQuaternion(this.turn).add(this.present.position);
      this.direction.copy(direction).applyQuaternion(this.turn);
      free = this.cast(this.origin, this.direction, free, (body) => body === mover);
    }
    return free;
  }

  /** True if the body is drawn away from its present pose. */
  private readPoses(body: Body): boolean {
    const { drawn, present, turn } = this;
    this.poses.get_render_pose(body, this.alpha, drawn);
    body.get_render_pose(1, present);
    turn.copy(drawn.rotation).invert().premultiply(present.rotation);
    return drawn.position.distanceTo(present.position) + Math.hypot(turn.x, turn.y, turn.z) > STILL;
  }

  private cast(origin: Vector3, direction: Vector3, length: number, counts: (body: Body) => boolean): number {
    const ignore: Body[] = [];
    while (length > 0) {
      const options = { max_distance: length, mask: this.mask, ignore };
      const hit = this.world.sphere_cast(origin, direction, this.radius, options);
      if (hit?.body === undefined) break;
      const body = this.world.get_body(hit.body) as Body;
      if (counts(body) || ignore.length === MAX_IGNORED) return hit.distance;
      ignore.push(body);
    }
    return length;
  }
}
