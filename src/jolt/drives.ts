import type { Body } from '../api/body.js';
import type { World } from '../api/world.js';
import { add, dot, rotate, subtract, vector, ZERO } from '../math/vectors.js';
import type { Vector } from '../types.js';
import { copyVector } from './copies.js';
import type { Twist } from './forces.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';

interface Drive {
  /** Absent in a state that was saved after it had gone. */
  readonly platform: Body | undefined;
  /** The platform's velocity in the last tick, and how it differed from that in the tick before. */
  readonly velocity: Twist;
  readonly change: Twist;
}

/** By the id of the Jolt body that is driven, in rising order. */
export type DrivesState = ReadonlyMap<number, Drive>;

/** In m/s² or rad/s². A larger change of velocity is a start, a stop or a bounce, and will not go on. */
const SMOOTH_ACCELERATION = 30;
const STILL: Twist = { linear: ZERO, angular: ZERO };

const isStill = ({ linear, angular }: Twist): boolean => dot(linear, linear) + dot(angular, angular) === 0;

/** The velocity is v + ω × r, so one metre along X adds (0, ωz, -ωy), and one along Y adds (-ωz, 0, ωx). */
function spinOf(platform: Body, center: Vector, velocity: Vector): Vector {
  const alongX = subtract(platform.get_point_velocity(add(center, vector(1, 0, 0))), velocity);
  const alongY = subtract(platform.get_point_velocity(add(center, vector(0, 1, 0))), velocity);
  return vector(alongY.z, -alongX.z, alongX.y);
}

/** At the centre of mass of the Jolt body. */
function velocityOf(platform: Body, follower: Jolt.Body): Twist {
  const offset = rotate(platform.get_rotation(), copyVector(follower.GetShape().GetCenterOfMass()));
  const center = add(platform.get_position(), offset);
  const linear = platform.get_point_velocity(center);
  return { linear, angular: spinOf(platform, center, linear) };
}

function smoothChange(from: Vector, to: Vector, tickRate: number): Vector {
  const change = subtract(to, from);
  return Math.sqrt(dot(change, change)) * tickRate <= SMOOTH_ACCELERATION ? change : ZERO;
}

/**
 * Jolt bodies that follow platforms of the world. Jolt steps first, before it is known whether a platform holds.
 * So at the end of a tick each is put at its platform's pose, with the velocity that the next is likely to have.
 */
export class Drives {
  private readonly world: World;
  private readonly physics: Physics;
  private readonly tickRate: number;
  private readonly onEnd: (joltId: number) => void;
  private drives = new Map<number, Drive>();

  constructor(world: World, physics: Physics, tickRate: number, onEnd: (joltId: number) => void) {
    this.world = world;
    this.physics = physics;
    this.tickRate = tickRate;
    this.onEnd = onEnd;
  }

  has(joltId: number): boolean {
    return this.drives.has(joltId);
  }

  platformOf(joltId: number): Body | undefined {
    const platform = this.drives.get(joltId)?.platform;
    return platform && this.world.get_body(platform.id) === platform ? platform : undefined;
  }

  /** The lowest, if it drives several. */
  joltIdOf(bodyId: number): number | undefined {
    for (const [joltId, { platform }] of this.drives)
      if (platform?.id === bodyId && this.platformOf(joltId)) return joltId;
    return undefined;
  }

  start(platformId: number, joltId: number): void {
    this.drives.set(joltId, { platform: this.world.get_body(platformId) as Body, velocity: STILL, change: STILL });
    this.drives = new Map([...this.drives].sort(([first], [second]) => first - second));
    this.update(false);
  }

  /** The game has destroyed the body, so the id may already be another's. */
  forget(joltId: number): void {
    this.drives.delete(joltId);
  }

  stop(joltId: number): void {
    if (!this.drives.delete(joltId)) return;
    this.setVelocity(joltId, STILL);
    this.onEnd(joltId);
  }

  stopAll(): void {
    for (const joltId of this.drives.keys()) this.stop(joltId);
  }

  update(hasStepped: boolean): void {
    for (const [joltId, drive] of this.drives) {
      const platform = this.platformOf(joltId);
      const follower = this.physics.find(joltId);
      if (!platform || !follower?.IsKinematic()) {
        this.stop(joltId);
        continue;
      }
      const velocity = velocityOf(platform, follower);
      let { change } = drive;
      if (hasStepped) {
        const linear = smoothChange(drive.velocity.linear, velocity.linear, this.tickRate);
        change = { linear, angular: smoothChange(drive.velocity.angular, velocity.angular, this.tickRate) };
      }
      if (isStill(velocity)) change = STILL;
      this.drives.set(joltId, { platform, velocity, change });
      if (!follower.IsInBroadPhase()) continue;
      this.place(joltId, platform);
      this.setVelocity(joltId, {
        linear: add(velocity.linear, change.linear),
        angular: add(velocity.angular, change.angular),
      });
    }
  }

  save(): DrivesState {
    return new Map(this.drives);
  }

  restore(state: DrivesState): void {
    this.drives = new Map(state);
  }

  private place(joltId: number, platform: Body): void {
    const { physics } = this;
    physics.bodies.SetPositionAndRotationWhenChanged(
      physics.id(joltId),
      physics.position(platform.get_position()),
      physics.rotation(platform.get_rotation()),
      physics.jolt.EActivation_Activate,
    );
  }

  private setVelocity(joltId: number, velocity: Twist): void {
    const { physics } = this;
    const id = physics.id(joltId);
    physics.bodies.SetLinearAndAngularVelocity(
      id,
      physics.vector(velocity.linear),
      physics.vector(velocity.angular, 1),
    );
    // Jolt would put a slow platform to sleep, and its crates with it.
    if (!isStill(velocity)) physics.bodies.ActivateBody(id);
  }
}
