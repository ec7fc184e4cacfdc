import { type Timing, timesFaster } from './timing.js';

/** What the first run of a measurement has found out, and later ones need not find again. */
export interface Plan {
  /** The characters that leave the level. */
  fallers: number[];
  /** The names of the peers that may be the fastest. */
  rivals: string[];
}

/** What one run of a comparison comes to. */
export interface Figures {
  /** Microseconds by contender, with Surefoot first. */
  times: [name: string, microseconds: number][];
  /** Times faster than the fastest of the others. */
  ratio: number;
  plan: Plan;
}

/** The text to print, and the figures in it, if it is a comparison. */
export interface Report {
  text: string;
  figures?: Figures;
}

/** A peer that takes more than this many times as long as the fastest will not be the fastest in another run. */
const RIVAL_FACTOR = 1.6;

/** With no plan, all of them. Surefoot is the first. */
export function rivalsAmong<Each>(all: readonly Each[], nameOf: (each: Each) => string, plan?: Plan): Each[] {
  return all.filter((each, index) => index === 0 || !plan || plan.rivals.includes(nameOf(each)));
}

/** Of contenders that took turns, with Surefoot first. */
export function figuresOf(names: readonly string[], timings: readonly Timing[], fallers: number[] = []): Figures {
  const ratios = timings.slice(1).map((peer) => timesFaster(timings[0], peer));
  const ratio = Math.min(...ratios);
  return {
    times: names.map((name, index) => [name, timings[index].median]),
    ratio,
    plan: { fallers, rivals: names.slice(1).filter((_, index) => ratios[index] <= RIVAL_FACTOR * ratio) },
  };
}
