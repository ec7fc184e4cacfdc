import * as crashcat from 'crashcat';
import type { World } from 'surefoot';
import type { Simulation } from './contender.js';
import { simulate } from './contenders/jolt.js';
import { type Jolt, loadJolt } from './contenders/jolt-module.js';
import { buildLevel, createController, loadRapier } from './contenders/rapier-world.js';
import { build } from './contenders/surefoot.js';
import { figuresOf, type Report, rivalsAmong } from './figures.js';
import type { SceneSettings } from './measure-scene.js';
import { timeCallsInTurns } from './repeat.js';
import { CHARACTER, LEAD_IN_TICKS, type Scene } from './scene.js';
import { SCENES } from './scenes.js';
import { formatTable } from './table.js';
import { recordTape } from './tape.js';
import { summarize, type Timing, timesFaster } from './timing.js';

// Surefoot and Jolt save the present state of a match and restore an older one, as a rollback does. The other two
// restore the same state, of characters that have not moved, which can only favour them.

/** Between two readings of the clock. */
const ROUND_TRIPS = 100;
/** Surefoot does less for a body that is where it was, so every deck must have moved in between. */
const TICKS_APART = 8;

type Entry = [label: string, roundTrip: () => void];

/** Plays into the match, and returns a round trip that swaps the present state with one from some ticks before. */
function swapping<State>(
  scene: Scene,
  simulation: Simulation,
  save: (into?: State) => State,
  restore: (state: State) => void,
): () => void {
  const tape = recordTape(scene);
  for (const frame of tape.slice(0, LEAD_IN_TICKS)) simulation.step(frame);
  let other = save();
  for (const frame of tape.slice(LEAD_IN_TICKS, LEAD_IN_TICKS + TICKS_APART)) simulation.step(frame);
  let spare = save();
  return () => {
    const present = save(spare);
    restore(other);
    spare = other;
    other = present;
  };
}

export async function surefootRoundTrip(scene: Scene, builder: typeof build = build): Promise<Entry> {
  const worlds: World[] = [];
  const simulation = await builder(scene, (world) => {
    worlds.push(world);
    return () => {};
  });
  const [world] = worlds;
  const roundTrip = swapping<Uint8Array>(
    scene,
    simulation,
    (into) => world.save(into),
    (bytes) => world.restore(bytes),
  );
  return [`Surefoot (${world.save().length} bytes, checksummed and validated)`, roundTrip];
}

async function jolt(scene: Scene): Promise<Entry> {
  const module = await loadJolt('simd');
  const simulation = simulate(module, scene, { restWithoutGravity: true });
  const { world, characters } = simulation;
  const save = (recorder = new module.StateRecorderImpl()): Jolt.StateRecorderImpl => {
    recorder.Clear();
    world.system.SaveState(recorder);
    for (const character of characters) character.SaveState(recorder);
    return recorder;
  };
  const restore = (recorder: Jolt.StateRecorderImpl): void => {
    recorder.Rewind();
    if (!world.system.RestoreState(recorder)) throw new Error('Jolt did not restore its state.');
    for (const character of characters) character.RestoreState(recorder);
  };
  return ['Jolt (SIMD build, SaveState and RestoreState)', swapping(scene, simulation, save, restore)];
}

/** It has no snapshots. Its manual's way is JSON. */
function crashcatByJson(scene: Scene): Entry {
  const { addBroadphaseLayer, addObjectLayer, box, capsule, kcc, MotionType, rigidBody } = crashcat;
  crashcat.registerShapes([box.def, capsule.def]);
  const settings = crashcat.createWorldSettings();
  const objectLayer = addObjectLayer(settings, addBroadphaseLayer(settings));
  const world = crashcat.createWorld(settings);
  for (const { halfExtents, poseAt } of scene.decks) {
    const [x, y, z] = poseAt(0);
    const shape = box.create({ halfExtents });
    rigidBody.create(world, { shape, position: [x, y, z], motionType: MotionType.KINEMATIC, objectLayer });
  }
  const shape = capsule.create({ halfHeightOfCylinder: CHARACTER.halfHeight, radius: CHARACTER.radius });
  const characters = scene.walkers.map(({ start }) => kcc.create({ shape }, [...start], [0, 0, 0, 1]));
  return ['crashcat (JSON.stringify and JSON.parse)', () => JSON.parse(JSON.stringify({ world, characters }))];
}

/** A restored world is a new one, which needs a new controller. What the game keeps of each character is left out. */
async function rapier(scene: Scene): Promise<Entry> {
  const module = await loadRapier('simd');
  let { world } = buildLevel(module, scene, { shareCapsule: true, carryInScript: true });
  const roundTrip = (): void => {
    const bytes = world.takeSnapshot();
    world.free();
    world = module.World.restoreSnapshot(bytes);
    createController(world);
  };
  return ['Rapier (SIMD build, takeSnapshot and restoreSnapshot)', roundTrip];
}

export function batchOf(roundTrip: () => void): () => void {
  return () => {
    for (let count = 0; count < ROUND_TRIPS; count++) roundTrip();
  };
}

export function perRoundTrip({ samples }: Timing): Timing {
  return summarize(samples.map((time) => time / ROUND_TRIPS));
}

export async function measureSnapshots({ rounds, plan }: SceneSettings): Promise<Report> {
  const scene = SCENES.match();
  const nameOf = ([label]: Entry): string => label.split(' ')[0];
  const all = [await surefootRoundTrip(scene), await jolt(scene), crashcatByJson(scene), await rapier(scene)];
  const entries = rivalsAmong(all, nameOf, plan);
  const batches = entries.map(([, roundTrip]) => batchOf(roundTrip));
  const timings = (await timeCallsInTurns(batches, rounds)).map(perRoundTrip);
  const figures = figuresOf(entries.map(nameOf), timings);
  const rows = timings.map((timing, index) => {
    const [median, min, max] = [timing.median, timing.min, timing.max].map((time) => time.toFixed(2));
    return [
      entries[index][0],
      median,
      `${min}-${max}`,
      `${(figures.ratio / timesFaster(timings[0], timing)).toFixed(2)}x`,
    ];
  });
  const table = formatTable(['contender', 'µs to save and restore', 'min-max', 'vs fastest peer'], rows);
  return { text: `${scene.summary}\n\n${table}`, figures };
}
