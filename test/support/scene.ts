import {
  type Body,
  type BodyOptions,
  type BodySettings,
  type Character,
  type CharacterOptions,
  type CharacterSettings,
  create_world,
  type World,
  type WorldEvent,
  type WorldOptions,
} from 'surefoot';
import { type CharacterView, gapBetween, judgeTick, nearestGap, type View, type Violation } from './checker.js';
import type { UpAxis } from './pieces.js';
import { findStuck } from './progress.js';
import { HALF_HEIGHT, poseOf, positionOf, RADIUS } from './readings.js';
import { Solid } from './solid.js';
import { addScaled, toVec } from './vectors.js';

export interface SceneOptions extends WorldOptions {
  /** Whether a violation throws from `step`, or is only added to `violations`. Default `'throw'`. */
  onViolation?: 'throw' | 'collect';
}

interface CapsuleSize {
  radius: number;
  half_height: number;
}

function remembered<Value>(values: Map<number, Value>, id: number): Value {
  const value = values.get(id);
  if (!value) throw new Error(`Object ${id} was not added through the scene, so its shape is unknown.`);
  return value;
}

/**
 * A world whose every step is judged by the checker. Add objects and change their shapes through the
 * scene; do anything else, teleports and removals included, on the handles or on `world`.
 */
export class Scene {
  readonly events: WorldEvent[] = [];
  readonly violations: (Violation & { tick: number })[] = [];
  /** The deepest overlap so far that no event announced, in metres. */
  worstDepth = 0;
  private readonly solids = new Map<number, Solid>();
  private readonly sizes = new Map<number, CapsuleSize>();

  constructor(
    readonly world: World,
    private readonly up: UpAxis,
    private readonly onViolation: 'throw' | 'collect',
  ) {}

  add_body(options: BodyOptions): Body {
    const body = this.world.add_body(options);
    this.solids.set(body.id, new Solid(options.shape, this.up));
    return body;
  }

  add_character(options: CharacterOptions = {}): Character {
    const character = this.world.add_character(options);
    this.sizes.set(character.id, { radius: options.radius ?? RADIUS, half_height: options.half_height ?? HALF_HEIGHT });
    return character;
  }

  configureBody(body: Body, settings: BodySettings): void {
    body.configure(settings);
    if (settings.shape) this.solids.set(body.id, new Solid(settings.shape, this.up));
  }

  configureCharacter(character: Character, settings: CharacterSettings): void {
    character.configure(settings);
    const { radius, half_height } = remembered(this.sizes, character.id);
    this.sizes.set(character.id, {
      radius: settings.radius ?? radius,
      half_height: settings.half_height ?? half_height,
    });
  }

  /** Steps under the checker and returns the events. `afterEach` gets the steps done in this call, from 1. */
  step(count = 1, afterEach?: (done: number, events: WorldEvent[]) => void): WorldEvent[] {
    const firstEvent = this.events.length;
    for (let done = 1; done <= count; done++) {
      // Looking again just before the step keeps a teleport from counting as movement.
      const before = this.view();
      const events = this.world.step();
      this.events.push(...events);
      this.judge(before, events);
      afterEach?.(done, events);
    }
    return this.events.slice(firstEvent);
  }

  eventsOf<Type extends WorldEvent['type']>(type: Type): Extract<WorldEvent, { type: Type }>[] {
    return this.events.filter((event): event is Extract<WorldEvent, { type: Type }> => event.type === type);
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

  private viewCharacter(character: Character): CharacterView {
    const { radius, half_height } = remembered(this.sizes, character.id);
    const [centre, up] = [positionOf(character), toVec(character.get_up())];
    return {
      axis: [addScaled(centre, up, -half_height), addScaled(centre, up, half_height)],
      radius,
      is_grounded: character.is_grounded(),
    };
  }

  private view(): View {
    const view: View = { bodies: new Map(), characters: new Map() };
    for (const body of this.world.get_bodies()) {
      view.bodies.set(body.id, { solid: remembered(this.solids, body.id), pose: poseOf(body) });
    }
    for (const character of this.world.get_characters()) {
      view.characters.set(character.id, this.viewCharacter(character));
    }
    return view;
  }

  private judge(before: View, events: readonly WorldEvent[]): void {
    const after = this.view();
    const { violations, worstDepth } = judgeTick(before, after, events);
    this.worstDepth = Math.max(this.worstDepth, worstDepth);
    for (const violation of violations) {
      this.violations.push({ tick: this.world.tick, ...violation });
      if (this.onViolation === 'collect') continue;
      const [from, to] = [before, after].map((view) => view.characters.get(violation.character)?.axis[0].join(', '));
      throw new Error(
        `Tick ${this.world.tick}: ${JSON.stringify(violation)}; the lower cap went from ${from} to ${to}.`,
      );
    }
  }
}

export async function createScene({ onViolation = 'throw', ...options }: SceneOptions = {}): Promise<Scene> {
  return new Scene(await create_world(options), options.up ?? 'z', onViolation);
}
