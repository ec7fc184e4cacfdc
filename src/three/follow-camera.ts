import { MathUtils, type Object3D, Quaternion, Vector3 } from 'three';
import type { Character } from '../api/character.js';
import { findCharacter } from '../api/references.js';
import { World } from '../api/world.js';
import { checkOptions } from '../host/encoding/options.js';
import { checkAngle, checkInteger, checkNumber, checkSeconds } from '../host/encoding/values.js';
import type { Link } from '../host/link.js';
import { checkAlpha } from '../host/records/render-pose.js';
import { checkObject3D } from './arguments.js';
import { Clearance } from './clearance.js';
import { newPose, place } from './placement.js';
import { checkPoseSource } from './pose-source.js';
import { readCharacter } from './records.js';
import type { FollowCamera, FollowCameraOptions, PoseSource } from './types.js';

type Settings = Required<FollowCameraOptions>;

/** Radians, 3° short of straight up or down, where forward would stop meaning anything. */
const MAX_PITCH = 1.52;
/** Metres. With the height it keeps every query within its limits. */
const MAX_LENGTH = 1000;
/** Radians that it gives up of looking down, to pass under a ceiling. More would take the pitch from the player. */
const MAX_DUCK = 0.4;
/** Halvings of that angle, which leave steps of 0.02°. */
const DUCK_ROUNDS = 10;
/** Metres kept below a ceiling, so that a level boom does not graze it. */
const HEADROOM = 0.01;
const ALL_LAYERS = 0xffff_ffff;
const DEFAULTS: Settings = {
  distance: 6,
  height: 0,
  radius: 0.3,
  yaw: 0,
  pitch: -0.3,
  smoothing: 0.2,
  mask: ALL_LAYERS,
};

const CHECKS: Record<keyof Settings, (value: unknown, name: string) => number> = {
  distance: (value, name) => checkNumber(value, name, 0, MAX_LENGTH, 'm'),
  height: (value, name) => checkNumber(value, name, -MAX_LENGTH, MAX_LENGTH, 'm'),
  radius: (value, name) => checkNumber(value, name, 0, MAX_LENGTH, 'm'),
  yaw: (value, name) => checkAngle(value, name) % (2 * Math.PI),
  pitch: (value, name) => MathUtils.clamp(checkAngle(value, name), -MAX_PITCH, MAX_PITCH),
  smoothing: (value, name) => checkNumber(value, name, 0, 60, 's'),
  mask: (value, name) => checkInteger(value, name, -0x8000_0000, ALL_LAYERS) >>> 0,
};

function checkSettings(options: unknown, call: string): Partial<Settings> {
  const given = Object.entries(checkOptions(options, call, Object.keys(CHECKS)));
  const defined = given.filter(([, value]) => value !== undefined);
  return Object.fromEntries(defined.map(([name, value]) => [name, CHECKS[name as keyof Settings](value, name)]));
}

/** The least angle, up to `most`, that gives the boom as much room as `most` does. */
function findDuck(roomAt: (duck: number) => number, most: number, distance: number): number {
  const room = roomAt(0);
  const best = room < distance ? roomAt(most) : room;
  if (best <= room) return 0;
  let [low, high] = [0, most];
  for (let round = 0; round < DUCK_ROUNDS; round++) {
    const middle = (low + high) / 2;
    if (roomAt(middle) < best) low = middle;
    else high = middle;
  }
  return high;
}

/**
 * Its yaw is kept in the axes that `set_move` uses, so it turns with a ship and goes round a planet with no work
 * of its own, and never needs a fixed up.
 */
class Follower implements FollowCamera {
  readonly #link: Link;
  readonly #poses: PoseSource;
  readonly #camera: Object3D;
  readonly #character: Character;
  readonly #clearance: Clearance;
  readonly #settings: Settings;
  /** The world's up, and where `set_move(0, 1)` goes, before the character's axes turn them. */
  readonly #up: Vector3;
  readonly #forward: Vector3;
  #frameId: number | undefined;
  /** The level heading of the last update, and what is left of the way from an earlier up to the present one. */
  #heading: Quaternion | undefined;
  readonly #lag = new Quaternion();
  /** Metres above the soles, and out from there. */
  #height: number | undefined;
  #boom = Infinity;
  /** Radians by which something overhead has levelled the view. */
  #duck = 0;

  constructor(poses: PoseSource, camera: Object3D, character: Character, settings: Settings) {
    this.#link = World.linkOf(poses.world);
    this.#poses = poses;
    this.#camera = camera;
    this.#character = character;
    this.#clearance = new Clearance(poses);
    this.#settings = settings;
    this.#up = this.#link.isYUp ? new Vector3(0, 1, 0) : new Vector3(0, 0, 1);
    this.#forward = this.#link.isYUp ? new Vector3(0, 0, -1) : new Vector3(0, 1, 0);
    this.#frameId = character.get_reference_frame()?.id;
  }

  turn(yaw: number, pitch: number): void {
    this.configure({
      yaw: this.get_yaw() + checkAngle(yaw, 'yaw'),
      pitch: this.#settings.pitch + checkAngle(pitch, 'pitch'),
    });
  }

