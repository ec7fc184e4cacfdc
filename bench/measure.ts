// The process that main.ts starts for one measurement. Its arguments are a name and settings as JSON.

import { ADAPTER_MEASUREMENTS } from './adapter.js';
import { MeasurementFailure } from './failure.js';
import type { SceneSettings } from './measure-scene.js';
import { NET_MEASUREMENTS } from './net/index.js';
import { PROP_PREFIX } from './props/scenes.js';
import { SCENES } from './scenes.js';
import { formatTable } from './table.js';

async function printKernels(): Promise<void> {
  console.log('kernels: nanoseconds a call, inside WebAssembly\n');
  const { measureKernels } = await import('./kernels.js');
  const rows = (await measureKernels()).map(({ name, nanoseconds }) => [name, nanoseconds.toFixed(1)]);
  console.log(formatTable(['kernel', 'ns'], rows));
}

async function printScene(name: string, settings: SceneSettings): Promise<void> {
  const scene = SCENES[name]();
  console.log(`${name}: ${scene.summary}; all must end within ${scene.positionTolerance} m of each other\n`);
  const { measureScene } = await import('./measure-scene.js');
  console.log(await measureScene(scene, settings));
}

async function printProps(name: string, { rounds, survey }: SceneSettings): Promise<void> {
  const { measureProps } = await import('./props/index.js');
  console.log(await measureProps(name.slice(PROP_PREFIX.length), rounds, survey));
}

const [name, settings] = process.argv.slice(2);
const { against } = JSON.parse(settings);
try {
  if (against) await (await import('./paired.js')).printPaired(name, against, JSON.parse(settings));
  else if (name === 'kernels') await printKernels();
  else if (name === 'mesh') await (await import('./mesh.js')).printMesh(JSON.parse(settings));
  else if (name === 'crowd') await (await import('./crowd.js')).printCrowd(JSON.parse(settings));
  else if (name === 'crush') await (await import('./crush.js')).printCrush(JSON.parse(settings));
  else if (name === 'replay') await (await import('./replay.js')).printReplays(JSON.parse(settings).rounds);
  else if (name === 'snapshot') await (await import('./snapshot.js')).printSnapshots(JSON.parse(settings).rounds);
  else if (name === 'statics') await (await import('./statics.js')).printStatics(JSON.parse(settings).rounds);
  else if (name === 'scale') await (await import('./scale.js')).printScale();
  else if (name === 'churn') await (await import('./churn.js')).printChurn();
  else if (name === 'garbage') await (await import('./garbage.js')).printGarbage();
  else if (name.startsWith(PROP_PREFIX)) await printProps(name, JSON.parse(settings));
  else if (name in ADAPTER_MEASUREMENTS) console.log(await ADAPTER_MEASUREMENTS[name](JSON.parse(settings).rounds));
  else if (name in NET_MEASUREMENTS) console.log(await NET_MEASUREMENTS[name]());
  else await printScene(name, JSON.parse(settings));
} catch (error) {
  if (!(error instanceof MeasurementFailure)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
