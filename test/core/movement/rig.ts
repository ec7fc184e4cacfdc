// A world in which a scene is built and measured in the ship's axes, whatever the ship does.
import type { Body, BodyOptions, Character, CharacterSettings, World, WorldEvent } from 'surefoot';
import { PIVOT, type RampKind } from '../../support/fixtures.js';
import { STANDING } from '../../support/formulas.js';
import { about, inverse, type Pose, rotate, toLocal, toPose, toWorld } from '../../support/poses.js';
import { poseOf, positionOf } from '../../support/readings.js';
import { radians, scale, subtract, toVec, type Vec } from '../../support/vectors.js';
import { type Block, blockBody, type Profile, profileBodies } from './scenery.js';

/** On a `ship`, characters have it as their frame, with local gravity. On a `frameless ship` they stay upright. */
export type Vessel = 'land' | 'ship' | 'frameless ship';

export interface Setting {
  kind: RampKind;
  vessel: Vessel;
  /** Ticks a second. */
  rate: number;
}

/** A character after one tick, in the ship's axes. */
export interface Sample {
  /** Seconds since `follow` began. */
  time: number;
  position: Vec;
  /** The change of position over the tick, in m/s. */
  velocity: Vec;
  isGrounded: boolean;
}

/** The ship's heel in radians. Without a frame it is small, because it adds to every slope. */
const HEEL = { ship: radians(12), 'frameless ship': radians(1) };
const ROLL = { angle: radians(2), period: 8 };
/** Slanted, so that the ship pitches too and no scene lies along the axis. */
const ROLL_AXIS: Vec = [1, 0.4, 0];

export class Rig {
  readonly events: WorldEvent[] = [];
  /** Seconds. */
  readonly tick: number;
  /** The fastest that the ship turns, in rad/s. */
  readonly rollRate: number = 0;
  private readonly ship?: Body;

  constructor(
    readonly world: World,
    readonly setting: Setting,
  ) {
    this.tick = 1 / setting.rate;
    if (setting.vessel === 'land') return;
    this.rollRate = (2 * Math.PI * ROLL.angle) / ROLL.period;
    this.ship = world.add_body({
      ...PIVOT,
      rotation: about(ROLL_AXIS, HEEL[setting.vessel]),
      motion: { type: 'oscillate', axis: ROLL_AXIS, offset: [0, 0, 0.2], ...ROLL },
    });
  }

  addBody(options: BodyOptions): Body {
    return this.world.add_body({ ...options, parent: this.ship ?? null });
  }

  addBlock(block: Block, options: Partial<BodyOptions> = {}): Body {
    return this.addBody({ ...blockBody(this.setting.kind, block), ...options });
  }

  addGround(profile: Profile): void {
    for (const body of profileBodies(this.setting.kind, profile)) this.addBody(body);
  }

  /** Adds a character by its centre. */
  addCharacter(centre: Vec, settings: CharacterSettings = {}): Character {
    const character = this.world.add_character({ ...settings, position: toWorld(this.pose(), centre) });
    if (this.ship && this.setting.vessel === 'ship') {
      character.set_reference_frame(this.ship, true);
      this.teleport(character, centre);
    }
    return character;
  }

  /** Adds a default capsule that stands at height zero. */
  addStanding(x: number, y: number, settings: CharacterSettings = {}): Character {
    return this.addCharacter([x, y, STANDING], settings);
  }

  teleport(character: Character, centre: Vec): void {
    character.teleport(toWorld(this.pose(), centre));
  }

  pose(): Pose {
    return this.ship ? poseOf(this.ship) : toPose();
  }

  placeOf(object: Body | Character): Vec {
    return toLocal(this.pose(), positionOf(object));
  }

  drawnPlaceOf(character: Character, alpha: number): Vec {
    const drawn = this.ship?.get_render_pose(alpha);
    return toLocal(toPose(drawn?.position, drawn?.rotation), toVec(character.get_render_pose(alpha).position));
  }

  toShipAxes(direction: Vec): Vec {
    return rotate(inverse(this.pose().rotation), direction);
  }

  toWorldAxes(direction: Vec): Vec {
    return rotate(this.pose().rotation, direction);
  }

  ticksIn(seconds: number): number {
    return Math.round(seconds * this.setting.rate);
  }

  step(): WorldEvent[] {
    const events = this.world.step();
    for (const event of events) this.events.push(event);
    return events;
  }

  /** Steps for `seconds`, or until `afterEach` returns true. */
  run(seconds: number, afterEach?: (time: number, events: WorldEvent[]) => unknown): void {
    for (let done = 1; done <= this.ticksIn(seconds); done++) {
      const events = this.step();
      if (afterEach?.(done * this.tick, events) === true) return;
    }
  }

  /** The same, and keeps the character's path. */
  follow(character: Character, seconds: number, afterEach?: (sample: Sample) => unknown): Sample[] {
    const path: Sample[] = [];
    let last = this.placeOf(character);
    this.run(seconds, (time) => {
      const position = this.placeOf(character);
      const velocity = scale(subtract(position, last), this.setting.rate);
      const sample = { time, position, velocity, isGrounded: character.is_grounded() };
      path.push(sample);
      last = position;
      return afterEach?.(sample);
    });
    return path;
  }

  count(...types: WorldEvent['type'][]): number {
    return this.events.filter((event) => types.includes(event.type)).length;
  }
}

/** The height of a default capsule's soles. */
export const solesOf = ({ position }: Sample): number => position[2] - STANDING;
export const lastOf = (path: Sample[]): Sample => path[path.length - 1];
