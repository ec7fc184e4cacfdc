import type {
  Body,
  BodyOptions,
  BodySettings,
  Character,
  CharacterOptions,
  CharacterSettings,
  Shape,
  World,
} from 'surefoot';
import { isSamePose } from './poses.js';
import { CROUCH_HALF_HEIGHT, HALF_HEIGHT, poseOf, positionOf, RADIUS, WARNING_TICKS } from './readings.js';
import { Solid } from './solid.js';
import { addScaled, toVec, type Vec } from './vectors.js';
import type { BodyView, CharacterView, Seat, View } from './view.js';

const EVERY_LAYER = 2 ** 32 - 1;

/** As `configure` does: a setting left undefined stays. */
function updated<Settings extends object>(old: Settings, given: Settings): Settings {
  return { ...old, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

export function remembered<Value>(values: Map<number, Value>, id: number): Value {
  const value = values.get(id);
  if (!value) throw new Error(`Object ${id} was not added through the scene, so its shape is unknown.`);
  return value;
}

/** Remembers the shapes and settings that a world is given, which no getter tells, and so can take views of it. */
export class Witness {
  readonly bodySettings = new Map<number, BodySettings>();
  readonly characterSettings = new Map<number, CharacterSettings>();
  private readonly solids = new Map<number, Solid>();
  private readonly places = new Map<number, Pick<Seat, 'body' | 'position'>>();
  private readonly lastSeen = new Map<number, BodyView>();

  constructor(
    readonly world: World,
    private readonly onShape?: (shape: Shape) => void,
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

  attach(character: Character, body: Body, position: Vec): void {
    character.attach(body, position);
    this.places.set(character.id, { body: body.id, position });
  }

  /** The highest ancestor that a body is fixed to. */
  private rootOf(body: Body): Body {
    const parent = body.get_parent();
    const isFixed = (remembered(this.bodySettings, body.id).motion?.type ?? 'static') === 'static';
    return parent && isFixed ? this.rootOf(parent) : body;
  }

  private seatOf(character: Character): Seat {
    const place = remembered(this.places, character.id);
    const roots = new Set<number>();
    for (let link = this.world.get_body(place.body); link; link = link.get_parent()) roots.add(this.rootOf(link).id);
    const vehicle = this.world.get_bodies().filter((body) => roots.has(this.rootOf(body).id));
    const isReported = [this.world.get_body(place.body), character.get_reference_frame()].some(
      (body) => body && this.mayBeReported(body),
    );
    return { ...place, isReported, vehicle: new Set(vehicle.map((body) => body.id)) };
  }

  private rememberBody({ id }: Body, settings: BodySettings): void {
    this.lastSeen.clear();
    this.bodySettings.set(id, updated(remembered(this.bodySettings, id), settings));
    if (!settings.shape) return;
    this.solids.set(id, new Solid(settings.shape, this.world.up));
    this.onShape?.(settings.shape);
  }

  protected viewCharacter(character: Character): CharacterView {
    const {
      radius = RADIUS,
      half_height = HALF_HEIGHT,
      crouch_half_height = CROUCH_HALF_HEIGHT,
      collide_with_characters = true,
      layers = 1,
      mask = EVERY_LAYER,
    } = remembered(this.characterSettings, character.id);
    const halfHeight = character.is_crouching() ? Math.min(crouch_half_height, half_height) : half_height;
    const bearer = character.get_ground_character()?.id;
    const [centre, up] = [positionOf(character), toVec(character.get_up())];
    const mode = character.get_mode();
    return {
      mode: mode === 'walk' ? undefined : mode,
      seat: mode === 'attached' ? this.seatOf(character) : undefined,
      axis: [addScaled(centre, up, -halfHeight), addScaled(centre, up, halfHeight)],
      radius,
      // No body has id 0, so standing on nothing counts as a hover.
      ground: character.is_grounded() && bearer === undefined ? (character.get_ground_body()?.id ?? 0) : undefined,
      bearer,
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

  /** A body that has not changed keeps its view, which tells the checker so at no cost. */
  private viewBody(body: Body): BodyView {
    const pose = poseOf(body);
    const { trigger, water, one_way, layers = 1, crush } = remembered(this.bodySettings, body.id);
    const kind = trigger || water ? 'trigger' : one_way ? 'one_way' : this.mayBeReported(body) ? 'report' : 'solid';
    const last = this.lastSeen.get(body.id);
    if (last?.kind === kind && isSamePose(last.pose, pose)) return last;
    const solid = remembered(this.solids, body.id);
    const view: BodyView = {
      solid,
      pose,
      kind,
      isSilent: Boolean(water) && !trigger,
      layers,
      warningTicks: crush?.warning_ticks ?? WARNING_TICKS,
      bounds: undefined,
    };
    this.lastSeen.set(body.id, view);
    return view;
  }

  view(): View {
    const view: View = { bodies: new Map(), characters: new Map() };
    for (const body of this.world.get_bodies()) view.bodies.set(body.id, this.viewBody(body));
    for (const character of this.world.get_characters()) {
      view.characters.set(character.id, this.viewCharacter(character));
    }
    return view;
  }
}
