import { type Body, type Character, create_world, type World, type WorldEvent, type WorldOptions } from 'surefoot';
import { judgeTick } from './checker.js';
import { Ledger } from './ledger.js';
import { findStuck } from './progress.js';
import { Shadow } from './shadow.js';
import { gapBetween, nearestGap, type View, type Violation } from './view.js';
import { remembered, Witness } from './witness.js';

interface SceneOptions extends WorldOptions {
  /** Whether a violation throws from `step`, or is only added to `violations`. Default `'throw'`. */
  onViolation?: 'throw' | 'collect';
  /** Whether every tick is also played from a snapshot in a second world, which must agree. Default true. */
  isRewound?: boolean;
}

/**
 * A world whose every step is judged by the checker. Add objects, and change their shapes and what
 * they meet, through the scene; do anything else, teleports and removals included, on the handles or on `world`.
 */
export class Scene extends Witness {
  readonly events: WorldEvent[] = [];
  readonly violations: (Violation & { tick: number })[] = [];
  /** The deepest overlap so far that no event announced, in metres. */
  worstDepth = 0;
  private readonly ledger = new Ledger();

  constructor(
    world: World,
    private readonly onViolation: 'throw' | 'collect',
    private readonly shadow?: Shadow,
  ) {
    super(world, (shape) => shadow?.learn(shape));
  }

  /** Steps under the checker and returns the events. `afterEach` gets the steps done in this call, from 1. */
  step(count = 1, afterEach?: (done: number, events: WorldEvent[]) => void): WorldEvent[] {
    const firstEvent = this.events.length;
    for (let done = 1; done <= count; done++) {
      // Looking again just before the step keeps a teleport from counting as movement.
      const before = this.view();
      const events = this.shadow?.step(this.world) ?? this.world.step();
      this.events.push(...events);
      this.judge(before, events);
      afterEach?.(done, events);
    }
    return this.events.slice(firstEvent);
  }

  eventsOf<Type extends WorldEvent['type']>(type: Type): Extract<WorldEvent, { type: Type }>[] {
    return this.events.filter((event): event is Extract<WorldEvent, { type: Type }> => event.type === type);
  }

  ticksOf(type: WorldEvent['type']): number[] {
    return this.events.filter((event) => event.type === type).map((event) => event.tick);
  }

  /** Metres from the capsule to the body, or to the nearest one; negative for an overlap. */
  gap(character: Character, body?: Body): number {
    const [capsule, view] = [this.viewCharacter(character), this.view()];
    return body ? gapBetween(capsule, remembered(view.bodies, body.id)) : nearestGap(capsule, view);
  }

  /** The ids of characters that cannot walk away. The world is left as it was. */
  findStuck(): number[] {
    return findStuck(this.world);
  }

  private judge(before: View, events: readonly WorldEvent[]): void {
    const after = this.view();
    const { violations, worstDepth } = judgeTick(before, after, events);
    this.worstDepth = Math.max(this.worstDepth, worstDepth);
    for (const violation of [...violations, ...this.ledger.judge(before, after, events)]) {
      this.violations.push({ tick: this.world.tick, ...violation });
      if (this.onViolation === 'collect') continue;
      const [from, to] = [before, after].map((view) => view.characters.get(violation.character)?.axis[0].join(', '));
      throw new Error(
        `Tick ${this.world.tick}: ${JSON.stringify(violation)}; the lower cap went from ${from} to ${to}.`,
      );
    }
  }
}

export async function createScene(given: SceneOptions = {}): Promise<Scene> {
  const { onViolation = 'throw', isRewound = true, ...options } = given;
  const shadow = isRewound ? new Shadow(await create_world(options)) : undefined;
  return new Scene(await create_world(options), onViolation, shadow);
}
