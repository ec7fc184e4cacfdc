import { Random } from './random.js';

// Copies of a game in one process read the same clock within a millisecond, and round `Math.sin` alike. So while a
// game's code runs, what differs between real machines is made to differ between the copies: widely, and by the seed.
// Reading these is no fault in itself. A game may time its hooks, or make meshes with random names.

/** `usual` is like any machine. The others lie to either side of it, so that any threshold falls between two of them. */
export type Leaning = 'usual' | 'low' | 'high';

const DAY = 86_400_000;

interface Clock {
  /** Milliseconds since 1970 at tick 0, and how they pass. The odd digits make every remainder differ too. */
  start: number;
  speed: number;
  /** With each reading, so that a loop which waits for the clock ends. */
  step: number;
}

const CLOCKS: Readonly<Record<Leaning, Clock>> = {
  usual: { start: 20_000 * DAY, speed: 1, step: 0.01 },
  low: { start: 10_003 * DAY + 18_721_333, speed: 0, step: 0.001 },
  high: { start: 40_001 * DAY + 49_043_777, speed: 997, step: 61_007 },
};

/** The share of a leaning machine's draws that are at its end of the range. Not all, since a game may draw until two differ. */
const EXTREME_SHARE = 0.75;
const NEAR_THE_END = 2 ** -32;
/** Real engines differ by a last bit, which only now and then survives the core's rounding. This much always does. */
const ROUNDING = 2 ** -12;
const INEXACT =
  'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 log1p log2 pow sin sinh tan tanh';

/** What one copy of a game finds around it. */
export class Ambient {
  /** Seconds since the world began. */
  seconds = 0;
  private readonly leaning: Leaning;
  private readonly draws: Random;
  private readonly onUse: (name: string) => void;
  private readings = 0;
  private hasDrawn = false;

  constructor(leaning: Leaning, seed: number, onUse: (name: string) => void) {
    this.leaning = leaning;
    this.draws = new Random(seed, Object.keys(CLOCKS).indexOf(leaning));
    this.onUse = onUse;
  }

  /** Runs some of the game's code, inside `withAmbients`. */
  run<Result>(call: () => Result): Result {
    const outer = present;
    present = this;
    this.hasDrawn = false;
    try {
      return call();
    } finally {
      present = outer;
    }
  }

  random(): number {
    this.onUse('Math.random');
    const isExtreme = this.leaning !== 'usual' && (!this.hasDrawn || this.draws.chance(EXTREME_SHARE));
    this.hasDrawn = true;
    if (!isExtreme) return this.draws.next();
    return this.leaning === 'low' ? NEAR_THE_END : 1 - NEAR_THE_END;
  }

  now(name: string): number {
    this.onUse(name);
    const { start, speed, step } = CLOCKS[this.leaning];
    return start + 1000 * speed * this.seconds + step * this.readings++;
  }

  /** Engines agree where the answer is plain, as for `Math.pow(2, 3)` or `Math.cos(0)`. */
  round(name: string, result: number): number {
    if (Number.isInteger(result * 2 ** 16)) return result;
    this.onUse(name);
    // Towards zero, so that a sine stays within 1.
    return this.leaning === 'usual' ? result : result * (1 - ROUNDING);
  }
}

let present: Ambient | undefined;

type Undo = () => void;

/** Puts a proxy in the place of a global function. */
function divert<Callable extends object>(holder: object, key: string, traps: ProxyHandler<Callable>): Undo {
  const own = Object.getOwnPropertyDescriptor(holder, key);
  const value = new Proxy(Reflect.get(holder, key) as Callable, traps);
  Reflect.defineProperty(holder, key, { value, configurable: true, writable: true });
  return () => (own ? Reflect.defineProperty(holder, key, own) : Reflect.deleteProperty(holder, key));
}

function divertCalls(holder: object, key: string, fake: (ambient: Ambient, real: () => number) => number): Undo {
  return divert<() => number>(holder, key, {
    apply(target, _, given) {
      const real = (): number => Reflect.apply(target, holder, given);
      return present ? fake(present, real) : real();
    },
  });
}

function divertAll(): Undo {
  const undos = [
    divertCalls(Math, 'random', (ambient) => ambient.random()),
    ...INEXACT.split(' ').map((key) => divertCalls(Math, key, (ambient, real) => ambient.round(`Math.${key}`, real()))),
    divertCalls(performance, 'now', (ambient) => ambient.now('performance.now') - CLOCKS.low.start),
    divertCalls(Date, 'now', (ambient) => Math.floor(ambient.now('Date.now'))),
    divert<DateConstructor>(globalThis, 'Date', {
      construct: (target, given, maker) =>
        Reflect.construct(target, present && given.length === 0 ? [present.now('new Date')] : given, maker),
    }),
  ];
  return () => {
    for (const undo of undos) undo();
  };
}

/** `play` must not wait for anything, so no other code runs while the globals are diverted. */
export function withAmbients<Result>(play: () => Result): Result {
  const undo = divertAll();
  try {
    return play();
  } finally {
    undo();
  }
}

/** Turns of the microtask queue: far more than a few `await`s of `create_world` take. */
const MOST_TURNS = 200;

/**
 * Calls an async function of the game's. The globals stay diverted only while it goes on without waiting for a timer or
 * a file, since other code would run then. No two calls may overlap.
 */
export async function createWithin<Made>(ambient: Ambient, create: () => Made | Promise<Made>): Promise<Made> {
  const undo = divertAll();
  present = ambient;
  let isSettled = false;
  const made = (async () => create())();
  const settle = (): boolean => (isSettled = true);
  made.then(settle, settle);
  for (let turn = 0; turn < MOST_TURNS && !isSettled; turn++) await undefined;
  present = undefined;
  undo();
  return made;
}
