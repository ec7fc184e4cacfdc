// Is built into the race's page by its test. It plays through a gamepad, and has frames come only when it asks.
import { session } from '../../examples/race/page/main.js';
import { chooseInput } from '../../examples/race/rules/bots.js';

const pad = { connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons: [{ pressed: false }] };
navigator.getGamepads = () => [pad];

const pilot = {
  /** One frame, with a bot's hands on the gamepad if `isDriving`. */
  frame(milliseconds: number, isDriving: boolean) {
    const racer = session?.getRacer();
    const { x = 0, y = 0, jump = false } = isDriving && racer ? chooseInput(session.course, racer) : {};
    [pad.axes[0], pad.axes[1], pad.buttons[0].pressed] = [x, -y, jump];
    window.runFrame(milliseconds);
  },
  /** Runs frames until an element shows, and says whether it did. */
  driveUntil(selector: string, most: number) {
    for (let frame = 0; frame < most && !document.querySelector(selector).checkVisibility(); frame++)
      pilot.frame(50, true);
    return document.querySelector(selector).checkVisibility();
  },
  getPlaces: () => session?.course.world.get_characters().map((racer) => racer.get_position()) ?? [],
};
Object.assign(window, { pilot });
