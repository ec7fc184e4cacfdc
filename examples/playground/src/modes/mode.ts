import type { Character, World, WorldEvent } from 'surefoot';
import type { PoseSource } from 'surefoot/three';
import type { Intent } from '../steer.js';

/** One world, as one pane shows it. */
export interface Seat {
  readonly world: World;
  /** In a match, it says where to draw, and hides the corrections. */
  readonly client?: PoseSource;
  /** Whom the camera follows. */
  readonly character: Character | undefined;
  /** Of the last `advance`. */
  alpha: number;
  events: readonly WorldEvent[];
  /** More rows for the readout. */
  facts?: () => Record<string, string>;
  /** What is holding the game up, if anything is. */
  trouble?: () => string | undefined;
  nameOf?: (body: number) => string | undefined;
}

/** What the page is doing: playing alone, showing a replay, or playing over a network. */
export interface Mode {
  readonly kind: 'course' | 'level' | 'replay' | 'split' | 'online';
  /** The player's is the first. */
  readonly seats: readonly Seat[];
  /** Of a level: what its file has that was passed over. */
  readonly notes?: readonly string[];
  /** `readIntent` is for one tick. */
  advance(seconds: number, readIntent: () => Intent): void;
  /** 0 is the start; only the course has others. */
  goTo?(station: number): void;
  /** Of a replay: pauses or plays it, and moves it by some ticks. */
  readonly transport?: { toggle(): void; nudge(ticks: number): void };
  /** The panel has changed the policies. */
  configure?(): void;
  close(): void;
}
