import type { Character } from '../api/character.js';
import { checkOptions, orDefault } from '../host/encoding/options.js';
import { checkBoolean, checkCallback, checkInteger, checkNumber, wrongType } from '../host/encoding/values.js';
import type { Jolt } from './module.js';
import type { JoltOptions, MirrorSettings } from './types.js';

const OPTION_NAMES: readonly (keyof JoltOptions)[] = [
  'filter',
  'settings',
  'collision_steps',
  'proxies',
  'proxy_layer',
  'proxy_id',
  'mass',
  'strength',
  'make_body',
];
const POLICY_NAMES: readonly (keyof MirrorSettings)[] = [
  'carry',
  'transfer',
  'detach_acceleration',
  'crush',
  'surface_velocity',
  'knock',
  'bounce',
  'traction',
  'one_way',
  'trigger',
  'water',
  'climbable',
  'up_field',
  'layers',
];
/** Each step takes room in Jolt's fixed pool of jobs. */
const MAX_COLLISION_STEPS = 64;
/** Kilograms or newtons. Far more would overflow Jolt's floats once squared. */
const MAX_LOAD = 1e9;
/** Jolt keeps the top bit of a body's id for itself. */
const MAX_JOLT_ID = 0x7fff_ffff;
/** One more is Jolt's invalid layer. */
const MAX_LAYER = 0xffff_fffe;

/** The options, with defaults filled in, and with the answers of their functions checked. */
export interface Setup {
  isMirrored(body: Jolt.Body): boolean;
  policiesOf(body: Jolt.Body): MirrorSettings;
  collisionSteps: number;
  hasProxies: boolean;
  proxyLayer: number | undefined;
  proxyIdOf: ((character: Character) => number) | undefined;
  massOf(character: Character): number;
  strengthOf(character: Character): number;
  makeBody: JoltOptions['make_body'];
}

type Check<Value> = (value: unknown, name: string) => Value;

function checkingResults<Value>(given: unknown, name: string, check: Check<Value>): (subject: unknown) => Value {
  if (typeof given !== 'function') throw wrongType(name, 'a function', given);
  const resultName = `The result of ${name}`;
  return (subject) => check(given(subject), resultName);
}

function checkValueOrFunction<Value>(given: unknown, name: string, check: Check<Value>): (subject: unknown) => Value {
  if (typeof given === 'function') return checkingResults(given, name, check);
  const value = check(given, name);
  return () => value;
}

function checkPolicies(value: unknown, name: string): MirrorSettings {
  const policies = Object.entries(checkOptions(orDefault(value, {}), name, POLICY_NAMES));
  return Object.fromEntries(policies.filter(([, policy]) => policy !== undefined));
}

const checkLoad =
  (unit: string): Check<number> =>
  (value, name) =>
    checkNumber(value, name, 0, MAX_LOAD, unit);

/** By default it is the character's own setting of that name. */
function checkOwnLoad(given: unknown, name: 'mass' | 'strength', unit: string): (character: Character) => number {
  if (given !== undefined) return checkValueOrFunction(given, name, checkLoad(unit));
  return (character) => Math.min(character.get_settings()[name], MAX_LOAD);
}

const checkJoltId: Check<number> = (value, name) => checkInteger(value, name, 0, MAX_JOLT_ID);

export function checkSetup(value: unknown): Setup {
  const options = checkOptions(value, 'connect_jolt', OPTION_NAMES);
  const { filter, proxy_layer, proxy_id } = options;
  return {
    isMirrored: filter === undefined ? () => true : checkingResults(filter, 'filter', checkBoolean),
    policiesOf: checkValueOrFunction(options.settings, 'settings', checkPolicies),
    collisionSteps: checkInteger(orDefault(options.collision_steps, 1), 'collision_steps', 1, MAX_COLLISION_STEPS),
    hasProxies: checkBoolean(orDefault(options.proxies, true), 'proxies'),
    proxyLayer: proxy_layer === undefined ? undefined : checkInteger(proxy_layer, 'proxy_layer', 0, MAX_LAYER),
    proxyIdOf: proxy_id === undefined ? undefined : checkingResults(proxy_id, 'proxy_id', checkJoltId),
    massOf: checkOwnLoad(options.mass, 'mass', 'kg'),
    strengthOf: checkOwnLoad(options.strength, 'strength', 'N'),
    makeBody: checkCallback((options as JoltOptions).make_body, 'make_body'),
  };
}
