import {
  CharacterStateLayout,
  DEFAULT_CRUSH_TICKS,
  DEFAULT_DAMAGE,
  DEFAULT_FRICTION,
  DEFAULT_WEDGE_ANGLE,
  ONE,
  PolicyStateLayout as Policies,
  RareStateLayout,
  UNLIMITED,
} from '../generated/layout.js';
import { CHARACTER_OPTIONS, storedValue } from '../host/character-table.js';

/** The `PolicyState` of a body for which a snapshot holds none. */
export function defaultPolicies(): Uint8Array {
  const view = new DataView(new ArrayBuffer(Policies.BYTES));
  view.setInt32(Policies.layers, 1, true);
  view.setInt32(Policies.carry, ONE, true);
  view.setInt32(Policies.traction, ONE, true);
  view.setInt32(Policies.friction, DEFAULT_FRICTION, true);
  view.setBigInt64(Policies.hitSpeed, BigInt(UNLIMITED), true);
  view.setBigInt64(Policies.detachAcceleration, BigInt(UNLIMITED), true);
  for (const offset of [Policies.warningTicks, Policies.yieldTicks, Policies.intervalTicks])
    view.setInt32(offset, DEFAULT_CRUSH_TICKS, true);
  view.setInt32(Policies.damage, DEFAULT_DAMAGE, true);
  view.setInt32(Policies.wedgeAngle, DEFAULT_WEDGE_ANGLE, true);
  return new Uint8Array(view.buffer);
}

function withOptions(offsets: Readonly<Record<string, number>>, ofRare: boolean): Uint8Array {
  const view = new DataView(new ArrayBuffer(offsets.BYTES));
  for (const option of Object.values(CHARACTER_OPTIONS))
    if (Boolean(option.isRare) === ofRare)
      view.setBigInt64(offsets[option.field], BigInt(storedValue(option, option.default)), true);
  return new Uint8Array(view.buffer);
}

/** A `CharacterState` with the default options, and zeros for the rest. */
export function defaultCharacterState(): Uint8Array {
  return withOptions(CharacterStateLayout, false);
}

/** The `RareState` of a character for which a snapshot holds none. */
export function defaultRareState(): Uint8Array {
  return withOptions(RareStateLayout, true);
}
