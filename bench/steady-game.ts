import {
  type Body,
  type Character,
  create_world,
  type RenderPose,
  type Rotation,
  type Vector,
  type World,
} from 'surefoot';
import { allocatedBytes } from './memory.js';
import type { Triple } from './scene.js';
import { CENTER_HEIGHT, JUMP_PERIOD_TICKS } from './scenes.js';

export const DECKS: number = 10;
export const RIDERS: number = 100;
/** Metres. */
const DECK_SPACING = 30;
const DECK_HALF_EXTENTS: Triple = [8, 8, 0.25];
/** Radians a tick. Decks sway and riders circle, so that the game can go on for ever. */
const SWAY_RATE = 0.01;
const TURN_RATE = 0.07;
/** Whole rounds of jumps, and enough ticks for the cost of reading the heap to be under a byte in each. */
const WINDOW_TICKS = 5 * JUMP_PERIOD_TICKS;
/** Code boxes its numbers until it is optimised, on another thread and so at no fixed time. The best window counts. */
const WINDOWS = 10;

/** What a game does on each tick besides `step`. */
export type Chore = 'moveDecks' | 'steer' | 'jump' | 'readCharacters' | 'readBodies';

/** Averages for one tick. */
export interface Garbage {
  bytes: number;
  events: number;
}

/** Riders on driven decks, and a game loop that allocates nothing itself. */
export class SteadyGame {
  private readonly world: World;
  private readonly decks: Body[];
  private readonly riders: Character[];
  private readonly position: Vector = { x: 0, y: 0, z: 0 };
  private readonly rotation: Rotation = { x: 0, y: 0, z: 0, w: 1 };
  private readonly pose: RenderPose = { position: this.position, rotation: this.rotation };
  private tick = 0;

  private constructor(world: World) {
    this.world = world;
    this.decks = Array.from({ length: DECKS }, (_, index) =>
      world.add_body({
        shape: { type: 'box', half_extents: DECK_HALF_EXTENTS },
        position: [index * DECK_SPACING, 0, -DECK_HALF_EXTENTS[2]],
        motion: { type: 'driven' },
      }),
    );
    this.riders = Array.from({ length: RIDERS }, (_, index) =>
      world.add_character({
        position: [(index % DECKS) * DECK_SPACING, 0, CENTER_HEIGHT],
        collide_with_characters: false,
      }),
    );
  }

  static async create(): Promise<SteadyGame> {
    return new SteadyGame(await create_world());
  }

  /** The JavaScript heap that is allocated when each tick has these calls and then a step. */
  measure(chores: readonly (() => void)[]): Garbage {
    let least: Garbage = { bytes: Infinity, events: 0 };
    for (let window = 0; window < WINDOWS; window++) {
      let events = 0;
      const bytes = allocatedBytes(() => {
        events = this.play(chores);
      });
      if (bytes / WINDOW_TICKS < least.bytes) least = { bytes: bytes / WINDOW_TICKS, events: events / WINDOW_TICKS };
    }
    if (this.riders.some((rider) => rider.get_position().z < 0)) throw new Error('A rider has fallen off its deck.');
    return least;
  }

  readonly moveDecks = (): void => {
    const { decks, position, rotation } = this;
    const sway = Math.sin(SWAY_RATE * this.tick);
    for (let index = 0; index < decks.length; index++) {
      position.x = index * DECK_SPACING + sway;
      position.y = sway;
      position.z = -DECK_HALF_EXTENTS[2];
      rotation.x = 0;
      rotation.y = 0;
      rotation.z = Math.sin(sway / 4);
      rotation.w = Math.cos(sway / 4);
      decks[index].move_to(position, rotation);
    }
  };

  readonly steer = (): void => {
    for (let index = 0; index < this.riders.length; index++) {
      const heading = index + TURN_RATE * this.tick;
      this.riders[index].set_move(Math.cos(heading), Math.sin(heading));
    }
  };

  readonly jump = (): void => {
    const due = this.tick % JUMP_PERIOD_TICKS;
    if (due < this.riders.length) this.riders[due].jump();
  };

  readonly readCharacters = (): void => {
    for (let index = 0; index < this.riders.length; index++) {
      const rider = this.riders[index];
      rider.get_position(this.position);
      rider.get_rotation(this.rotation);
      rider.get_velocity(this.position);
      rider.get_render_pose(0.5, this.pose);
      rider.is_grounded();
    }
  };

  readonly readBodies = (): void => {
    for (let index = 0; index < this.decks.length; index++) {
      const deck = this.decks[index];
      deck.get_position(this.position);
      deck.get_rotation(this.rotation);
      deck.get_render_pose(0.5, this.pose);
    }
  };

  /** Returns the number of events. */
  private play(chores: readonly (() => void)[]): number {
    let events = 0;
    for (let count = 0; count < WINDOW_TICKS; count++, this.tick++) {
      for (let index = 0; index < chores.length; index++) chores[index]();
      events += this.world.step().length;
    }
    return events;
  }
}
