// A player's controls, for any page of the examples: keyboard and mouse, gamepad, and touch.
export { Controls, type ControlsOptions } from './controls.js';
export type { Binding, Intent, Look, Shortcut } from './types.js';
