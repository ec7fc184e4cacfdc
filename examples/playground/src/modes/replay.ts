import { load_replay, type World, type WorldEvent } from 'surefoot';
import { element, reasonOf, say } from '../ui/page.js';
import type { Mode, Seat } from './mode.js';

/** The most ticks that one frame checks on its way to a later place. */
const CHECKS_PER_FRAME = 1000;

/** What a world's replay and a match's have in common. */
interface Recorded {
  readonly world: World;
  readonly length: number;
  readonly position: number;
  step(): readonly unknown[] | undefined;
  seek(position: number): void;
}

/** Vite copies the cores of past rules beside the page, and one is fetched only for a replay that needs it. */
function loadCore(rules: number): Promise<Response> {
  return fetch(new URL(`../../../../cores/rules-${rules}.wasm`, import.meta.url));
}

export async function watchReplay(bytes: Uint8Array): Promise<Mode> {
  return watch(await load_replay(bytes, { load_core: loadCore }));
}

/** Plays a replay under the page's timeline. */
export function watch(playback: Recorded): Mode {
  const { world, length } = playback;
  const [scrub, play] = [element<HTMLInputElement>('scrub'), element('play')];
  let isPlaying = true;
  let followed = 0;
  /** Where the slider has been put. A drag fires many times a frame, and only the last needs a seek. */
  let wanted: number | undefined;
  /** Every tick up to here has been checked. A seek could pass a wrong one by a keyframe, so it goes no further. */
  let checked = 0;
  /** A replay that is not true ends where it parts from its record. What led there can still be scrubbed. */
  let end = length;
  const seat: Seat = {
    world,
    get character() {
      const characters = world.get_characters();
      return characters[followed % characters.length];
    },
    alpha: 0,
    events: [],
  };

  function goTo(position: number): void {
    wanted = Math.max(position, 0);
    isPlaying = false;
  }

  function toggle(): void {
    if (!isPlaying && playback.position === end) wanted = 0;
    isPlaying = !isPlaying;
  }

  const listening = new AbortController();
  const { signal } = listening;
  scrub.addEventListener('input', () => goTo(scrub.valueAsNumber), { signal });
  play.addEventListener('click', toggle, { signal });
  element('follow').addEventListener('click', () => followed++, { signal });

  function step(): WorldEvent[] {
    // The alerts pass over the kinds that they do not know.
    const events = (playback.step() ?? []) as WorldEvent[];
    checked = Math.max(checked, playback.position);
    return events;
  }

  function approach(target: number): void {
    if (playback.position !== target) playback.seek(Math.min(target, checked));
    for (let left = CHECKS_PER_FRAME; left > 0 && playback.position < target; left--) step();
    if (playback.position === target) wanted = undefined;
  }

  function run(seconds: number): void {
    if (wanted !== undefined) approach(Math.min(wanted, end));
    if (!isPlaying || wanted !== undefined) return;
    seat.alpha += seconds * world.tick_rate;
    for (; seat.alpha >= 1 && playback.position < end; seat.alpha--) seat.events = [...seat.events, ...step()];
  }

  return {
    kind: 'replay',
    seats: [seat],
    advance(seconds) {
      seat.events = [];
      try {
        run(seconds);
      } catch (error) {
        [end, wanted] = [playback.position, undefined];
        checked = Math.min(checked, Math.max(end - 1, 0));
        say(reasonOf(error), true);
      }
      if (playback.position === end) isPlaying = false;
      // At rest it shows the very tick that the readout describes.
      if (!isPlaying) seat.alpha = 1;
      Object.assign(scrub, { max: length, value: wanted ?? playback.position });
      element('follow').hidden = world.get_character_poses({}) < 2;
      play.textContent = isPlaying ? 'Pause' : 'Play';
      element('played').textContent = `${playback.position} / ${length}`;
    },
    transport: { toggle, nudge: (ticks) => goTo((wanted ?? playback.position) + ticks) },
    close() {
      listening.abort();
      world.dispose();
    },
  };
}
