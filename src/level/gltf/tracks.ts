import type { Path } from '../json.js';
import { MAX_ANIMATED_POSES } from '../limits.js';
import type { GltfData } from './data.js';
import { dotParts, lerp, normalize, slerp } from './frames.js';

/** Ticks. A time this near to a whole tick is that tick: the file has it only as a 32-bit float. */
const TICK_ROUNDING = 0.002;
/** Samples of one span of a spline. That many follow it to a hundred-thousandth of its height. */
const MAX_SPAN_SAMPLES = 256;

function toTicks(seconds: number, tickRate: number): number {
  const [exact, whole] = [seconds * tickRate, Math.round(seconds * tickRate)];
  return Math.abs(exact - whole) < TICK_ROUNDING ? whole : exact;
}

interface Keys {
  interpolation: 'LINEAR' | 'STEP' | 'CUBICSPLINE';
  /** In ticks, and never falling. */
  times: number[];
  /** For a spline, each value lies between its two tangents. */
  values: ArrayLike<number>;
  /** 4 for a rotation. */
  width: number;
}

/** One animated property of a node, as the glTF standard interpolates it. */
export class Track {
  readonly #keys: Keys;
  readonly #tickRate: number;

  constructor(keys: Keys, tickRate: number) {
    this.#keys = keys;
    this.#tickRate = tickRate;
  }

  get isStepped(): boolean {
    return this.#keys.interpolation === 'STEP';
  }

