import { viewOf } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { MAX_TICK } from '../generated/layout.js';
import { type Options, orDefault } from '../host/encoding/options.js';
import { checkInteger } from '../host/encoding/values.js';
import { type Chunk, ChunkKind, checkedChunksIn, checkHeader, chunksOf, damaged } from '../storage/container.js';
import { MAX_FILE_BYTES, parseWorld, type StoredWorld } from '../storage/stored-world.js';
import { type Keyframe, parseKeyframe } from './keyframe.js';
import { EntryLayout, MAX_GROWTH, MAX_REPEATED_BYTES, malformed, packedReader, unpackEntries } from './packing.js';

/** Steps: 46 hours at the default rate. */
export const DEFAULT_MAX_TICKS = 10_000_000;
/** A keyframe counts as at least this against `max_bytes`, which so bounds the list of them. */
const LEAST_KEYFRAME_BYTES = 4096;
export const LIMIT_OPTIONS: readonly string[] = ['max_ticks', 'max_bytes'];

export interface Limits {
  maxTicks: number;
  maxBytes: number;
}

export function checkLimits({ max_ticks, max_bytes }: Options): Limits {
  return {
    maxTicks: checkInteger(orDefault(max_ticks, DEFAULT_MAX_TICKS), 'max_ticks', 0, MAX_TICK),
    maxBytes: checkInteger(orDefault(max_bytes, MAX_FILE_BYTES), 'max_bytes', 0, Number.MAX_SAFE_INTEGER),
  };
}

export interface Entry {
  hash: bigint;
  commands: Uint8Array;
}

function* entriesIn(plain: Uint8Array): Generator<Entry> {
  const view = viewOf(plain);
  for (let at = 0; at < plain.length; ) {
    const start = at + EntryLayout.BYTES;
    const end = start > plain.length ? Infinity : start + view.getUint32(at + EntryLayout.length, true);
    if (end > plain.length) throw damaged('replay', 'a step runs past the end of its chunk');
    yield { hash: view.getBigUint64(at + EntryLayout.hash, true), commands: plain.subarray(start, end) };
    at = end;
  }
}

/** The chunks of steps up to a keyframe, or to the end. They are not listed, since there may be one for each step. */
interface Section {
  /** Where they start and stop in the file. */
  from: number;
  to: number;
  /** The steps up to its end. */
  end: number;
  keyframe?: Keyframe;
}

type Steps = Pick<Chunk, 'kind' | 'contents'>;

export function entriesOf({ kind, contents }: Steps): Generator<Entry> {
  return entriesIn(kind === ChunkKind.PackedSteps ? unpackEntries(contents) : contents);
}

/** The steps in a chunk and their plain length, without unpacking them. Counting stops just past `most`. */
function measure({ kind, contents }: Steps, most: number): [steps: number, bytes: number] {
  if (kind === ChunkKind.PackedSteps) {
    const reader = packedReader(contents);
    const [steps, bytes] = [reader.word(), reader.word()];
    if (bytes > MAX_GROWTH * contents.length + MAX_REPEATED_BYTES || steps > contents.length) throw malformed();
    return [steps, bytes];
  }
  let steps = 0;
  for (const _ of entriesIn(contents)) if (++steps > most) break;
  return [steps, contents.length];
}

export function tooLarge(found: string, option: string, limit: number): SurefootError {
  return new SurefootError('limit_exceeded', `The replay ${found}, over the limit of ${limit} that ${option} sets.`);
}

/** A replay's chunks, checked against their checksums and the limits. Steps stay packed until they are wanted. */
export class ReplayFile {
  readonly rules: number;
  readonly start: StoredWorld;
  readonly sections: Section[] = [];
  /** The last chunk that was sound, and the `End` entry once it is read. */
  lastChunk: Chunk;
  last: Entry | undefined;
  private readonly bytes: Uint8Array;
  private readonly limits: Limits;
  private readonly chunks: Generator<Chunk>;
  private plainBytes = 0;

  /** Reads as far as the world that the replay starts with. */
  constructor(bytes: Uint8Array, limits: Limits) {
    this.rules = checkHeader(bytes, 'replay');
    if (bytes.length > limits.maxBytes) throw tooLarge(`has ${bytes.length} bytes`, 'max_bytes', limits.maxBytes);
    this.limits = limits;
    // The caller's bytes may change while a core starts, or between the steps of a playback.
    this.bytes = new Uint8Array(bytes);
    this.chunks = chunksOf(this.bytes, 'replay');
    this.lastChunk = this.chunks.next().value;
    this.start = parseWorld(this.lastChunk.contents, 'replay');
  }

  get length(): number {
    return this.sections.at(-1)?.end ?? 0;
  }

  /** The steps of some sections, unpacked a chunk at a time. */
  *entries(sections: readonly Section[] = this.sections): Generator<Entry> {
    for (const { from, to } of sections) {
      for (const chunk of checkedChunksIn(this.bytes.subarray(from, to))) yield* entriesOf(chunk);
    }
  }

  /** Reads the rest, and returns the `End` entry. If it throws, what it has read before the fault is kept. */
  readToEnd(onSteps?: (chunk: Chunk) => void): Entry {
    for (const chunk of this.chunks) {
      if (chunk.kind === ChunkKind.Keyframe) this.addKeyframe(chunk);
      else if (chunk.kind !== ChunkKind.End) this.addSteps(chunk, onSteps);
      else if (measure(chunk, 1)[0] === 1) [this.last] = entriesOf(chunk);
      else throw damaged('replay', 'its last chunk is not one entry');
      this.lastChunk = chunk;
    }
    return this.last as Entry;
  }

  private addSteps(chunk: Chunk, onSteps?: (chunk: Chunk) => void): void {
    const [steps, bytes] = measure(chunk, this.limits.maxTicks);
    if (steps === 0) throw damaged('replay', 'one of its chunks has no steps');
    const end = this.length + steps;
    if (end > this.limits.maxTicks) throw tooLarge(`has ${end} steps or more`, 'max_ticks', this.limits.maxTicks);
    this.count(bytes);
    onSteps?.(chunk);
    const section = this.sections.at(-1);
    if (section && !section.keyframe) [section.to, section.end] = [chunk.end, end];
    else this.sections.push({ from: this.lastChunk.end, to: chunk.end, end });
  }

  private addKeyframe({ contents }: Chunk): void {
    const section = this.sections.at(-1);
    if (!section || section.keyframe) throw damaged('replay', 'one of its keyframes does not follow a step');
    const keyframe = parseKeyframe(contents, this.start.snapshot);
    this.count(Math.max(keyframe.snapshotBytes + keyframe.geometry.length, LEAST_KEYFRAME_BYTES));
    section.keyframe = keyframe;
  }

  private count(bytes: number): void {
    this.plainBytes += bytes;
    const { maxBytes } = this.limits;
    if (this.plainBytes > maxBytes)
      throw tooLarge(`unpacks to ${this.plainBytes} bytes or more`, 'max_bytes', maxBytes);
  }
}
