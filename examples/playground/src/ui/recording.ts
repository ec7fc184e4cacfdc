import type { Recorder, World } from 'surefoot';
import { element, say } from './page.js';

const FILE_NAME = 'playground.replay';
/** Milliseconds for which the browser may still be reading a download. */
const DOWNLOAD_TIME = 60_000;

/** The Record button. */
export class Recording {
  private readonly button = element<HTMLButtonElement>('record');
  private recorder: Recorder | undefined;

  toggle(world: World): void {
    if (this.recorder) {
      this.finish();
      return;
    }
    this.recorder = world.record();
    say('');
    this.show();
  }

  /** Downloads the replay, if one is being recorded. */
  finish(): void {
    if (!this.recorder) return;
    const bytes = this.recorder.finish() as Uint8Array<ArrayBuffer>;
    this.recorder = undefined;
    const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: FILE_NAME }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
    say(`Drop the replay on this page to scrub it, or check it with: npx surefoot verify ${FILE_NAME}`);
    this.show();
  }

  private show(): void {
    this.button.textContent = this.recorder ? 'Stop and download' : 'Record';
    this.button.ariaPressed = String(this.recorder !== undefined);
  }
}
