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
import { judgeTick } from './checker.js';
import { Ledger } from './ledger.js';
import type { UpAxis } from './pieces.js';
import { findStuck } from './progress.js';
import { CROUCH_HALF_HEIGHT, HALF_HEIGHT, poseOf, positionOf, RADIUS, WARNING_TICKS } from './readings.js';
import { Shadow } from './shadow.js';
import { Solid } from './solid.js';
import { addScaled, toVec } from './vectors.js';
import { type BodyView, type CharacterView, gapBetween, nearestGap, type View, type Violation } from './view.js';

export interface SceneOptions extends WorldOptions {
  /** Whether a violation throws from `step`, or is only added to `violations`. Default `'throw'`. */
  onViolation?: 'throw' | 'collect';
  /** Whether every tick is also played from a snapshot in a second world, which must agree. Default true. */
  isRewound?: boolean;
}

const EVERY_LAYER = 2 ** 32 - 1;

/** As `configure` does: a setting left undefined stays. */
function updated<Settings extends object>(old: Settings, given: Settings): Settings {
  return { ...old, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

function remembered<Value>(values: Map<number, Value>, id: number): Value {
  const value = values.get(id);
  if (!value) throw new Error(`Object ${id} was not added through the scene, so its shape is unknown.`);
  return value;
}

/**
 * A world whose every step is judged by the checker. Add objects, and change their shapes and what
 * they meet, through the scene; do anything else, teleports and removals included, on the handles or on `world`.
 */
export class Scene {
  readonly events: WorldEvent[] = [];
  readonly violations: (Violation & { tick: number })[] = [];
  /** The deepest overlap so far that no event announced, in metres. */
  worstDepth = 0;
  private readonly solids = new Map<number, Solid>();
  private readonly bodySettings = new Map<number, BodySettings>();
  private readonly characterSettings = new Map<number, CharacterSettings>();
  private readonly ledger = new Ledger();

  constructor(
    readonly world: World,
    private readonly up: UpAxis,
    private readonly onViolation: 'throw' | 'collect',
    private readonly shadow?: Shadow,
  ) {}

  add_body(options: BodyOptions): Body {
    const body = this.world.add_body(options);
    this.bodySettings.set(body.id, {});
    this.rememberBody(body, options);
    return body;
  }

  add_character(options: CharacterOptions = {}): Character {
    const character = this.world.add_character(options);
    this.characterSettings.set(character.id, options);
    return character;
  }

  configureBody(body: Body, settings: BodySettings): void {
    body.configure(settings);
    this.rememberBody(body, settings);
  }

  configureCharacter(character: Character, settings: CharacterSettings): void {
    character.configure(settings);
    this.characterSettings.set(character.id, updated(remembered(this.characterSettings, character.id), settings));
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

  private rememberBody({ id }: Body, settings: BodySettings): void {
    this.bodySettings.set(id, updated(remembered(this.bodySettings, id), settings));
    if (!settings.shape) return;
    this.solids.set(id, new Solid(settings.shape, this.up));
    this.shadow?.learn(settings.shape);
  }

  private viewCharacter(character: Character): CharacterView {
    const {
      radius = RADIUS,
      half_height = HALF_HEIGHT,
      crouch_half_height = CROUCH_HALF_HEIGHT,
      collide_with_characters = true,
      layers = 1,
      mask = EVERY_LAYER,
    } = remembered(this.characterSettings, character.id);
    const halfHeight = character.is_crouching() ? Math.min(crouch_half_height, half_height) : half_height;
    const [centre, up] = [positionOf(character), toVec(character.get_up())];
    return {
      axis: [addScaled(centre, up, -halfHeight), addScaled(centre, up, halfHeight)],
      radius,
      // No body has id 0, so standing on nothing counts as a hover.
      ground: character.is_grounded() ? (character.get_ground_body()?.id ?? 0) : undefined,
      isAlive: character.is_alive(),
      health: character.get_health(),
      blocksOthers: collide_with_characters,
      layers,
      mask,
    };
  }

  private mayBeReported(body: Body | undefined): boolean {
    if (!body) return false;
    return remembered(this.bodySettings, body.id).crush?.response === 'report' || this.mayBeReported(body.get_parent());
  }

  private viewBody(body: Body): BodyView {
    const { trigger, one_way, layers = 1, crush } = remembered(this.bodySettings, body.id);
    return {
      solid: remembered(this.solids, body.id),
      pose: poseOf(body),
      kind: trigger ? 'trigger' : one_way ? 'one_way' : this.mayBeReported(body) ? 'report' : 'solid',
      layers,
      warningTicks: crush?.warning_ticks ?? WARNING_TICKS,
    };
  }

  private view(): View {
    const view: View = { bodies: new Map(), characters: new Map() };
    for (const body of this.world.get_bodies()) view.bodies.set(body.id, this.viewBody(body));
    for (const character of this.world.get_characters()) {
      view.characters.set(character.id, this.viewCharacter(character));
    }
    return view;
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
  return new Scene(await create_world(options), options.up ?? 'z', onViolation, shadow);
}
