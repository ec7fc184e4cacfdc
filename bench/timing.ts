// Runs in Node and in a page.
import type { Contender } from './contender.js';
import { LEAD_IN_TICKS, type Scene } from './scene.js';
import type { Frame } from './tape.js';

/** Microseconds. Far shorter than a slow spell of a shared machine, and far longer than it takes to refill a cache. */
const TURN_MICROSECONDS = 25_000;
const TURNS_A_ROUND = 4;
/** Rounds that do not count, in which JavaScript and WebAssembly are optimised. */
const WARM_UP_ROUNDS = 5;
/** Microseconds between two readings of the clock, which makes the cost of reading it vanish. */
const STRETCH_MICROSECONDS = 5000;

/** In microseconds. */
export interface Timing {
  median: number;
  min: number;
  max: number;
  /** One for each turn. */
  samples: readonly number[];
}

/** Works for at least the given time, and says how long that was, and for how many units of work. */
export type Sampler = (microseconds: number) => Promise<[spent: number, units: number]>;

/** A page has no clock of CPU time. */
function cpuMicroseconds(): number {
  if (typeof process === 'undefined') return 1000 * performance.now();
  const { user, system } = process.cpuUsage();
  return user + system;
}

/**
 * Returns the function that gives the microseconds since. The wall clock also counts other programs, and CPU time
 * counts the compiler's and the collector's threads, so the smaller of the two is nearer to this thread's own.
 */
export function startStopwatch(): () => number {
  const cpuStart = cpuMicroseconds();
  const wallStart = performance.now();
  return () => Math.min(1000 * (performance.now() - wallStart), cpuMicroseconds() - cpuStart);
}

export function summarize(samples: readonly number[]): Timing {
  const sorted = samples.toSorted((first, second) => first - second);
  const middle = (sorted.length - 1) / 2;
  return {
    median: (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2,
    min: sorted[0],
    max: sorted[sorted.length - 1],
    samples,
  };
}

/** The median ratio of two that took turns. A slow spell of the machine cancels out of each. */
export function timesFaster(one: Timing, other: Timing): number {
  return summarize(one.samples.map((sample, turn) => other.samples[turn] / sample)).median;
}

/** Times for one unit of work. Where a unit outlasts a turn, a round has fewer turns. */
export async function takeTurns(samplers: readonly Sampler[], rounds: number): Promise<Timing[]> {
  const samples = samplers.map((): number[] => []);
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (let left = TURNS_A_ROUND * TURN_MICROSECONDS * samplers.length; left > 0; ) {
      for (const [index, sampler] of samplers.entries()) {
        const [spent, units] = await sampler(TURN_MICROSECONDS);
        left -= spent;
        if (round >= 0) samples[index].push(spent / units);
      }
    }
  }
  return samples.map(summarize);
}

/** A new world that is ready for the first timed tick. Ticks count from there. */
export interface Pass {
  play(from: number, to: number): void;
  dispose(): void;
}

/**
 * Plays the same ticks over and over. Each pass has a new world, because characters that walked on for ever would
 * leave their decks. Making it is not timed.
 */
export class Player {
  private readonly begin: () => Promise<Pass>;
  private readonly ticks: number;
  private readonly unitsATick: number;
  private pass: Pass | undefined;
  private tick = 0;
  private stretch = 1;

  constructor(begin: () => Promise<Pass>, ticks: number, unitsATick: number) {
    this.begin = begin;
    this.ticks = ticks;
    this.unitsATick = unitsATick;
  }

  readonly sample: Sampler = async (microseconds) => {
    let spent = 0;
    let played = 0;
    while (spent < microseconds) {
      this.pass ??= await this.begin();
      const end = Math.min(this.tick + this.stretch, this.ticks);
      const elapsed = startStopwatch();
      this.pass.play(this.tick, end);
      spent += elapsed();
      played += end - this.tick;
      this.tick = end;
      if (end === this.ticks) this.dispose();
    }
    this.stretch = Math.ceil((STRETCH_MICROSECONDS * played) / spent);
    return [spent, played * this.unitsATick];
  };

  dispose(): void {
    this.pass?.dispose();
    this.pass = undefined;
    this.tick = 0;
  }
}

export async function playInTurns(players: readonly Player[], rounds: number): Promise<Timing[]> {
  const samplers = players.map(({ sample }) => sample);
  const timings = await takeTurns(samplers, rounds);
  for (const player of players) player.dispose();
  return timings;
}

/** For each character in each tick. */
export function timeInTurns(
  contenders: readonly Contender[],
  scene: Scene,
  tape: readonly Frame[],
  rounds: number,
): Promise<Timing[]> {
  async function begin(contender: Contender): Promise<Pass> {
    const simulation = await contender.build(scene);
    const play = (from: number, to: number): void => {
      for (let tick = from; tick < to; tick++) simulation.step(tape[LEAD_IN_TICKS + tick]);
    };
    play(-LEAD_IN_TICKS, 0);
    return { play, dispose: () => simulation.dispose() };
  }
  const players = contenders.map((each) => new Player(() => begin(each), scene.timedTicks, scene.walkers.length));
  return playInTurns(players, rounds);
}
