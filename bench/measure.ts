// The process that is started for one measurement. Its arguments are a name and settings as JSON.

import { MeasurementFailure } from './failure.js';
import type { Report } from './figures.js';
import { SCENE_NAMES, sceneNamed } from './named-scenes.js';
import { NET_MEASUREMENTS } from './net/index.js';
import { PROP_PREFIX } from './props/scenes.js';
import type { Settings } from './runner.js';
import { formatTable } from './table.js';

async function printKernels(): Promise<void> {
  console.log('kernels: nanoseconds a call, inside WebAssembly\n');
  const { measureKernels } = await import('./kernels.js');
  const rows = (await measureKernels()).map(({ name, nanoseconds }) => [name, nanoseconds.toFixed(1)]);
  console.log(formatTable(['kernel', 'ns'], rows));
}

async function compareScene(name: string, settings: Settings): Promise<Report> {
  const [{ levelOf }, { measureScene }, { contendersFor }] = await Promise.all([
    import('./mesh.js'),
    import('./measure-scene.js'),
    import('./peers.js'),
  ]);
  const scene = await sceneNamed(name, await levelOf(settings));
  return measureScene(contendersFor(scene, settings.survey), scene, settings);
}

async function compareProps(name: string, settings: Settings): Promise<Report | undefined> {
  if (settings.summary) return (await import('./prop-ratios.js')).measurePropRatio(name, settings);
  console.log(await (await import('./props/index.js')).measureProps(name, settings.rounds, settings.survey));
  return undefined;
}

/** Those that have no ratio for the summary print their own results. */
async function measure(name: string, settings: Settings): Promise<Report | undefined> {
  const { against, rounds } = settings;
  if (name === 'sockets') return (await import('./net/sockets.js')).measureSockets(settings);
  if (against) await (await import('./paired.js')).printPaired(name, against, settings);
  else if (SCENE_NAMES.includes(name)) return compareScene(name, settings);
  else if (name.startsWith(PROP_PREFIX)) return compareProps(name.slice(PROP_PREFIX.length), settings);
  else if (name === 'snapshot') return (await import('./snapshot.js')).measureSnapshots(settings);
  else if (name === 'jolt-riders') return (await import('./adapter.js')).measureRiders(settings);
  else if (name === 'jolt-statics') console.log(await (await import('./adapter.js')).measureStatics(rounds));
  else if (name === 'kernels') await printKernels();
  else if (name === 'crowd') await (await import('./crowd.js')).printCrowd(settings);
  else if (name === 'crush') await (await import('./crush.js')).printCrush(settings);
  else if (name === 'replay') await (await import('./replay.js')).printReplays(rounds);
  else if (name === 'statics') await (await import('./statics.js')).printStatics(rounds);
  else if (name === 'scale') await (await import('./scale.js')).printScale();
  else if (name === 'churn') await (await import('./churn.js')).printChurn();
  else if (name === 'garbage') await (await import('./garbage.js')).printGarbage();
  else console.log(await NET_MEASUREMENTS[name]());
  return undefined;
}

const [name, settings] = process.argv.slice(2);
const report = await measure(name, JSON.parse(settings)).catch((error): Report => {
  if (!(error instanceof MeasurementFailure)) throw error;
  process.exitCode = 1;
  return { text: error.message };
});
if (report) process.send?.(report);
