import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { MeasurementFailure } from './failure.js';
import type { Report } from './figures.js';
import type { MeshSettings } from './mesh.js';
import { SCENE_NAMES } from './named-scenes.js';
import type { Chromium } from './page/chromium.js';

export interface Settings extends MeshSettings {
  /** The folder of another built checkout. */
  against?: string;
  /** Whether a scene runs in a page, beside PhysX. */
  physx?: boolean;
  /** Whether only the figures are wanted. */
  summary?: boolean;
}

const MEASURE_SCRIPT = new URL('./measure.ts', import.meta.url);
/** With it, `surefoot` is the built package that a game gets, and not the source. */
const BUILT = { TSX_TSCONFIG_PATH: fileURLToPath(new URL('./built.tsconfig.json', import.meta.url)) };
/** These reach into the source, so all that they run must be that. */
const FROM_SOURCE = ['kernels', 'scale', 'churn', 'garbage'];
/** When V8 optimises on another thread, crashcat's collision test stays ten times as slow in about one run of four. */
const STEADY_OPTIMISER = '--no-concurrent-recompilation';

/** A new process each, because code that the JIT has shaped for one scene can be slow in the next. */
async function measureInNode(name: string, settings: Settings): Promise<Report> {
  const env = { ...process.env, ...(FROM_SOURCE.includes(name) ? {} : BUILT) };
  const hasPeers = SCENE_NAMES.includes(name) && !settings.against;
  const execArgv = hasPeers ? [...process.execArgv, STEADY_OPTIMISER] : process.execArgv;
  const child = fork(MEASURE_SCRIPT, [name, JSON.stringify(settings)], { env, execArgv });
  let report: Report = { text: '' };
  child.on('message', (message: Report) => (report = message));
  const [status] = await once(child, 'close');
  if (status !== 0) throw new MeasurementFailure(report.text);
  return report;
}

/** Runs measurements one after another, and remembers those that failed. */
export class Runner {
  readonly failed: string[] = [];
  private chromium: Chromium | undefined;

  async measure(label: string, name: string, settings: Settings): Promise<Report | undefined> {
    try {
      return await (settings.physx
        ? (await this.openChromium()).measure(name, settings)
        : measureInNode(name, settings));
    } catch (error) {
      if (!(error instanceof MeasurementFailure)) throw error;
      console.error(`${label}: ${error.message}`);
      this.failed.push(label);
      return undefined;
    }
  }

  async close(): Promise<void> {
    await this.chromium?.close();
  }

  private async openChromium(): Promise<Chromium> {
    if (!this.chromium) {
      this.chromium = await (await import('./page/chromium.js')).Chromium.open();
      console.log(`Chromium ${this.chromium.version}`);
    }
    return this.chromium;
  }
}
