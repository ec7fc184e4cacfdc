import { Accumulator } from '../api/advance.js';
import type { Advance } from '../api/loop-types.js';
import type { WorldEvent } from '../types.js';
import type { Bridge } from './bridge.js';
import type { Callbacks } from './callbacks.js';

/** Runs ticks. One in which a listener throws is finished first, and its events come with the next that are returned. */
export class Ticks {
  /** Gives the bridge, or throws if the connection has ended. */
  private readonly open: () => Bridge;
  private readonly callbacks: Callbacks;
  private readonly collisionSteps: number;
  private readonly accumulator: Accumulator;
  /** Ends the cover that lasts from one half of a tick to the other, over the game's own `Step`. */
  private uncover: (() => void) | undefined;
  private held: WorldEvent[] = [];

  constructor(open: () => Bridge, callbacks: Callbacks, collisionSteps: number) {
    this.open = open;
    this.callbacks = callbacks;
    this.collisionSteps = collisionSteps;
    this.accumulator = new Accumulator(open().link.tickRate);
  }

  update(): WorldEvent[] {
    return this.deliver(this.step());
  }

  advance(seconds: number, beforeTick: ((tick: number) => void) | undefined): Advance {
    const { world } = this.between('jolt_advance');
    const stepper = {
      step: () => this.step(),
      get tick() {
        return world.tick;
      },
    };
    const advance = this.accumulator.advance(stepper, seconds, beforeTick);
    return { ...advance, events: this.deliver(advance.events) };
  }

  /** A listener's error waits for `after`, since the game would not finish a tick whose first half threw. */
  before(): void {
    this.callbacks.shield(() => this.between('before_jolt_step').beforeStep());
    this.uncover = this.callbacks.cover();
  }

  after(): WorldEvent[] {
    this.dropCover();
    return this.deliver(this.callbacks.shield(() => this.open().afterStep()));
  }

  dropCover(): void {
    this.uncover?.();
    this.uncover = undefined;
  }

  private between(call: string): Bridge {
    const bridge = this.open();
    bridge.checkBetweenTicks(call);
    return bridge;
  }

  private step(): WorldEvent[] {
    const bridge = this.between('jolt_update');
    return this.callbacks.shield(() => {
      bridge.beforeStep();
      bridge.physics.runtime.Step(1 / bridge.link.tickRate, this.collisionSteps);
      return this.open().afterStep();
    });
  }

  private deliver(events: WorldEvent[]): WorldEvent[] {
    this.held = this.held.concat(events);
    this.callbacks.rethrow();
    return this.held.splice(0);
  }
}
