import type { Contender, Simulation } from './contender.js';
import { LEAD_IN_TICKS, type Scene } from './scene.js';
import type { Frame } from './tape.js';

/** CPU microseconds that a sample lasts at least, so that even a clock that ticks at 64 Hz can time it. */
const SAMPLE_MICROSECONDS = 250_000;
/** CPU microseconds of stepping before any sample counts, for JavaScript and WebAssembly to be optimised. */
const WARM_UP_MICROSECONDS = 1_500_000;
/** Work between two readings of the clock, which makes the cost of reading it vanish. */
const STRETCH_CHARACTER_TICKS = 20_000;

/** Microseconds per character-tick. */
export interface Timing {
  median: number;
  min: number;
  max: number;
}

/** CPU time, unlike the wall clock, leaves out the time that other programs had the core. */
function cpuMicroseconds(): number {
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

/**
 * Plays the tape over and over. Each pass has a new world, because characters that walked on for ever would
 * leave their decks. Building it and playing the lead-in are not timed.
 */
class Player {
  private readonly contender: Contender;
  private readonly scene: Scene;
  private readonly tape: readonly Frame[];
  private simulation: Simulation | undefined;
  private tick = 0;

  constructor(contender: Contender, scene: Scene, tape: readonly Frame[]) {
    this.contender = contender;
    this.scene = scene;
    this.tape = tape;
  }

  /** Steps for at least the given time, and returns the microseconds per character-tick. */
  async sample(microseconds: number): Promise<number> {
    const characters = this.scene.walkers.length;
    let spent = 0;
    let ticks = 0;
    while (spent < microseconds) {
      const simulation = this.simulation ?? (await this.rewind());
      const stretch = this.tape.slice(this.tick, this.tick + Math.ceil(STRETCH_CHARACTER_TICKS / characters));
      const start = cpuMicroseconds();
      for (const frame of stretch) simulation.step(frame);
      spent += cpuMicroseconds() - start;
      ticks += stretch.length;
      this.tick += stretch.length;
      if (this.tick === this.tape.length) this.dispose();
    }
    return spent / (ticks * characters);
  }

  dispose(): void {
    this.simulation?.dispose();
    this.simulation = undefined;
  }

  private async rewind(): Promise<Simulation> {
    this.simulation = await this.contender.build(this.scene);
    for (this.tick = 0; this.tick < LEAD_IN_TICKS; this.tick++) this.simulation.step(this.tape[this.tick]);
    return this.simulation;
  }
}

export function summarize(samples: readonly number[]): Timing {
  const sorted = samples.toSorted((first, second) => first - second);
  const middle = (sorted.length - 1) / 2;
  return {
    median: (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2,
    min: sorted[0],
    max: sorted[sorted.length - 1],
  };
}

/** The contenders take turns, so that a slow spell of the machine falls on all of them. */
export async function timeInTurns(
  contenders: readonly Contender[],
  scene: Scene,
  tape: readonly Frame[],
  rounds: number,
): Promise<Timing[]> {
  const players = contenders.map((contender) => new Player(contender, scene, tape));
  const samples = players.map((): number[] => []);
  for (const player of players) await player.sample(WARM_UP_MICROSECONDS);
  for (let round = 0; round < rounds; round++) {
    for (const [index, player] of players.entries()) samples[index].push(await player.sample(SAMPLE_MICROSECONDS));
  }
  for (const player of players) player.dispose();
  return samples.map(summarize);
}
