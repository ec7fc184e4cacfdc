import { Controls } from './controls.js';
import { defaultPolicies } from './course/policies.js';
import { STATIONS } from './course/stations.js';
import { type DebugSwitches, Pane } from './draw/pane.js';
import { Screen } from './draw/screen.js';
import { type Opened, openFiles } from './files.js';
import type { Mode } from './modes/mode.js';
import { playCourse } from './modes/solo.js';
import { playSplit } from './modes/split.js';
import type { Conditions } from './modes/wire.js';
import { element, reasonOf, say } from './ui/page.js';
import { Panel } from './ui/panel.js';
import { Recording } from './ui/recording.js';

/** Seconds. After a stall, or in a hidden tab, the rest of the time is dropped. */
const LONGEST_FRAME = 0.25;

/** Runs one mode at a time, and draws it. */
export class Playground {
  private readonly policies = defaultPolicies();
  private readonly switches: DebugSwitches = { shapes: false, contacts: false, velocities: false };
  private readonly conditions: Conditions = { latency_ms: 60, jitter_ms: 0, loss: 0 };
  private readonly recording = new Recording();
  private readonly screen: Screen;
  private readonly controls: Controls;
  private readonly panel: Panel;
  private mode: Mode | undefined;
  private panes: Pane[] = [];
  /** Counts requests for a mode. Of several that are loading, only the last is wanted. */
  private requests = 0;
  private hasFailed = false;
  /** The one last gone to. */
  private station = 0;

  constructor(canvas: HTMLCanvasElement, isLowQuality: boolean) {
    this.screen = new Screen(canvas, isLowQuality);
    this.controls = new Controls(canvas);
    this.controls.onStation = (station) => this.goTo(station);
    this.controls.onCycle = (step) => this.goTo((this.station + step + STATIONS.length) % STATIONS.length);
    const { policies, switches, conditions } = this;
    this.panel = new Panel({ policies, switches, conditions, onPolicies: (isFinal) => this.configure(isFinal) });
    this.panel.focus('turntable');
  }

  playCourse(): void {
    this.open('', async () => ({ mode: await playCourse(this.policies), message: '' }));
  }

  playSplit(): void {
    const message = 'You are the left client. Each predicts the other, and rolls back when it guessed wrong.';
    this.open('', async () => ({ mode: await playSplit(this.policies, this.conditions), message }));
  }

  playOnline(address: string): void {
    this.open(`Joining ${address}…`, async () => {
      const { playOnline } = await import('./modes/online.js');
      return {
        mode: await playOnline(address),
        message: 'Stand on the turning deck to score. Open a second window for a rival.',
      };
    });
  }

  openFiles(files: readonly File[]): void {
    this.open('Loading…', () => openFiles(files));
  }

  toggleRecording(): void {
    if (this.mode) this.recording.toggle(this.mode.seats[0].world);
  }

  goTo(station: number): void {
    const isKnown = station === 0 || (STATIONS[station] && this.panes[0]?.isCourse);
    if (!isKnown || !this.mode?.goTo) return;
    this.mode.goTo(station);
    this.station = station;
    for (const pane of this.panes) if (pane.isCourse) pane.faceAhead();
    if (station > 0) this.panel.focus(STATIONS[station].name);
  }

  frame(elapsed: number): void {
    const { mode, panes, controls } = this;
    if (!mode) return;
    const seconds = Math.min(elapsed, LONGEST_FRAME);
    panes[0].look(controls.poll(seconds));
    try {
      if (!this.hasFailed) mode.advance(seconds, () => controls.read(panes[0].yaw));
    } catch (error) {
      // Such as a lost server. The world stays on show as it was then.
      this.hasFailed = true;
      say(reasonOf(error), true);
    }
    this.draw(seconds);
  }

  private draw(seconds: number): void {
    for (const pane of this.panes) pane.update(seconds, this.switches, this.policies.conveyor.speed);
    this.screen.draw(this.panes);
  }

  private configure(isFinal: boolean): void {
    if (this.mode?.kind === 'split' && isFinal) this.playSplit();
    else this.mode?.configure?.();
  }

  /** If the new mode cannot be had, the old one goes on. */
  private open(meanwhile: string, load: () => Promise<Opened>): void {
    say(meanwhile);
    const request = ++this.requests;
    load()
      .then(({ mode, message }) => {
        if (request !== this.requests) return mode.close();
        this.enter(mode);
        say(message);
      })
      .catch((error: unknown) => {
        if (request === this.requests) say(reasonOf(error), true);
      });
  }

  private enter(mode: Mode): void {
    this.recording.finish();
    const [oldMode, oldPanes] = [this.mode, this.panes];
    this.panes = mode.seats.map((seat) => new Pane(seat));
    this.mode = mode;
    this.hasFailed = false;
    this.station = 0;
    try {
      // three.js frees a shader with its last material, so the new scene is drawn before the old one goes.
      this.draw(0);
    } finally {
      for (const pane of oldPanes) pane.dispose();
      oldMode?.close();
    }

    const { kind } = mode;
    const hasCourse = kind === 'course' || kind === 'split';
    this.panel.show(hasCourse, kind === 'split');
    element('stations').hidden = !hasCourse;
    element('timeline').hidden = kind !== 'replay';
    // The server records a match, and a client's world holds guesses.
    element<HTMLButtonElement>('record').disabled = kind !== 'course' && kind !== 'level';
    for (const name of ['course', 'split', 'online']) element(name).ariaPressed = String(name === kind);
    document.body.dataset.mode = kind;
  }
}
