// What runs in a worker thread, where a case that hangs can be ended.
import { workerData } from 'piscina';
import type { LayoutTable } from '../../scripts/layout-table.js';
import { coreFrom, withExports } from '../differential/cores.js';
import { type Mismatch, paired } from '../differential/pair.js';
import type { Case } from './case.js';
import { drawCase } from './draw/draw.js';
import type { Mesh } from './draw/given-mesh.js';
import { type Outcome, playCase } from './play.js';
import { traceCase } from './trace.js';

export interface Cores {
  /** The one that is judged. */
  subject: Uint8Array;
  /** Follows it through every tick, restore and replay, and must give the same hashes and events. */
  reference?: { binary: Uint8Array; layout: LayoutTable };
}

export interface Draw {
  seed: number;
  ticks: number;
  family?: string;
  mesh?: Mesh;
}

const cores: Cores = workerData;
const subject = coreFrom(cores.subject);
const reference = cores.reference && { core: coreFrom(cores.reference.binary), layout: cores.reference.layout };

async function onCores<Result extends Outcome>(work: () => Promise<Result>): Promise<Result> {
  let first: Mismatch | undefined;
  const watcher = { onTick() {}, onMismatch: (mismatch: Mismatch) => (first ??= mismatch) };
  const outcome = await withExports(reference ? paired(subject, reference, watcher) : subject, work);
  if (first) {
    const detail = `${first.field} is ${first.expected} in the release core, and ${first.actual} in the debug core`;
    outcome.failures.push({ rule: 'release_core', tick: first.tick, detail });
  }
  return outcome;
}

export function play(given: Case): Promise<Outcome> {
  return onCores(() => playCase(given));
}

export function trace(given: Case): Promise<Outcome> {
  return onCores(() => traceCase(given));
}

export function drawAndPlay({ seed, ticks, family, mesh }: Draw): Promise<Outcome> {
  return play(drawCase(seed, ticks, family, mesh));
}