  /** Whether it ever leaves `value` by more than `tolerance`, in any part. */
  leaves(value: readonly number[], tolerance: number): boolean {
    const { times, width, interpolation } = this.#keys;
    const goal = width === 4 ? normalize(value) : value;
    return times.some((_, key) => {
      const parts = this.#value(key);
      const sign = width === 4 && dotParts(parts, goal) < 0 ? -1 : 1;
      const tangents =
        interpolation === 'CUBICSPLINE' ? [...this.#element(3 * key), ...this.#element(3 * key + 2)] : [];
      return [...parts.map((part, at) => sign * part - goal[at]), ...tangents].some((gap) => Math.abs(gap) > tolerance);
    });
  }

  sample(time: number): number[] {
    const { times, width, interpolation } = this.#keys;
    let [key, beyond] = [0, times.length];
    while (beyond - key > 1) {
      const middle = (key + beyond) >> 1;
      if (times[middle] <= time) key = middle;
      else beyond = middle;
    }
    const from = this.#value(key);
    if (interpolation === 'STEP' || time <= times[key] || beyond === times.length) return from;
    const [to, span] = [this.#value(beyond), times[beyond] - times[key]];
    const share = (time - times[key]) / span;
    if (interpolation === 'LINEAR') {
      // A hold must be exact, to be known as one.
      if (from.every((part, at) => part === to[at])) return from;
      return width === 4 ? slerp(from, to)(share) : lerp(from, to, share);
    }
    const [leaving, arriving] = [this.#element(3 * key + 2), this.#element(3 * beyond)];
    const bow = (share * (1 - share) * span) / this.#tickRate;
    const parts = lerp(from, to, share * share * (3 - 2 * share)).map(
      (part, at) => part + bow * ((1 - share) * leaving[at] - share * arriving[at]),
    );
    return width === 4 ? normalize(parts) : parts;
  }

  /** Times between which it is as good as even, for a reader who looks once a tick. */
  *cornerTimes(): Generator<number> {
    const { times, width, interpolation } = this.#keys;
    for (const [key, time] of times.entries()) {
      const before = times[key - 1] ?? time;
      if (key > 0 && (interpolation === 'STEP' || before === time)) {
        yield Math.ceil(time) - 1;
        yield Math.ceil(time);
        continue;
      }
      if (times[key + 1] !== time) yield time;
      // Half a turn could go either way round, so anything over a quarter is halved.
      const isWide =
        width === 4 && key > 0 && Math.abs(dotParts(this.#value(key - 1), this.#value(key))) < Math.SQRT1_2;
      if (interpolation === 'LINEAR' && isWide) yield (before + time) / 2;
      if (interpolation !== 'CUBICSPLINE') continue;
      const stride = Math.ceil((time - before) / MAX_SPAN_SAMPLES);
      for (let tick = Math.floor(before) + 1; tick < time; tick += stride) yield tick;
    }
  }

  #element(at: number): number[] {
    const { values, width } = this.#keys;
    return Array.from({ length: width }, (_, part) => values[width * at + part]);
  }

  #value(key: number): number[] {
    const { interpolation, width } = this.#keys;
    const parts = this.#element(interpolation === 'CUBICSPLINE' ? 3 * key + 1 : key);
    return width === 4 ? normalize(parts) : parts;
  }
}

/** Seconds. The longest path. */
const MAX_SECONDS = 1_000_000;

/** Reads the samplers of one file. */
export class TrackReader {
  readonly #data: GltfData;
  readonly #tickRate: number;
  readonly #durations = new Map<number, number>();
  #poseCount = 0;

  constructor(data: GltfData, tickRate: number) {
    this.#data = data;
    this.#tickRate = tickRate;
  }

  /** Counts the poses about to be worked out for the field at `path`: many nodes may share one long sampler. */
  spend(poses: number, path: Path): void {
    this.#poseCount += poses;
    if (this.#poseCount > MAX_ANIMATED_POSES)
      throw this.#data.file.blame(...path)(
        'limit_exceeded',
        `The animations have more than ${MAX_ANIMATED_POSES} poses.`,
      );
  }

  /** In ticks: to the last key of any of its channels. */
  async readDuration(animation: number): Promise<number> {
    let duration = this.#durations.get(animation);
    if (duration !== undefined) return duration;
    duration = 0;
    for (const [at, { input }] of this.#data.gltf.animations[animation].samplers.entries()) {
      const times = await this.#data.read(input, 'SCALAR', ['animations', animation, 'samplers', at, 'input']);
      const last = times[times.length - 1];
      if (last <= MAX_SECONDS) duration = Math.max(duration, toTicks(last, this.#tickRate));
    }
    this.#durations.set(animation, duration);
    return duration;
  }

  async readTrack(animation: number, channel: number, width: 3 | 4): Promise<Track> {
    const data = this.#data;
    const { channels, samplers } = data.gltf.animations[animation];
    const { sampler } = channels[channel];
    const from = ['animations', animation, 'channels', channel, 'sampler'];
    const { input, output, interpolation } = data.pick(samplers, 'samplers', sampler, from);
    const path = ['animations', animation, 'samplers', sampler];
    const blame = data.file.blame(...path);
    const seconds = await data.read(input, 'SCALAR', [...path, 'input']);
    // Only looked through, unless it moves, which is far less work than a pose.
    this.spend(seconds.length / 10, path);
    const values = await data.read(output, `VEC${width}`, [...path, 'output']);
    const [stride, first] = interpolation === 'CUBICSPLINE' ? [3 * width, width] : [width, 0];
    if (seconds.length === 0 || values.length !== stride * seconds.length)
      throw blame('damaged_data', `It has ${seconds.length} times, and ${values.length / stride} values.`);
    const times = Array.from(seconds, (time, key) => {
      if (!(Math.abs(time) <= MAX_SECONDS) || time < seconds[key - 1])
        throw blame('damaged_data', `Its times must rise, up to ${MAX_SECONDS} s, and key ${key} is at ${time}.`);
      const parts = Array.from({ length: stride }, (_, part) => values[stride * key + part]);
      const isNoRotation = width === 4 && parts.slice(first, first + width).every((part) => part === 0);
      if (isNoRotation || !parts.every(Number.isFinite)) throw blame('damaged_data', `Key ${key} has no valid value.`);
      return toTicks(time, this.#tickRate);
    });
    return new Track({ interpolation, times, values, width }, this.#tickRate);
  }
}
