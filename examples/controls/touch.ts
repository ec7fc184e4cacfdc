import { readStick } from './stick.js';
import type { Binding, Hold, Stick } from './types.js';
import './touch.css';

/** Of the stick's width: how far from its middle a finger gives full tilt. */
const REACH = 0.35;

function make<Tag extends 'div' | 'button'>(tag: Tag, className: string): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { className });
}

/** Follows the first finger that lands on an element, wherever it goes. `onMove` gets nothing when it lifts. */
function track(target: HTMLElement, onMove: (finger?: PointerEvent) => void): void {
  let followed: number | undefined;
  target.addEventListener('pointerdown', (event) => {
    if (followed !== undefined) return;
    followed = event.pointerId;
    target.setPointerCapture(followed);
    onMove(event);
  });
  target.addEventListener('pointermove', (event) => event.pointerId === followed && onMove(event));
  for (const type of ['pointerup', 'pointercancel'] as const) {
    addEventListener(type, ({ pointerId }) => {
      if (pointerId !== followed) return;
      followed = undefined;
      onMove();
    });
  }
}

/** A stick for the left thumb, and buttons for the right. The body has the class `touch` while they show. */
export class TouchControls {
  stick: Stick = [0, 0];

  constructor(bindings: readonly Binding[], hold: Hold) {
    const [root, buttons] = [make('div', 'touch-controls'), make('div', 'touch-buttons')];
    for (const binding of bindings.filter(({ label }) => label)) {
      const button = Object.assign(make('button', ''), { type: 'button', textContent: binding.label, tabIndex: -1 });
      track(button, (finger) => {
        button.classList.toggle('held', finger !== undefined);
        hold(binding, 'finger', finger !== undefined);
      });
      buttons.append(button);
    }
    root.append(this.makeStick(), buttons);
    // A long press would open a menu.
    root.addEventListener('contextmenu', (event) => event.preventDefault());
    document.body.append(root);
    this.show(matchMedia('(pointer: coarse)').matches);
    // Not as the finger lands: the page could move what it was about to tap.
    addEventListener('touchend', () => setTimeout(() => this.show(true)), { capture: true });
  }

  show(isShown: boolean): void {
    document.body.classList.toggle('touch', isShown);
  }

  private makeStick(): HTMLElement {
    const [base, knob] = [make('div', 'touch-stick'), make('div', '')];
    base.append(knob);
    track(base, (finger) => {
      const { x, y, width } = base.getBoundingClientRect();
      const [middle, reach] = [width / 2, REACH * width];
      this.stick = finger ? readStick((finger.x - x - middle) / reach, (finger.y - y - middle) / reach) : [0, 0];
      knob.style.translate = `${reach * this.stick[0]}px ${-reach * this.stick[1]}px`;
    });
    return base;
  }
}
