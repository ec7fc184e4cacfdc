import { Controls, type Shortcut } from '../../controls/index.js';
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
import { KEYED_STATIONS, StationList } from './ui/stations.js';

/** Seconds. After a stall, or in a hidden tab, the rest of the time is dropped. */
const LONGEST_FRAME = 0.25;

/** Runs one mode at a time, and draws it. */
export class Playground {
  private readonly policies = defaultPolicies();
  private readonly switches: DebugSwitches = { shapes: false, contacts: false, velocities: false };
  private readonly conditions: Conditions = { latency_ms: 60, jitter_ms: 0, loss: 0 };
  private readonly recording = new Recording();
  private readonly screen: Screen;
  private readonly controls: Controls<'fly'>;
  private readonly stations = new StationList((station) => this.goTo(station));
  private readonly panel: Panel;
  private mode: Mode | undefined;
  private panes: Pane[] = [];
  /** Counts requests for a mode. Of several that are loading, only the last is wanted. */
  private requests = 0;
  private hasFailed = false;
  /** The one last gone to, or walked up to. */
  private station = 0;
  private nearest: number | undefined;

  constructor(canvas: HTMLCanvasElement, isLowQuality: boolean) {
    this.screen = new Screen(canvas, isLowQuality);
    const fly = { keys: ['KeyF'], pad: 7, label: 'Fly' };
    this.controls = new Controls(canvas, { buttons: { fly }, shortcuts: this.shortcuts() });
    const { policies, switches, conditions } = this;
    this.panel = new Panel({ policies, switches, conditions, onPolicies: (isFinal) => this.configure(isFinal) });
  }

  playCourse(): void {
    this.open('', async () => ({ mode: await playCourse(this.policies), message: '' }));
  }

  playSplit(station = 0): void {
    const message = 'You are the first client. Each predicts the other, and rolls back when it guessed wrong.';
    this.open('', async () => ({ mode: await playSplit(this.policies, this.conditions, station), message }));
  }

  playOnline(address: string): void {
    this.open(`Joining ${address}…`, async () => {
      const { playOnline } = await import('./modes/online.js');
      return {
        mode: await playOnline(address),
        message: 'Stand on the turning deck to score. Fly (F) dashes upwards. Open a second window for a rival.',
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
    this.showStation(station);
    for (const pane of this.panes) pane.faceAhead();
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
    const { station } = panes[0];
    if (station !== undefined && station !== this.nearest && !this.panel.isInUse) {
      this.nearest = station;
      this.showStation(station);
    }
    this.draw(seconds);
  }

  private shortcuts(): Shortcut[] {
    const cycle = (step: number): void => this.goTo((this.station + step + STATIONS.length) % STATIONS.length);
    return [
      { keys: ['KeyR'], pad: 3, label: 'Respawn', onPress: () => this.goTo(0) },
      { keys: ['BracketLeft', 'PageUp'], pad: 4, onPress: () => cycle(-1) },
      { keys: ['BracketRight', 'PageDown'], pad: 5, onPress: () => cycle(1) },
      ...STATIONS.slice(0, KEYED_STATIONS).map((_, key) => ({ keys: [`Digit${key}`], onPress: () => this.goTo(key) })),
      { keys: ['Space'], pad: 0, onPress: () => this.mode?.transport?.toggle() },
      { keys: ['ArrowLeft'], pad: 14, onPress: () => this.mode?.transport?.nudge(-1) },
      { keys: ['ArrowRight'], pad: 15, onPress: () => this.mode?.transport?.nudge(1) },
    ];
  }

  /** Shows only the settings that have an effect. */
  private showStation(station: number): void {
    const kind = this.mode?.kind;
    const hasCourse = kind === 'course' || kind === 'split';
    this.station = station;
    this.stations.show(hasCourse ? station : undefined);
    this.panel.show(hasCourse ? [STATIONS[station].group, 'character', kind === 'split' ? 'network' : undefined] : []);
  }

  private draw(seconds: number): void {
    for (const pane of this.panes) pane.update(seconds, this.switches, this.policies.conveyor.speed);
    this.screen.draw(this.panes);
  }

  private configure(isFinal: boolean): void {
    if (this.mode?.kind === 'split' && isFinal) this.playSplit(this.station);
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
    for (const pane of oldPanes) pane.leavePage();
    this.mode = mode;
    this.hasFailed = false;
    this.nearest = undefined;
    this.controls.forgetTaps();
    document.body.dataset.mode = mode.kind;
    try {
      // three.js frees a shader with its last material, so the new scene is drawn before the old one goes.
      this.draw(0);
    } finally {
      for (const pane of oldPanes) pane.dispose();
      oldMode?.close();
    }

    const { kind } = mode;
    this.showStation(0);
    element('timeline').hidden = kind !== 'replay';
    // The server records a match, and a client's world holds guesses.
    element<HTMLButtonElement>('record').disabled = kind !== 'course' && kind !== 'level';
    for (const name of ['course', 'split', 'online']) element(name).ariaPressed = String(name === kind);
  }
}
