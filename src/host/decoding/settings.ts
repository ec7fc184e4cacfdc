import {
  BODY_POLICIES,
  BodyLayout,
  CHARACTER_RARE,
  CharacterSettingsLayout,
  GeometryLayout,
  LiftExit,
  LiftStart,
  ONE,
  PoliciesLayout as Policies,
  RareSettingsLayout,
  UpField,
} from '../../generated/layout.js';
import type { AllBodySettings, CharacterSettings, Lift } from '../../types.js';
import { CHARACTER_OPTIONS, type CharacterOption, CONSTANTS } from '../character-table.js';
import { lockAxes } from '../encoding/character-options.js';
import { LIFT_RIDERS, LIFT_STARTS, RESPONSES, UP_FIELDS } from '../encoding/policies.js';
import type { Link } from '../link.js';
import { readMotion } from './motion.js';
import { readShape } from './shape.js';
import { RecordReader } from './values.js';

// What `configure` would take to leave an object as it is. A `record` is its address, with every command applied.

const OFFSETS: Readonly<Record<string, number>> = CharacterSettingsLayout;
const RARE_OFFSETS: Readonly<Record<string, number>> = RareSettingsLayout;

export function readerOf(link: Link, record: number): RecordReader {
  return new RecordReader(link.words, record, link.isYUp);
}

function readOption(character: RecordReader, option: CharacterOption, isYUp: boolean): unknown {
  const offset = option.isRare ? CHARACTER_RARE + RARE_OFFSETS[option.field] : OFFSETS[option.field];
  switch (option.type) {
    case 'number':
      return character.length(offset, option.scale ? CONSTANTS[option.scale] : 1);
    case 'count':
    case 'bits':
      return character.long(offset);
    case 'flag':
      return character.flag(offset);
    case 'axis':
      return character.flag(offset) ? character.choice(offset, lockAxes(isYUp)) : null;
    case 'angle':
      return character.angle(offset);
    default:
      return option.type satisfies never;
  }
}

export function characterSettingsOf(link: Link, record: number): Required<CharacterSettings> {
  const character = readerOf(link, record);
  const entries = Object.entries(CHARACTER_OPTIONS).map(([name, option]) => [
    name,
    readOption(character, option, link.isYUp),
  ]);
  return Object.fromEntries(entries);
}

function readLift(policies: RecordReader): Required<Lift> | null {
  if (policies.word(Policies.liftStart) === LiftStart.None) return null;
  const exit = policies.word(Policies.liftExit);
  const plainExit = exit === LiftExit.Stay ? 'stay' : 'inherit';
  return {
    start: policies.choice(Policies.liftStart, LIFT_STARTS),
    riders: policies.choice(Policies.liftRiders, LIFT_RIDERS),
    exit: exit === LiftExit.Launch ? { launch: policies.vector(Policies.launchX) } : plainExit,
  };
}

export function bodySettingsOf(link: Link, record: number): AllBodySettings {
  const body = readerOf(link, record);
  const policies = body.inner(BODY_POLICIES);
  const hasGeometry = body.flag(BodyLayout.geometry);
  return {
    shape: readShape(
      hasGeometry ? body.follow(BodyLayout.geometry).inner(GeometryLayout.BYTES) : body.inner(BodyLayout.shapeKind),
    ),
    center_of_mass: body.vector(BodyLayout.centerOfMassX),
    motion: readMotion(body, link.tickRate),
    parent: policies.word(Policies.parentId) || null,
    carry: policies.long(Policies.carry) === ONE ? 'stick' : policies.share(Policies.carry),
    transfer: {
      horizontal: body.share(BodyLayout.transferHorizontal),
      upward: body.share(BodyLayout.transferUpward),
      downward: body.share(BodyLayout.transferDownward),
      max_speed: body.length(BodyLayout.transferMaxSpeed),
    },
    detach_acceleration: policies.length(Policies.detachAcceleration),
    lift: readLift(policies),
    crush: {
      response: policies.choice(Policies.response, RESPONSES),
      warning_ticks: policies.word(Policies.warningTicks),
      yield_ticks: policies.word(Policies.yieldTicks),
      damage: policies.length(Policies.damage),
      interval_ticks: policies.word(Policies.intervalTicks),
      wedge_angle: policies.angle(Policies.wedgeAngle),
    },
    surface_velocity: policies.vector(Policies.beltX),
    knock: { share: policies.share(Policies.knockShare), upward: policies.length(Policies.knockUpward) },
    bounce: policies.long(Policies.bounceSpeed)
      ? { speed: policies.length(Policies.bounceSpeed) }
      : policies.share(Policies.bounceShare),
    traction: policies.share(Policies.traction),
    friction: policies.share(Policies.friction),
    restitution: policies.share(Policies.restitution),
    hit_speed: policies.length(Policies.hitSpeed),
    one_way: policies.flag(Policies.isOneWay),
    trigger: policies.flag(Policies.isTrigger),
    water: policies.flag(Policies.isWater)
      ? { drag: policies.length(Policies.waterDrag), flow: policies.vector(Policies.flowX) }
      : null,
    climbable: policies.flag(Policies.isClimbable),
    up_field: policies.word(Policies.upField) === UpField.None ? null : policies.choice(Policies.upField, UP_FIELDS),
    layers: policies.word(Policies.layers),
  };
}
