/** How a character moves. `Walk` includes jumping and falling. From `Attached` on, a mode has a mount. */
export enum Mode {
  Walk,
  Fly,
  Custom,
  Attached,
  Swim,
  Climb,
}
