// Runs one trial over many variants and settings, and reports all that fail together.
import { create_world } from 'surefoot';
import { RAMP_KINDS, type RampKind } from '../../support/fixtures.js';
import { sized } from '../../tiers/size.js';
import { Rig, type Setting, type Vessel } from './rig.js';

/** What was wrong with a measurement, if anything. */
export type Fault = string | undefined;
export type Trial<Variant> = (rig: Rig, variant: Variant) => Fault[];

export interface Scope {
  kinds?: readonly RampKind[];
  vessels?: readonly Vessel[];
}

export const EVERY_VESSEL: Scope = { vessels: ['land', 'ship', 'frameless ship'] };
/** For scenes that need a face to be exactly upright. */
export const SHEER: Scope = { kinds: ['box', 'hull', 'mesh'] };

const RATES = [20, 60, 240];
const RATES_EACH = sized(1, RATES.length);

/** An odd stride, so that the runs that are kept still meet every shape and vessel. */
const RUN_STRIDE = sized(5, 1);

const show = (value: number): string => String(Number(value.toPrecision(4)));

/** A value that is not finite, such as the greatest of no samples, is a fault too. */
export function within(label: string, value: number, low: number, high: number): Fault {
  if (Number.isFinite(value) && value >= low && value <= high) return undefined;
  const wanted = low === -Infinity ? `at most ${show(high)}` : `${show(low)} to ${show(high)}`;
  return `${label} ${show(value)} (wanted ${high === Infinity ? `at least ${show(low)}` : wanted})`;
}

export const atMost = (label: string, value: number, high: number) => within(label, value, -Infinity, high);
export const atLeast = (label: string, value: number, low: number) => within(label, value, low, Infinity);
export const near = (label: string, value: number, wanted: number, tolerance: number) =>
  within(label, value, wanted - tolerance, wanted + tolerance);

export function allNear(label: string, values: number[], wanted: number, tolerance: number): Fault[] {
  return [
    atLeast(`least ${label}`, Math.min(...values), wanted - tolerance),
    atMost(`greatest ${label}`, Math.max(...values), wanted + tolerance),
  ];
}

/** Every way to take one value from each list. */
export function grid<Variant>(lists: { [Key in keyof Variant]: readonly Variant[Key][] }): Variant[] {
  return Object.entries<readonly unknown[]>(lists).reduce(
    (variants, [key, values]) => variants.flatMap((variant) => values.map((value) => ({ ...variant, [key]: value }))),
    [{} as Variant],
  );
}

/** Runs one variant on land at 60 Hz. */
export function check<Variant extends object>(trial: Trial<Variant>, variant: Variant, kind: RampKind = 'box') {
  return runAll(trial, [[variant, { kind, vessel: 'land', rate: 60 }]]);
}

/**
 * A full sweep runs each variant on every shape and vessel, at every tick rate. In a short one, the rates take turns, and
 * only every fifth run is made.
 */
export function sweep<Variant extends object>(trial: Trial<Variant>, variants: Variant[], scope: Scope = {}) {
  const { kinds = RAMP_KINDS, vessels = ['land', 'ship'] } = scope;
  const runs = variants.flatMap((variant, turn) =>
    grid({ kind: kinds, vessel: vessels }).flatMap(({ kind, vessel }) => {
      const rate = RATES[(turn + kinds.indexOf(kind) + vessels.indexOf(vessel)) % RATES.length];
      return (RATES_EACH > 1 ? RATES : [rate]).map((rate): [Variant, Setting] => [variant, { kind, vessel, rate }]);
    }),
  );
  return runAll(
    trial,
    runs.filter((_, index) => index % RUN_STRIDE === 0),
  );
}

async function runAll<Variant extends object>(trial: Trial<Variant>, runs: [Variant, Setting][]): Promise<void> {
  const failures: string[] = [];
  for (const [variant, setting] of runs) {
    const world = await create_world({ tick_rate: setting.rate });
    const name = Object.entries(variant).map(([key, value]) => `${key} ${value}`);
    let faults: Fault[];
    try {
      faults = trial(new Rig(world, setting), variant).filter(Boolean);
    } catch (error) {
      faults = [`threw ${error}`];
    }
    if (faults.length > 0) {
      failures.push(`${setting.kind}, ${setting.vessel}, ${setting.rate} Hz, ${name.join(', ')}: ${faults.join('; ')}`);
    }
    world.dispose();
  }
  if (failures.length > 0) throw new Error(`${failures.length} of ${runs.length} failed:\n${failures.join('\n')}`);
}
