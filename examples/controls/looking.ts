import type { Look } from './types.js';

/** Radians for a pixel. A finger has less room than a mouse. */
const MOUSE_SPEED = 0.0028;
const FINGER_SPEED = 0.007;
/** The camera's distance grows by a factor of e for this many pixels of the wheel. */
const WHEEL_PIXELS = 900;

/** Gathers how the mouse and fingers move over the view. The call that it returns gives that, and starts afresh. */
export function listenForLooks(canvas: HTMLElement): () => Look {
  let look: Look = { yaw: 0, pitch: 0, zoom: 1 };
  /** Not every browser gives a finger's `movementX`. */
  const fingers = new Map<number, PointerEvent>();
  let isMouse = true;

  function turn(right: number, down: number, speed: number): void {
    look.yaw -= right * speed;
    look.pitch -= down * speed;
  }

  /** One finger turns the view, and two pinch it. */
  function moveFinger(now: PointerEvent, before: PointerEvent): void {
    fingers.set(now.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    const gap = ({ x, y }: PointerEvent, to: PointerEvent): number => Math.max(Math.hypot(x - to.x, y - to.y), 1);
    if (other) look.zoom *= gap(before, other) / gap(now, other);
    else turn(now.x - before.x, now.y - before.y, FINGER_SPEED);
  }

  canvas.style.touchAction = 'none';
  canvas.addEventListener('pointerdown', (event) => {
    isMouse = event.pointerType === 'mouse';
    if (!isMouse) fingers.set(event.pointerId, event);
  });
  canvas.addEventListener('pointermove', (event) => {
    const before = fingers.get(event.pointerId);
    if (before) moveFinger(event, before);
    else if (document.pointerLockElement || event.buttons !== 0) turn(event.movementX, event.movementY, MOUSE_SPEED);
  });
  for (const type of ['pointerup', 'pointercancel'] as const)
    addEventListener(type, ({ pointerId }) => fingers.delete(pointerId));
  canvas.addEventListener('click', () => {
    // Where the lock is refused, as just after Escape, dragging still looks around.
    if (isMouse && !document.pointerLockElement) canvas.requestPointerLock?.()?.catch(() => {});
  });
  const onWheel = (event: WheelEvent): void => {
    look.zoom *= Math.exp(event.deltaY / WHEEL_PIXELS);
  };
  canvas.addEventListener('wheel', onWheel, { passive: true });

  return () => {
    const gathered = look;
    look = { yaw: 0, pitch: 0, zoom: 1 };
    return gathered;
  };
}
