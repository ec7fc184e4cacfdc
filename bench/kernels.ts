// Times the loops of bench/assembly/kernels.ts. The facade sets each world up, and is not timed.
import { compile } from '../scripts/compile.js';
import type { Body } from '../src/api/body.js';
import { World } from '../src/api/world.js';
import type { CoreExports } from '../src/host/instance.js';
import { Link } from '../src/host/link.js';
import type { Shape } from '../src/types.js';

const TICK_RATE = 60;
/** Long enough to dwarf the timer and the call into WebAssembly. */
const ROUND_MILLISECONDS = 10;
/** The engine optimises a hot function in the background, and uses the result from its next call. */
const WARM_UP_ROUNDS = 6;
const TIMED_ROUNDS = 9;

type Loop = (body: number, count: number) => bigint;
type LoopName = 'loopDelta' | 'loopPointVelocity' | 'loopTransfer' | 'loopCrush' | 'loopSolid' | 'loopTriangle';

interface Kernel {
  name: string;
  loop: LoopName;
  /** Returns the body that the loop works on. */
  setUp(world: World): Body;
  /** Whether the loop's sum shows that it did its job. By default, any sum but zero does. */
  isSound?(sum: bigint, count: number): boolean;
}

const BOX: Shape = { type: 'box', half_extents: [1, 0.8, 0.5] };
const GOLDEN = (1 + Math.sqrt(5)) / 2;
const ICOSAHEDRON: number[] = [-0.5, 0.5].flatMap((short) =>
  [-GOLDEN / 2, GOLDEN / 2].flatMap((long) => [0, short, long, short, long, 0, long, 0, short]),
);

function addPlatform(world: World): Body {
  const transfer = { horizontal: 0.8, upward: 0.5, downward: 0, max_speed: 1.5 };
  return world.add_body({ shape: BOX, motion: { type: 'driven' }, center_of_mass: [0.2, 0, 0.1], transfer });
}

/** A ceiling that has sunk onto a standing character. From then on it tries again, and holds, in every tick. */
function addPress(world: World): Body {
  world.add_body({ shape: BOX, position: [0, 0, -0.5] });
  const press = world.add_body({ shape: BOX, position: [0, 0, 3], motion: { type: 'velocity', linear: [0, 0, -1] } });
  world.add_character({ position: [0, 0, 1] });
  const events = Array.from({ length: 2 * TICK_RATE }, () => world.step()).flat();
  if (!events.some((event) => event.type === 'crush')) throw new Error('The press crushed nobody.');
  return press;
}

function closest(name: string, shape: Shape): Kernel {
  const loop = shape.type === 'mesh' ? 'loopTriangle' : 'loopSolid';
  return { name: `closest features: ${name}`, loop, setUp: (world) => world.add_body({ shape }) };
}

const KERNELS: Kernel[] = [
  { name: 'transform delta', loop: 'loopDelta', setUp: addPlatform },
  { name: 'contact-point velocity', loop: 'loopPointVelocity', setUp: addPlatform },
  { name: 'transfer', loop: 'loopTransfer', setUp: addPlatform },
  {
    name: 'crush (a whole tick)',
    loop: 'loopCrush',
    setUp: addPress,
    isSound: (held, count) => held === BigInt(count),
  },
  closest('box', BOX),
  closest('sphere', { type: 'sphere', radius: 1 }),
  closest('capsule', { type: 'capsule', radius: 0.5, half_height: 0.5 }),
  closest('cylinder', { type: 'cylinder', radius: 1, half_height: 0.5 }),
  closest('hull of 20 faces', { type: 'hull', points: ICOSAHEDRON }),
  closest('triangle', { type: 'mesh', vertices: [-1.5, -1, 0, 1.5, -1, 0.3, 0, 1.5, -0.2], indices: [0, 1, 2] }),
];

/** Unlike the wall clock, this stands still while a busy machine runs something else. */
function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The median nanoseconds a call. */
function measure(module: WebAssembly.Module, { name, loop, setUp, isSound = (sum) => sum !== 0n }: Kernel): number {
  const core = new WebAssembly.Instance(module).exports as unknown as CoreExports & Record<LoopName, Loop>;
  const body = core.findBody(setUp(new World(new Link(core, TICK_RATE, false))).id);
  const millisecondsFor = (count: number): number => {
    const start = cpuMilliseconds();
    const sum = core[loop](body, count);
    const elapsed = cpuMilliseconds() - start;
    if (!isSound(sum, count)) throw new Error(`The kernel '${name}' did not do its job.`);
    return elapsed;
  };
  let count = 1024;
  for (let round = 0; round < WARM_UP_ROUNDS; round++) {
    while (millisecondsFor(count) < ROUND_MILLISECONDS) count *= 2;
  }
  const rounds = Array.from({ length: TIMED_ROUNDS }, () => millisecondsFor(count)).sort((a, b) => a - b);
  return (rounds[TIMED_ROUNDS >> 1] * 1e6) / count;
}

export async function measureKernels(): Promise<{ name: string; nanoseconds: number }[]> {
  const module = await WebAssembly.compile(await compile('bench/assembly/kernels.ts', { target: 'release' }));
  return KERNELS.map((kernel) => ({ name: kernel.name, nanoseconds: measure(module, kernel) }));
}
