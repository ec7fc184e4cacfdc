import { SurefootError } from '../../error.js';
import {
  DEFAULT_CRUSH_TICKS,
  DEFAULT_DAMAGE,
  DEFAULT_WATER_DRAG,
  DEFAULT_WEDGE_ANGLE,
  LiftExit,
  LiftRiders,
  LiftStart,
  MAX_COUNTDOWN,
  MAX_FRICTION,
  MAX_HEALTH,
  MAX_SLOPE,
  MAX_TRACTION,
  MAX_WARNING_TICKS,
  MAX_WATER_DRAG,
  METRE,
  ONE,
  PoliciesLayout as Policies,
  Response,
  UNLIMITED,
  UpField,
} from '../../generated/layout.js';
import type { CrushResponse, Lift } from '../../types.js';
import { toRadians } from '../fixed.js';
import type { FixedWriter } from '../writer.js';
import { checkLinear } from './motion.js';
import { checkChoice, checkOptions, type Options, orDefault } from './options.js';
import { checkAngle, checkLayers, toRate, wordsBetween } from './settings.js';
import { checkBoolean, checkInteger, checkNumber, wrongType } from './values.js';
import { SPEED_LIMIT } from './vectors.js';

// Writes a body's options into a command's `Policies`. The core fills in those left out, and refuses what conflicts.

interface Place {
  writer: FixedWriter;
  /** Where the `Policies` start. */
  policies: number;
  isYUp: boolean;
}

function toCarry(value: unknown): number {
  if (typeof value === 'number') return checkNumber(value, 'carry', 0, 1) * ONE;
  if (typeof value !== 'string') throw wrongType('carry', "'stick' or a number", value);
  return checkChoice(value, 'carry', { stick: ONE });
}

type Choices<Name extends string | undefined> = Readonly<Record<NonNullable<Name>, number>>;

export const UP_FIELDS: Choices<'radial' | 'axial'> = { radial: UpField.Radial, axial: UpField.Axial };
export const LIFT_STARTS: Choices<Lift['start']> = { on_board: LiftStart.OnBoard, manual: LiftStart.Manual };
export const LIFT_RIDERS: Choices<Lift['riders']> = {
  free: LiftRiders.Free,
  contained: LiftRiders.Contained,
  locked: LiftRiders.Locked,
};

function toUpField(value: unknown): number {
  return value === null ? UpField.None : checkChoice(value, 'up_field', UP_FIELDS);
}

export const RESPONSES: Choices<CrushResponse> = {
  stop: Response.Stop,
  yield: Response.Yield,
  damage: Response.Damage,
  kill: Response.Kill,
  report: Response.Report,
};

function writeCrush(value: unknown, { writer, policies }: Place): void {
  const crush = checkOptions(value, 'crush', [
    'response',
    'warning_ticks',
    'yield_ticks',
    'damage',
    'interval_ticks',
    'wedge_angle',
  ]);
  const ticks = (key: string, low: number, high: number): number =>
    checkInteger(orDefault(crush[key], DEFAULT_CRUSH_TICKS), `crush.${key}`, low, high);
  const damage = checkNumber(orDefault(crush.damage, DEFAULT_DAMAGE / METRE), 'crush.damage', 0, MAX_HEALTH / METRE);
  writer.setWord(
    policies + Policies.response,
    checkChoice(orDefault(crush.response, 'stop'), 'crush.response', RESPONSES),
  );
  writer.setWord(policies + Policies.warningTicks, ticks('warning_ticks', 0, MAX_WARNING_TICKS));
  writer.setWord(policies + Policies.yieldTicks, ticks('yield_ticks', 0, MAX_COUNTDOWN));
  writer.setWord(policies + Policies.intervalTicks, ticks('interval_ticks', 1, MAX_COUNTDOWN));
  writer.setLong(policies + Policies.damage, damage * METRE);
  const wedgeAngle = orDefault(crush.wedge_angle, toRadians(DEFAULT_WEDGE_ANGLE));
  writer.setLong(policies + Policies.wedgeAngle, checkAngle(wedgeAngle, 'crush.wedge_angle', toRadians(MAX_SLOPE)));
  // The option is replaced whole, so this would turn a trap into one that only stops.
  if (crush.response === undefined && Object.values(crush).some((given) => given !== undefined))
    throw new SurefootError('invalid_value', 'crush.response must be given with the other settings of crush.');
}

function writeExit(value: unknown, { writer, policies, isYUp }: Place): void {
  if (typeof value === 'string') {
    const exit = checkChoice<number>(value, 'lift.exit', { stay: LiftExit.Stay, inherit: LiftExit.Inherit });
    writer.setLong(policies + Policies.liftExit, exit);
    return;
  }
  if (typeof value !== 'object' || value === null)
    throw wrongType('lift.exit', "'stay', 'inherit' or { launch }", value);
  const { launch } = checkOptions(value, 'lift.exit', ['launch'], ['launch']);
  writer.setLong(policies + Policies.liftExit, LiftExit.Launch);
  writer.setVector(policies + Policies.launchX, checkLinear(launch, 'lift.exit.launch', isYUp), METRE);
}

