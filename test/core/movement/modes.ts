// What the tests of swimming and climbing share.
import type { Body, BodyOptions } from 'surefoot';
import type { Vec } from '../../support/vectors.js';
import type { Rig } from './rig.js';
import { between, blockBody } from './scenery.js';
import type { Fault } from './sweep.js';

/** The defaults, in m/s and per second. */
export const SWIM_SPEED = 2;
export const CLIMB_SPEED = 2;
export const DRAG = 4;
/** Metres from the centre of a default capsule up to the surface that it floats at: a quarter of its height. */
export const FLOATING_DEPTH = 0.6;

export function addWater(rig: Rig, low: Vec, high: Vec, options: Partial<BodyOptions> = {}): Body {
  return rig.addBody({
    ...blockBody(rig.setting.kind === 'box' ? 'box' : 'hull', between(low, high)),
    water: {},
    ...options,
  });
}

/** A fault unless the modes that events have told of are these, in this order. */
export function modesWere(rig: Rig, ...wanted: string[]): Fault {
  const told = rig.events.flatMap((event) => (event.type === 'mode_changed' ? event.mode : [])).join(' ');
  return told === wanted.join(' ') ? undefined : `modes [${told}] (wanted [${wanted.join(' ')}])`;
}
