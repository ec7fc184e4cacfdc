import { pollGamepad } from './gamepad.js';
import { listenToKeyboard } from './keyboard.js';
import { listenForLooks } from './looking.js';
import { TouchControls } from './touch.js';
import type { Binding, Hold, Intent, Look, Shortcut, Stick } from './types.js';

/** Radians for a second of a stick at full tilt. */
const STICK_SPEED = 2.8;

const MOVES = {
  forward: { keys: ['KeyW', 'ArrowUp'], pad: 12 },
  back: { keys: ['KeyS', 'ArrowDown'], pad: 13 },
  left: { keys: ['KeyA', 'ArrowLeft'], pad: 14 },
  right: { keys: ['KeyD', 'ArrowRight'], pad: 15 },
  jump: { keys: ['Space'], pad: 0, label: 'Jump' },
  crouch: { keys: ['KeyC', 'ShiftLeft'], pad: 1, label: 'Crouch' },
  drop: { keys: ['KeyQ'], pad: 2, label: 'Drop' },
} satisfies Record<string, Binding>;

export interface ControlsOptions<Button extends string> {
  /** The game's own `buttons`. */
  buttons?: Record<Button, Binding>;
  shortcuts?: readonly Shortcut[];
  /** Changes to the usual bindings. `{ drop: {} }` leaves that one out. */
  moves?: Partial<Record<keyof typeof MOVES, Binding>>;
}

/** Every device at once. Make one for a page. */
export class Controls<Button extends string = never> {
  private readonly moves: Record<keyof typeof MOVES, Binding>;
  private readonly buttons: [string, Binding][];
  private readonly bindings: readonly Binding[];
  /** For each binding, what holds it down. */
  private readonly held = new Map<Binding, Set<string>>();
  /** A tap that falls between two ticks still counts for one. */
  private readonly tapped = new Set<Binding>();
  private readonly touch: TouchControls;
  private readonly takeLook: () => Look;
  private padStick: Stick = [0, 0];

  constructor(canvas: HTMLElement, { buttons, shortcuts = [], moves }: ControlsOptions<Button> = {}) {
    this.moves = { ...MOVES, ...moves };
    this.buttons = Object.entries<Binding>(buttons ?? {});
    this.bindings = [...Object.values(this.moves), ...this.buttons.map(([, binding]) => binding), ...shortcuts];
    this.touch = new TouchControls(this.bindings, this.hold);
    this.takeLook = listenForLooks(canvas);
    listenToKeyboard(this.bindings, this.hold, () => this.touch.show(false));
    // A key that comes up in another window is never heard of.
    addEventListener('blur', () => this.held.clear());
  }

  /** Call once a frame. It reads the gamepad, and gives the look since the last call. */
  poll(seconds: number): Look {
    const { left, right } = pollGamepad(this.bindings, this.hold);
    this.padStick = left;
    const { yaw, pitch, zoom } = this.takeLook();
    return { yaw: yaw - right[0] * STICK_SPEED * seconds, pitch: pitch + right[1] * STICK_SPEED * seconds, zoom };
  }

  /** Call once a tick, with the camera's yaw. */
  read(yaw: number): Intent<Button> {
    const isOn = (binding: Binding): boolean => Boolean(this.held.get(binding)?.size) || this.tapped.has(binding);
    const axis = (less: Binding, more: Binding): number => Number(isOn(more)) - Number(isOn(less));
    const { forward, back, left, right, jump, crouch, drop } = this.moves;
    const buttons = Object.fromEntries(this.buttons.map(([name, binding]) => [name, isOn(binding)]));
    const intent = {
      x: this.padStick[0] + this.touch.stick[0] + axis(left, right),
      y: this.padStick[1] + this.touch.stick[1] + axis(back, forward),
      yaw,
      rise: axis(crouch, jump),
      jump: isOn(jump),
      crouch: isOn(crouch),
      drop: isOn(drop),
      buttons: buttons as Record<Button, boolean>,
    };
    this.forgetTaps();
    return intent;
  }

  /** Call when play begins, so that what was tapped while nobody was reading does not count. */
  forgetTaps(): void {
    this.tapped.clear();
  }

  private readonly hold: Hold = (binding, source, isDown) => {
    const sources = this.held.get(binding) ?? new Set();
    this.held.set(binding, sources);
    if (!isDown) sources.delete(source);
    if (!isDown || sources.has(source)) return;
    sources.add(source);
    this.tapped.add(binding);
    (binding as Partial<Shortcut>).onPress?.();
  };
}
