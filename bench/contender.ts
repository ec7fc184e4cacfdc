import type { Scene, Triple } from './scene.js';
import type { Frame } from './tape.js';

/**
 * One world of one controller. All follow the same rule: a grounded character moves at the ground's
 * velocity plus its input, and one in the air can neither steer nor jump.
 */
export interface Simulation {
  /** A whole tick: moves the decks, hands over the inputs and moves the characters. Only this is timed. */
  step(frame: Frame): void;
  /** The centre of the capsule. */
  positionOf(walker: number): Triple;
  isGrounded(walker: number): boolean;
  dispose(): void;
}

/** A controller in one set-up. */
export interface Contender {
  name: string;
  /** How it differs from the library's defaults, for the table. */
  setup: string;
  build(scene: Scene): Promise<Simulation>;
}
