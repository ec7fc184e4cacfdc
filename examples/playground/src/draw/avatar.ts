import type { Character } from 'surefoot';
import type { CharacterLook } from 'surefoot/three';
import {
  CapsuleGeometry,
  Group,
  MathUtils,
  Mesh,
  MeshStandardMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from 'three';
import { PALETTE } from '../course/piece.js';

/** Seconds in which it covers two thirds of a turn towards where it walks. */
const TURN_SECONDS = 0.06;
/** Radians of the walk's cycle for a metre. */
const STRIDE_RATE = 2.6;
/** Metres a second at which the limbs swing fully. */
const FULL_SWING_SPEED = 4;
/** Of its height, once it is dead. */
const FLATTENED = 0.12;

const SUITS = [PALETTE.orange, PALETTE.teal, PALETTE.violet, PALETTE.yellow, PALETTE.red, PALETTE.green].map(
  (color) => new MeshStandardMaterial({ color, roughness: 0.45 }),
);
const TRIM = new MeshStandardMaterial({ color: PALETTE.white, roughness: 0.5 });
const VISOR = new MeshStandardMaterial({ color: 0x1b2742, roughness: 0.2 });
const BALL = new SphereGeometry(1, 20, 14);
const PILL = new CapsuleGeometry(1, 1.2, 6, 16);

/** They outlast an avatar, which is made anew for a crouch. `yaw` is from the character's facing. */
const gaits = new WeakMap<Character, { yaw: number; phase: number }>();

/** A figure that fills a capsule, and looks where it walks. */
export class Avatar extends Group {
  readonly character: Character;
  /** Modelled with Y up, and turned to the world's up by its parent. */
  private readonly upright = new Group();
  private readonly figure = new Group();
  private readonly limbs: Mesh[] = [];
  private readonly radius: number;

  constructor({ character, geometry, radius, half_height }: CharacterLook, isYUp: boolean) {
    super();
    this.character = character;
    this.radius = radius;
    const half = half_height + radius;
    const suit = SUITS[(character.id - 1) % SUITS.length];
    const height = 2 * half;
    // The torso leaves room for the boots.
    const torso = this.part(geometry, suit, [0, half + 0.3 * radius, 0], [1, 1, 1]);
    torso.scale.setComponent(isYUp ? 1 : 2, 1 - (0.3 * radius) / half);
    if (!isYUp) torso.rotateX(-Math.PI / 2);
    this.part(BALL, VISOR, [0.55 * radius, height - 1.05 * radius, 0], [0.64 * radius, 0.48 * radius, 0.7 * radius]);
    this.part(PILL, TRIM, [-0.85 * radius, 0.58 * height, 0], [0.42 * radius, 0.12 * height, 0.62 * radius]);
    for (const side of [-1, 1]) {
      const boot = this.part(BALL, VISOR, [0, 0, 0.5 * side * radius], [0.58 * radius, 0.3 * radius, 0.38 * radius]);
      const hand = this.part(
        BALL,
        TRIM,
        [0, 0.45 * height, -1.25 * side * radius],
        [0.3 * radius, 0.3 * radius, 0.3 * radius],
      );
      this.limbs.push(boot, hand);
    }
    if (!isYUp) this.upright.rotateX(Math.PI / 2);
    this.figure.position.y = -half;
    this.add(this.upright.add(this.figure));
  }

  /** Call after its pose has been set. */
  animate(seconds: number): void {
    const { character, radius } = this;
    const gait = gaits.get(character) ?? { yaw: Math.PI / 2, phase: 0 };
    gaits.set(character, gait);
    const toOwnAxes = this.upright.getWorldQuaternion(new Quaternion()).invert();
    const move = character.get_world_move_velocity(new Vector3()).applyQuaternion(toOwnAxes);
    if (move.lengthSq() > 0) {
      const turn = MathUtils.euclideanModulo(Math.atan2(-move.z, move.x) - gait.yaw + Math.PI, 2 * Math.PI) - Math.PI;
      gait.yaw += turn * (1 - Math.exp(-seconds / TURN_SECONDS));
    }
    this.figure.rotation.y = gait.yaw;
    this.figure.scale.y = character.is_alive() ? 1 : FLATTENED;

    const speed = character.is_grounded() ? move.length() : 0;
    gait.phase += speed * seconds * STRIDE_RATE;
    const swing = Math.min(speed / FULL_SWING_SPEED, 1) * radius;
    for (const [index, limb] of this.limbs.entries()) {
      const phase = gait.phase + (index < 2 ? 0 : Math.PI);
      limb.position.x = 0.1 * radius + 0.9 * swing * Math.sin(phase);
      if (index % 2 === 0) limb.position.y = 0.3 * radius + 0.4 * swing * Math.max(Math.cos(phase), 0);
    }
  }

  private part(geometry: Mesh['geometry'], material: MeshStandardMaterial, position: number[], scale: number[]): Mesh {
    const mesh = Object.assign(new Mesh(geometry, material), { castShadow: true });
    mesh.position.fromArray(position);
    mesh.scale.fromArray(scale);
    this.figure.add(mesh);
    return mesh;
  }
}
