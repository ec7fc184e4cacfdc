import type { ByteReader } from '../../bytes/reader.js';
import { ByteWriter } from '../../bytes/writer.js';
import { atRest, type Controls, readControls, writeControls } from './controls.js';
import { chunkReader, malformed, type Terms } from './terms.js';

// A Ticks chunk is a count, and then each tick's changes and hash. An input is stored as a change from that player's
// last, so the chunks can only be read in order.

/** Players at one time. */
const MAX_PRESENT = 256;
/** Bytes of a join's data, and of a host command. */
const MAX_DATA_BYTES = 65_536;
const MAX_PLAYER_ID = 0xffff_ffff;
const KINDS = ['input', 'join', 'leave', 'command'] as const;
/** Room for more kinds. */
const KIND_RANGE = 8;
/** Bytes of a tick with no changes. */
const LEAST_TICK_BYTES = 5;

export type Change =
  | { kind: 'input'; player: number; controls: Controls }
  | { kind: 'join'; player: number; data: Uint8Array }
  | { kind: 'leave'; player: number }
  | { kind: 'command'; player: 0; data: Uint8Array };

export interface Tick {
  /** At most one for each player in order of id, except that an input may follow a join; and then the commands. */
  changes: Change[];
  /** Of the state after it. */
  hash: number;
}

function mayFollow(change: Change, former: Change): boolean {
  if (change.kind === 'command' || former.kind === 'command') return change.kind === 'command';
  if (change.player === former.player) return former.kind === 'join' && change.kind === 'input';
  return change.player > former.player;
}

/** How many ticks a chunk says that it has. */
export function countTicks(contents: Uint8Array): number {
  const count = chunkReader(contents).varint();
  if (count === 0 || count * LEAST_TICK_BYTES > contents.length) throw malformed('a count of its ticks is wrong');
  return count;
}

export class TickWriter {
  private readonly rest: Controls;
  private readonly inputs = new Map<number, Controls>();
  private readonly ticks = new ByteWriter();
  private count = 0;

  constructor(terms: Terms) {
    this.rest = atRest(terms.inputBytes);
  }

  /** Bytes. */
  get length(): number {
    return this.ticks.length;
  }

  add({ changes, hash }: Tick): void {
    const { ticks, inputs } = this;
    ticks.addVarint(changes.length);
    for (const change of changes) {
      ticks.addVarint(change.player * KIND_RANGE + KINDS.indexOf(change.kind));
      if (change.kind === 'leave') inputs.delete(change.player);
      else if (change.kind !== 'input') ticks.addSized(change.data);
      else {
        writeControls(ticks, inputs.get(change.player) ?? this.rest, change.controls);
        inputs.set(change.player, change.controls);
      }
    }
    ticks.addWord(hash);
    this.count++;
  }

  /** The contents of a chunk, for the ticks since the last call. */
  take(): Uint8Array {
    const contents = new ByteWriter().addVarint(this.count).append(this.ticks.bytes).bytes;
    this.count = this.ticks.length = 0;
    return contents;
  }
}

/** Reads chunks in their order, and refuses a change that does not fit the players who are there. */
export class TickReader {
  private readonly terms: Terms;
  private readonly rest: Controls;
  /** Of each player who is in the match. */
  private inputs = new Map<number, Controls>();
  private reader = chunkReader(new Uint8Array());
  private left = 0;

  constructor(terms: Terms) {
    this.terms = terms;
    this.rest = atRest(terms.inputBytes);
  }

  open(contents: Uint8Array): void {
    this.reader = chunkReader(contents);
    this.left = this.reader.varint();
  }

  /** Gives `onChange` the changes of the next tick, and returns its hash; `undefined` at the end of the chunk. */
  next(onChange: (change: Change) => void): number | undefined {
    if (this.left === 0) return undefined;
    const { reader } = this;
    let former: Change | undefined;
    for (let count = reader.varint(); count > 0; count--) {
      const change = this.readChange(reader);
      // Two inputs in one tick, or joins in an order of their own, would be more than any host can give.
      if (former && !mayFollow(change, former)) throw malformed('the changes of a tick in it are out of order');
      former = change;
      onChange(change);
    }
    if (this.inputs.size > MAX_PRESENT) throw malformed(`it has more than ${MAX_PRESENT} players at once`);
    const hash = reader.word();
    if (--this.left === 0) reader.end();
    return hash;
  }

  /** Only checks a chunk. */
  passOver(contents: Uint8Array): void {
    this.open(contents);
    while (this.next(() => {}) !== undefined);
  }

  /** One that goes on from the same place. */
  copy(): TickReader {
    const copy = new TickReader(this.terms);
    const { source, left } = this.reader;
    copy.inputs = new Map(this.inputs);
    copy.reader = chunkReader(source.subarray(source.length - left));
    copy.left = this.left;
    return copy;
  }

  private readChange(reader: ByteReader): Change {
    const head = reader.varint();
    const kind = KINDS[head % KIND_RANGE];
    const player = Math.floor(head / KIND_RANGE);
    if (!kind || (kind === 'command') !== (player === 0) || player > MAX_PLAYER_ID)
      throw malformed('a change in it is of no known kind');
    if (kind === 'command') return { kind, player: 0, data: this.readData(reader) };
    const former = this.inputs.get(player);
    if (kind === 'join') {
      if (former) throw malformed(`player ${player} joins it twice`);
      // Those who leave in the same tick may come later in its order.
      if (this.inputs.size >= 2 * MAX_PRESENT) throw malformed(`it has more than ${MAX_PRESENT} players at once`);
      this.inputs.set(player, this.rest);
      return { kind, player, data: this.readData(reader) };
    }
    if (!former) throw malformed(`player ${player} acts in it without having joined`);
    if (kind === 'leave') {
      this.inputs.delete(player);
      return { kind, player };
    }
    const controls = readControls(reader, former, this.terms);
    this.inputs.set(player, controls);
    return { kind, player, controls };
  }

  private readData(reader: ByteReader): Uint8Array {
    const length = reader.varint();
    if (length > MAX_DATA_BYTES) throw malformed(`a join or a command in it has more than ${MAX_DATA_BYTES} bytes`);
    return reader.copy(length);
  }
}
