import { atan2, type Character, cos, sin, type Vector, type World } from '../index.js';
import type { Attraction, Spot } from './attractions.js';
import { type Random, seededRandom } from './random.js';

const SEED = 0x5eed_f007;
/** Metres from the feet of a default character to its centre. */
const CENTER_HEIGHT = 1.2;
/** Four decisions a second, about as often as a player changes keys. */
const DECISION_TICKS = 15;
/** Metres: as far as a rider walks between two decisions, so it cannot step over its goal. */
const ARRIVAL_DISTANCE = 1;
/** For each decision: a jump every four seconds. */
const JUMP_CHANCE = 1 / 16;

interface Rider {
  readonly character: Character;
  readonly attraction: Attraction;
  goal: Spot;
  giveUpTick: number;
}

/** Where a rider is, in the space of its goals and its input. */
export function placeOf({ character, attraction: { frame } }: Rider): Vector {
  const position = character.get_position();
  if (!frame) return position;
  const origin = frame.get_position();
  const [x, y, z] = [position.x - origin.x, position.y - origin.y, position.z - origin.z];
  // Rotates by the conjugate of the frame's quaternion.
  const turn = frame.get_rotation();
  const scale = 2 * turn.w * turn.w - 1;
  const along = 2 * (turn.x * x + turn.y * y + turn.z * z);
  return {
    x: scale * x + along * turn.x - 2 * turn.w * (turn.y * z - turn.z * y),
    y: scale * y + along * turn.y - 2 * turn.w * (turn.z * x - turn.x * z),
    z: scale * z + along * turn.z - 2 * turn.w * (turn.x * y - turn.y * x),
  };
}

/** The demo's riders. Each walks from goal to goal within its attraction, and jumps now and then. */
export class Crowd {
  readonly riders: Rider[] = [];
  private readonly random: Random = seededRandom(SEED);

  constructor(world: World, attractions: readonly Attraction[]) {
    for (const attraction of attractions) {
      for (let count = 0; count < attraction.riderCount; count++) {
        const { x, y, z } = attraction.pickStart(this.random);
        const character = world.add_character({ position: [x, y, z + CENTER_HEIGHT], collide_with_characters: false });
        if (attraction.frame) character.set_reference_frame(attraction.frame, true);
        this.riders.push({ character, attraction, goal: { x, y }, giveUpTick: 0 });
      }
    }
  }

  /** Gives input to the riders whose turn it is. The others keep theirs. */
  steer(tick: number): void {
    for (let index = tick % DECISION_TICKS; index < this.riders.length; index += DECISION_TICKS) {
      this.decide(this.riders[index], tick);
    }
  }

  private decide(rider: Rider, tick: number): void {
    const { character, attraction } = rider;
    const { x, y } = placeOf(rider);
    const arrived = Math.max(Math.abs(rider.goal.x - x), Math.abs(rider.goal.y - y)) < ARRIVAL_DISTANCE;
    if (arrived || tick >= rider.giveUpTick) {
      rider.goal = attraction.pickGoal(this.random);
      rider.giveUpTick = tick + attraction.patienceTicks;
    }
    const heading = atan2(rider.goal.y - y, rider.goal.x - x);
    character.set_move(cos(heading), sin(heading));
    if (this.random() < JUMP_CHANCE) character.jump();
  }
}
