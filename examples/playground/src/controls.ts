import type { Intent } from './steer.js';

/** Radians for a pixel of the mouse, and for a second of a stick at full tilt. */
const MOUSE_SPEED = 0.0028;
const STICK_SPEED = 2.8;
/** A stick at rest reads up to about this. */
const DEAD_ZONE = 0.15;
/** The camera's distance grows by a factor of e for this many pixels of the wheel. */
const WHEEL_PIXELS = 900;

/** Keys go by their place, so they suit any layout. Buttons are those of the standard gamepad. */
const ACTIONS = {
  forward: ['KeyW', 'ArrowUp', 'Button12'],
  back: ['KeyS', 'ArrowDown', 'Button13'],
  left: ['KeyA', 'ArrowLeft', 'Button14'],
  right: ['KeyD', 'ArrowRight', 'Button15'],
  jump: ['Space', 'Button0'],
  crouch: ['KeyC', 'ShiftLeft', 'Button1'],
  drop: ['KeyQ', 'Button2'],
  respawn: ['KeyR', 'Button3'],
  previous: ['Button4'],
  next: ['Button5'],
};
const GAME_KEYS = Object.values(ACTIONS).flat();

export interface Look {
  yaw: number;
  pitch: number;
  /** A factor for the camera's distance. */
  zoom: number;
}

/** Grows from zero at the edge of the dead zone, so that slow walks are possible. */
function readStick(x = 0, y = 0): [number, number] {
  const length = Math.hypot(x, y);
  const scale = length > DEAD_ZONE ? (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  return [x * scale, -y * scale];
}

/** Text fields and sliders keep their keys, and a button that was reached with Tab keeps Space. */
function isForPage({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  return (
    target.matches('input:not([type="checkbox"]), select') || (code === 'Space' && target.matches(':focus-visible'))
  );
}

/** Keyboard, mouse and gamepad. */
export class Controls {
  private readonly held = new Set<string>();
  /** A tap that falls between two ticks still counts for one. */
  private readonly tapped = new Set<string>();
  private look: Look = { yaw: 0, pitch: 0, zoom: 1 };
  private stick: [number, number] = [0, 0];
  /** Called with a station's number: 0 for a respawn. */
  onStation: (station: number) => void = () => {};
  /** Called with 1 for the next station, and -1 for the one before. */
  onCycle: (step: number) => void = () => {};

  constructor(canvas: HTMLCanvasElement) {
    addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || isForPage(event)) return;
      if (GAME_KEYS.includes(event.code)) event.preventDefault();
      this.hold(event.code, true);
    });
    addEventListener('keyup', (event) => this.hold(event.code, false));
    addEventListener('blur', () => this.held.clear());
    canvas.addEventListener('click', () => {
      // Where the lock is refused, as just after Escape, dragging still looks around.
      if (!document.pointerLockElement) canvas.requestPointerLock?.()?.catch(() => {});
    });
    canvas.addEventListener('pointermove', (event) => {
      if (!document.pointerLockElement && event.buttons === 0) return;
      this.look.yaw -= event.movementX * MOUSE_SPEED;
      this.look.pitch -= event.movementY * MOUSE_SPEED;
    });
    const onWheel = (event: WheelEvent): void => {
      this.look.zoom *= Math.exp(event.deltaY / WHEEL_PIXELS);
    };
    canvas.addEventListener('wheel', onWheel, { passive: true });
  }

  /** Call once a frame. It reads the gamepad, and gives the look since the last call. */
  poll(seconds: number): Look {
    // Pages that are not served securely have no gamepads.
    const pads = navigator.getGamepads?.().filter((each) => each?.connected) ?? [];
    // Some headsets and keyboards are listed too, with axes of their own.
    const pad = pads.find((each) => each?.mapping === 'standard') ?? pads.at(0);
    for (const code of GAME_KEYS.filter((each) => each.startsWith('Button'))) {
      this.hold(code, pad?.buttons[Number(code.slice('Button'.length))]?.pressed ?? false);
    }
    this.stick = readStick(pad?.axes[0], pad?.axes[1]);
    const [right, up] = readStick(pad?.axes[2], pad?.axes[3]);
    const { yaw, pitch, zoom } = this.look;
    this.look = { yaw: 0, pitch: 0, zoom: 1 };
    return { yaw: yaw - right * STICK_SPEED * seconds, pitch: pitch + up * STICK_SPEED * seconds, zoom };
  }

  /** Call once a tick. */
  read(yaw: number): Intent {
    const isOn = (action: keyof typeof ACTIONS): boolean =>
      ACTIONS[action].some((code) => this.held.has(code) || this.tapped.has(code));
    const x = this.stick[0] + Number(isOn('right')) - Number(isOn('left'));
    const y = this.stick[1] + Number(isOn('forward')) - Number(isOn('back'));
    const intent = { x, y, yaw, jump: isOn('jump'), crouch: isOn('crouch'), drop: isOn('drop') };
    this.tapped.clear();
    return intent;
  }

  private hold(code: string, isDown: boolean): void {
    if (!isDown) this.held.delete(code);
    if (!isDown || this.held.has(code)) return;
    this.held.add(code);
    this.tapped.add(code);
    if (ACTIONS.respawn.includes(code)) this.onStation(0);
    if (ACTIONS.previous.includes(code)) this.onCycle(-1);
    if (ACTIONS.next.includes(code)) this.onCycle(1);
    if (code.startsWith('Digit')) this.onStation(Number(code.slice('Digit'.length)));
  }
}
