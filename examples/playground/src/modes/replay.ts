import { load_replay } from 'surefoot';
import { element, reasonOf, say } from '../ui/page.js';
import type { Mode, Seat } from './mode.js';

/** Vite copies the cores of past rules beside the page, and one is fetched only for a replay that needs it. */
function loadCore(rules: number): Promise<Response> {
  return fetch(new URL(`../../../../cores/rules-${rules}.wasm`, import.meta.url));
}

/** Plays a replay under the page's timeline. */
export async function watchReplay(bytes: Uint8Array): Promise<Mode> {
  const playback = await load_replay(bytes, { load_core: loadCore });
  const { world, length } = playback;
  const [scrub, play] = [element<HTMLInputElement>('scrub'), element('play')];
  let isPlaying = true;
  let followed = 0;
  /** Where the slider has been put. A drag fires many times a frame, and only the last needs a seek. */
  let wanted: number | undefined;
  const seat: Seat = {
    world,
    get character() {
      const characters = world.get_characters();
      return characters[followed % characters.length];
    },
    alpha: 0,
    events: [],
  };

  const listening = new AbortController();
  const { signal } = listening;
  const onScrub = (): void => {
    wanted = scrub.valueAsNumber;
    isPlaying = false;
  };
  const onPlay = (): void => {
    if (!isPlaying && playback.position === length) wanted = 0;
    isPlaying = !isPlaying;
  };
  scrub.addEventListener('input', onScrub, { signal });
  play.addEventListener('click', onPlay, { signal });
  element('follow').addEventListener('click', () => followed++, { signal });

  function run(seconds: number): void {
    const target = wanted;
    wanted = undefined;
    if (target !== undefined) playback.seek(target);
    if (!isPlaying) return;
    seat.alpha += seconds * world.tick_rate;
    for (; seat.alpha >= 1 && playback.position < length; seat.alpha--)
      seat.events = [...seat.events, ...(playback.step() ?? [])];
  }

  return {
    kind: 'replay',
    seats: [seat],
    advance(seconds) {
      seat.events = [];
      try {
        run(seconds);
      } catch (error) {
        // A replay that is not true stops where it parts from its record, and what led there can still be scrubbed.
        isPlaying = false;
        say(reasonOf(error), true);
      }
      if (playback.position === length) isPlaying = false;
      // At rest it shows the very tick that the readout describes.
      if (!isPlaying) seat.alpha = 1;
      Object.assign(scrub, { max: length, value: playback.position });
      element('follow').hidden = world.get_character_poses({}) < 2;
      play.textContent = isPlaying ? 'Pause' : 'Play';
      element('played').textContent = `${playback.position} / ${length}`;
    },
    close() {
      listening.abort();
      world.dispose();
    },
  };
}
