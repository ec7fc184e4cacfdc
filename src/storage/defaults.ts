import {
  DEFAULT_CRUSH_TICKS,
  DEFAULT_DAMAGE,
  DEFAULT_WEDGE_ANGLE,
  ONE,
  PolicyStateLayout as Policies,
  UNLIMITED,
} from '../generated/layout.js';

/** The `PolicyState` of a body for which a snapshot holds none. */
export function defaultPolicies(): Uint8Array {
  const view = new DataView(new ArrayBuffer(Policies.BYTES));
  view.setInt32(Policies.layers, 1, true);
  view.setInt32(Policies.carry, ONE, true);
  view.setBigInt64(Policies.detachAcceleration, BigInt(UNLIMITED), true);
  for (const offset of [Policies.warningTicks, Policies.yieldTicks, Policies.intervalTicks])
    view.setInt32(offset, DEFAULT_CRUSH_TICKS, true);
  view.setInt32(Policies.damage, DEFAULT_DAMAGE, true);
  view.setInt32(Policies.wedgeAngle, DEFAULT_WEDGE_ANGLE, true);
  return new Uint8Array(view.buffer);
}