  get_yaw(): number {
    this.#followFrame();
    return this.#settings.yaw;
  }

  configure(options: FollowCameraOptions): void {
    const settings = checkSettings(options, 'configure');
    this.#followFrame();
    Object.assign(this.#settings, settings);
  }

  update(seconds: number, alpha: number): void {
    checkAlpha(alpha);
    checkSeconds(seconds);
    const { distance, height, radius, pitch, smoothing, mask } = this.#settings;
    const share = smoothing === 0 ? 1 : 1 - Math.exp(-seconds / smoothing);
    const yaw = this.get_yaw();
    const pose = this.#poses.get_render_pose(this.#character, alpha, newPose());
    const up = this.#up.clone().applyQuaternion(pose.rotation).normalize();

    this.#heading = this.#drawnAxes(alpha, up).multiply(this.#about(yaw));
    this.#lag.slerp(new Quaternion(), share);
    const heading = this.#lag.clone().multiply(this.#heading).normalize();

    const capsule = readCharacter(this.#link, this.#character.id);
    const half = capsule.halfHeight + capsule.radius;
    this.#height = MathUtils.lerp(this.#height ?? 2 * half + height, 2 * half + height, share);
    const rise = Math.abs(this.#height - half);
    const center = this.#character.get_position(new Vector3());
    this.#clearance.prepare(center, rise + distance, Math.min(radius, capsule.radius), mask, alpha);
    // Up from the centre first, since the point looked at may be beyond a ceiling.
    if (this.#height < half) up.negate();
    const room = this.#clearance.measure(pose.position, up, rise + HEADROOM) - HEADROOM;
    pose.position.addScaledVector(up, Math.max(room, 0));

    // A camera looks along its -Z with its Y up, which is level only where Y is the world's up.
    const level = this.#link.isYUp ? 0 : Math.PI / 2;
    const back = new Vector3();
    const aim = (duck: number): number => {
      pose.rotation.setFromAxisAngle(back.set(1, 0, 0), level + pitch + duck).premultiply(heading);
      return this.#clearance.measure(pose.position, back.set(0, 0, 1).applyQuaternion(pose.rotation), distance);
    };
    // Both give way at once, or the camera would be inside something, and come back gently.
    const most = MathUtils.clamp(-pitch, 0, MAX_DUCK);
    const duck = findDuck(aim, most, distance);
    this.#duck = MathUtils.clamp(MathUtils.lerp(this.#duck, duck, share), duck, most);
    const free = aim(this.#duck);
    this.#boom = free < this.#boom ? free : MathUtils.lerp(this.#boom, free, share);
    pose.position.addScaledVector(back, this.#boom);
    place(this.#camera, pose);
  }

  #about(angle: number): Quaternion {
    return new Quaternion().setFromAxisAngle(this.#up, angle);
  }

  /** The axes of `set_move` in the world. */
  #presentAxes(): Quaternion {
    const rotation = this.#character.get_rotation(new Quaternion());
    return rotation.multiply(this.#about(-this.#character.get_facing())).normalize();
  }

  #drawnAxes(alpha: number, up: Vector3): Quaternion {
    const axes = this.#presentAxes();
    const frame = this.#character.get_reference_frame();
    if (frame) {
      axes.premultiply(frame.get_rotation(new Quaternion()).invert());
      axes.premultiply(this.#poses.get_render_pose(frame, alpha, newPose()).rotation);
    }
    return this.#tipped(axes, up);
  }

  /** Turns axes by the shortest arc that gives them an up. */
  #tipped(axes: Quaternion, up: Vector3): Quaternion {
    const own = this.#up.clone().applyQuaternion(axes).normalize();
    return axes.premultiply(new Quaternion().setFromUnitVectors(own, up));
  }

  /** A new frame has other axes. The view keeps its heading, and rolls over to the new up. */
  #followFrame(): void {
    const frameId = this.#character.get_reference_frame()?.id;
    if (frameId === this.#frameId) return;
    this.#frameId = frameId;
    if (!this.#heading) return;
    const axes = this.#presentAxes();
    const shown = this.#lag.clone().multiply(this.#heading);
    this.#heading = this.#tipped(this.#heading, this.#character.get_up(new Vector3()).normalize());
    const ahead = this.#forward.clone().applyQuaternion(this.#heading).applyQuaternion(axes.invert());
    this.#settings.yaw = Math.atan2(-ahead.x, ahead.dot(this.#forward));
    this.#lag.multiplyQuaternions(shown, this.#heading.clone().invert());
  }
}

/** A third-person camera that keeps to the character's up, and out of bodies as they are drawn. */
export function create_follow_camera(
  source: World | PoseSource,
  camera: Object3D,
  character: Character | number,
  options: FollowCameraOptions = {},
): FollowCamera {
  const poses = checkPoseSource(source);
  checkObject3D(camera, 'camera');
  const followed = findCharacter(poses.world, World.linkOf(poses.world), character, 'character');
  return new Follower(poses, camera, followed, { ...DEFAULTS, ...checkSettings(options, 'create_follow_camera') });
}
