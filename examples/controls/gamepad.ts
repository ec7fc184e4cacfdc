import { readStick } from './stick.js';
import type { Binding, Hold, Stick } from './types.js';

/** Passes on the gamepad's buttons, and gives its sticks. */
export function pollGamepad(bindings: readonly Binding[], hold: Hold): { left: Stick; right: Stick } {
  // Pages that are not served securely have no gamepads.
  const pads = navigator.getGamepads?.().filter((each) => each?.connected) ?? [];
  // Some headsets and keyboards are listed too, with axes of their own.
  const pad = pads.find((each) => each?.mapping === 'standard') ?? pads.at(0);
  for (const binding of bindings) {
    if (binding.pad !== undefined) hold(binding, 'pad', pad?.buttons[binding.pad]?.pressed ?? false);
  }
  const [leftX, leftY, rightX, rightY] = pad?.axes ?? [];
  return { left: readStick(leftX, leftY), right: readStick(rightX, rightY) };
}
