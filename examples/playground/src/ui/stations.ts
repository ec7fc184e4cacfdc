import { STATIONS } from '../course/stations.js';
import { element } from './page.js';

/** The stations with a digit for a key. */
export const KEYED_STATIONS = 10;

/** A button for each station, and a line on what to try at the one where the player is. */
export class StationList {
  private readonly buttons: HTMLElement[];

  constructor(goTo: (station: number) => void) {
    this.buttons = STATIONS.map(({ name }, station) => {
      const button = Object.assign(document.createElement('button'), { type: 'button' });
      if (station < KEYED_STATIONS)
        button.append(Object.assign(document.createElement('kbd'), { textContent: station }));
      button.append(name);
      button.addEventListener('click', () => goTo(station));
      return button;
    });
    element('stations').append(...this.buttons);
  }

  /** With none, the list is hidden. */
  show(current: number | undefined): void {
    element('stations').hidden = current === undefined;
    element('hint').hidden = current === undefined;
    if (current === undefined) return;
    for (const [station, button] of this.buttons.entries()) button.ariaPressed = String(station === current);
    this.buttons[current].scrollIntoView({ block: 'nearest', inline: 'center' });
    element('hint').textContent = STATIONS[current].hint;
  }
}