function writeLift(value: unknown, place: Place): void {
  if (value === null) return;
  const { writer, policies } = place;
  const lift = checkOptions(value, 'lift', ['start', 'riders', 'exit']);
  writer.setWord(
    policies + Policies.liftStart,
    checkChoice<number>(orDefault(lift.start, 'on_board'), 'lift.start', LIFT_STARTS),
  );
  writer.setWord(
    policies + Policies.liftRiders,
    checkChoice<number>(orDefault(lift.riders, 'free'), 'lift.riders', LIFT_RIDERS),
  );
  writeExit(orDefault(lift.exit, 'stay'), place);
}

function writeBelt(value: unknown, { writer, policies, isYUp }: Place): void {
  writer.setVector(policies + Policies.beltX, checkLinear(value, 'surface_velocity', isYUp), METRE);
}

function checkShareOr(value: unknown, name: string, form: string): void {
  if (typeof value !== 'number' && (typeof value !== 'object' || value === null))
    throw wrongType(name, `a share from 0 to 1, or ${form}`, value);
}

const toSpeed = (value: unknown, name: string): number => checkNumber(value, name, 0, SPEED_LIMIT, 'm/s') * METRE;

function writeKnock(value: unknown, { writer, policies }: Place): void {
  checkShareOr(value, 'knock', '{ share, upward }');
  const isShare = typeof value === 'number';
  const { share = 1, upward = 0 } = isShare ? { share: value } : checkOptions(value, 'knock', ['share', 'upward']);
  writer.setLong(policies + Policies.knockShare, checkNumber(share, isShare ? 'knock' : 'knock.share', 0, 1) * ONE);
  writer.setLong(policies + Policies.knockUpward, toSpeed(upward, 'knock.upward'));
}

function writeBounce(value: unknown, { writer, policies }: Place): void {
  checkShareOr(value, 'bounce', '{ speed }');
  if (typeof value === 'number') {
    writer.setLong(policies + Policies.bounceShare, checkNumber(value, 'bounce', 0, 1) * ONE);
    return;
  }
  const { speed } = checkOptions(value, 'bounce', ['speed'], ['speed']);
  writer.setLong(policies + Policies.bounceSpeed, toSpeed(speed, 'bounce.speed'));
}

function writeWater(value: unknown, { writer, policies, isYUp }: Place): void {
  if (value === null) return;
  if (typeof value !== 'object') throw wrongType('water', 'an object, such as {}, or null', value);
  const water = checkOptions(value, 'water', ['drag', 'flow']);
  const drag = checkNumber(orDefault(water.drag, DEFAULT_WATER_DRAG / METRE), 'water.drag', 0, MAX_WATER_DRAG / METRE);
  writer.setLong(policies + Policies.isWater, 1);
  writer.setLong(policies + Policies.waterDrag, drag * METRE);
  if (water.flow !== undefined)
    writer.setVector(policies + Policies.flowX, checkLinear(water.flow, 'water.flow', isYUp), METRE);
}

/** Where an option's words start and end, and how they are written. */
type Policy = [start: number, end: number, write: (value: unknown, place: Place, name: string) => void];

function word(offset: number, convert: (value: unknown, name: string) => number): Policy {
  return [
    offset,
    offset + 8,
    (value, { writer, policies }, name) => writer.setLong(policies + offset, convert(value, name)),
  ];
}

const toFlag = (value: unknown, name: string): number => Number(checkBoolean(value, name));

const POLICIES: Readonly<Record<string, Policy>> = {
  parent: word(Policies.parentId, Number),
  layers: word(Policies.layers, checkLayers),
  trigger: word(Policies.isTrigger, toFlag),
  one_way: word(Policies.isOneWay, toFlag),
  up_field: word(Policies.upField, toUpField),
  climbable: word(Policies.isClimbable, toFlag),
  water: [Policies.isWater, Policies.flowZ + 8, writeWater],
  carry: word(Policies.carry, toCarry),
  detach_acceleration: word(Policies.detachAcceleration, toRate),
  knock: [Policies.knockShare, Policies.bounceShare, writeKnock],
  bounce: [Policies.bounceShare, Policies.traction, writeBounce],
  traction: word(Policies.traction, (value, name) => checkNumber(value, name, 0, MAX_TRACTION / ONE) * ONE),
  friction: word(Policies.friction, (value, name) => checkNumber(value, name, 0, MAX_FRICTION / ONE) * ONE),
  restitution: word(Policies.restitution, (value, name) => checkNumber(value, name, 0, 1) * ONE),
  hit_speed: word(Policies.hitSpeed, (value, name) => (value === Infinity ? UNLIMITED : toSpeed(value, name))),
  surface_velocity: [Policies.beltX, Policies.response, writeBelt],
  crush: [Policies.response, Policies.liftStart, writeCrush],
  lift: [Policies.liftStart, Policies.BYTES, writeLift],
};

export const POLICY_NAMES: readonly string[] = Object.keys(POLICIES);

/** Returns the bits of the words given. `parent` must be an id by now, or zero for none. */
export function writePolicies(options: Options, place: Place): bigint {
  let given = 0n;
  for (const [name, [start, end, write]] of Object.entries(POLICIES)) {
    if (options[name] === undefined) continue;
    write(options[name], place, name);
    given |= wordsBetween(start, end);
  }
  return given;
}
