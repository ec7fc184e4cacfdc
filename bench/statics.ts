import { type Body, type BodyOptions, create_world, type World } from 'surefoot';
import type { Simulation } from './contender.js';
import { build } from './contenders/surefoot.js';
import { timeCallsInTurns } from './repeat.js';
import { LEAD_IN_TICKS } from './scene.js';
import { SCENES } from './scenes.js';
import { formatTable } from './table.js';
import { type Frame, recordTape } from './tape.js';
import { startStopwatch } from './timing.js';

// The same match with and without a large level. The level lies under the decks, so that the trees must be searched
// and the characters still do the same in both.

const STATIC_BODIES = 50_000;
/** Calls between two readings of the clock. */
const CALLS = 500;
/** As far back as a rollback goes, and as long as a projectile lives. */
const TICKS_APART = 8;
const BOX = { type: 'box', half_extents: [0.5, 0.5, 0.5] } as const;
const FAR = [0, 0, 500] as const;

function boxAt(index: number): BodyOptions {
  const side = Math.ceil(Math.sqrt(STATIC_BODIES));
  // One in each row stands high and to the side, so the level's bounds take in the match.
  const isTower = index % side === 0;
  return { shape: BOX, position: [2 * (index % side) - side, 2 * Math.floor(index / side) - side, isTower ? 50 : -30] };
}

interface Match {
  world: World;
  simulation: Simulation;
  tape: Frame[];
  /** A static body that the game moves about. */
  marker: Body;
}

async function createMatch(count: number): Promise<Match> {
  const scene = SCENES.match();
  const worlds: World[] = [];
  const simulation = await build(scene, (world) => {
    for (let index = 0; index < count; index++) world.add_body(boxAt(index));
    worlds.push(world);
    return () => {};
  });
  const [world] = worlds;
  const marker = world.add_body({ shape: BOX, position: FAR });
  const tape = recordTape(scene);
  for (const frame of tape.slice(0, LEAD_IN_TICKS)) simulation.step(frame);
  return { world, simulation, tape: tape.slice(LEAD_IN_TICKS, LEAD_IN_TICKS + CALLS), marker };
}

/** Makes what is timed: `CALLS` calls. It is given a way to build a twin. */
type Workload = (match: Match, createTwin: () => Promise<Match>) => Promise<() => void> | (() => void);
/** Makes what the game does before each step. */
type Editor = (match: Match) => (tick: number) => void;

function repeated(call: (count: number) => void): () => void {
  return () => {
    for (let count = 0; count < CALLS; count++) call(count);
  };
}

function spawning(options: Partial<BodyOptions>): Editor {
  return ({ world }) => {
    const flying: Body[] = [];
    return (tick) => {
      if (tick >= TICKS_APART) flying[tick % TICKS_APART].remove();
      flying[tick % TICKS_APART] = world.add_body({ shape: BOX, position: FAR, ...options });
    };
  };
}

const idle: Editor = () => () => {};
const teleporting: Editor =
  ({ marker }) =>
  (tick) =>
    marker.teleport([tick, 0, 500]);
const flying = spawning({ motion: { type: 'velocity', linear: [30, 0, 0] } });

function stepping(editor: Editor): Workload {
  return (match) => {
    const { world, simulation, tape } = match;
    const [start, edit] = [world.save(), editor(match)];
    return repeated((tick) => {
      if (tick === 0) world.restore(start);
      edit(tick);
      simulation.step(tape[tick]);
    });
  };
}

/** Two states of the match, some ticks apart. */
function twoStates(match: Match, editor: Editor): Uint8Array[] {
  const edit = editor(match);
  return [0, TICKS_APART].map((first) => {
    for (let tick = first; tick < first + TICKS_APART; tick++) {
      edit(tick);
      match.simulation.step(match.tape[tick]);
    }
    return match.world.save();
  });
}

function restoring(editor: Editor): Workload {
  return (match) => {
    const states = twoStates(match, editor);
    return repeated((count) => match.world.restore(states[count & 1]));
  };
}

const WORKLOADS: Record<string, Workload> = {
  step: stepping(idle),
  hash: ({ world }) => repeated(() => world.hash()),
  'save()': ({ world }) => repeated(() => world.save()),
  'save(into)': ({ world }) => {
    const into = world.save();
    return repeated(() => world.save(into));
  },
  restore: restoring(idle),
  'restore in a twin': async (match, createTwin) => {
    const [states, twin] = [twoStates(match, idle).map((state) => state.slice()), await createTwin()];
    return repeated((count) => twin.world.restore(states[count & 1]));
  },
  'add and remove a static body, and step': stepping(spawning({})),
  'add and remove a mover, and step': stepping(flying),
  'teleport a static body, and step': stepping(teleporting),
  'add and remove a static body, and save': (match) => {
    const edit = spawning({})(match);
    let [into, tick] = [match.world.save(), 0];
    return repeated((count) => {
      if (count % 50 === 0) match.world.step();
      edit(tick++);
      into = match.world.save(into);
    });
  },
  'restore past 8 static bodies that came and went': restoring(spawning({})),
  'restore past 8 movers that came and went': restoring(flying),
  'restore past a teleport': restoring(teleporting),
};

async function measureRatio(name: string, rounds: number): Promise<string[]> {
  const matches: Match[] = [];
  const batches: (() => void)[] = [];
  for (const count of [0, STATIC_BODIES]) {
    const create = async (): Promise<Match> => matches[matches.push(await createMatch(count)) - 1];
    batches.push(await WORKLOADS[name](await create(), create));
  }
  const [none, many] = (await timeCallsInTurns(batches, rounds)).map(({ median }) => median / CALLS);
  for (const { world } of matches) world.dispose();
  return [name, none.toFixed(2), many.toFixed(2), (many / none).toFixed(2)];
}

/** Microseconds for each body, with falling ids and a ray after each call. */
async function measureEdits(count: number, options: Partial<BodyOptions>): Promise<string[]> {
  const world = await create_world();
  const timeEach = (edit: (index: number) => void): string => {
    const read = startStopwatch();
    for (let index = 0; index < count; index++) {
      edit(index);
      world.raycast([0, 0, 0], [0, 0, -1]);
    }
    return (read() / count).toFixed(1);
  };
  const adding = timeEach((index) => world.add_body({ ...boxAt(index), ...options, id: count - index }));
  world.step();
  const removing = timeEach((index) => world.get_body(index + 1)?.remove());
  world.dispose();
  return [adding, removing];
}

export async function printStatics(rounds: number): Promise<void> {
  console.log(`statics: ${SCENES.match().summary}, with and without ${STATIC_BODIES} static boxes\n`);
  const ratios: string[][] = [];
  for (const name of Object.keys(WORKLOADS)) ratios.push(await measureRatio(name, rounds));
  console.log(formatTable(['call', 'µs without', 'µs with', 'with / without'], ratios));
  const edits: string[][] = [];
  for (const count of [STATIC_BODIES / 16, STATIC_BODIES / 4, STATIC_BODIES]) {
    const movers = await measureEdits(count, { motion: { type: 'driven' } });
    edits.push([String(count), ...(await measureEdits(count, {})), ...movers]);
  }
  console.log('\nµs for each body, in one tick, with falling ids and a ray after each call\n');
  console.log(formatTable(['bodies', 'add static', 'remove static', 'add mover', 'remove mover'], edits));
}
