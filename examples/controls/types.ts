/** Where a button is on each device. */
export interface Binding {
  /** As `KeyboardEvent.code` names them: by their place, so that they suit any layout. */
  keys?: readonly string[];
  /** Its number on the standard gamepad. */
  pad?: number;
  /** With one, it is a button on a touch screen too. */
  label?: string;
}

/** A button for the page, and no part of the player's input. */
export interface Shortcut extends Binding {
  onPress(): void;
}

/** What a player holds down during one tick. `set_input` takes it as it is. */
export interface Intent<Button extends string = never> {
  x: number;
  y: number;
  yaw: number;
  /** Up while jump is held, and down while crouch is. */
  rise: number;
  jump: boolean;
  crouch: boolean;
  drop: boolean;
  buttons: Record<Button, boolean>;
}

/** How far to turn the camera, in radians. */
export interface Look {
  yaw: number;
  pitch: number;
  /** A factor for its distance. */
  zoom: number;
}

/** To the right and ahead, of length 1 at most. */
export type Stick = readonly [x: number, y: number];

/** Tells that a button has gone down or up. `source` tells apart the keys and fingers that share a binding. */
export type Hold = (binding: Binding, source: string, isDown: boolean) => void;
