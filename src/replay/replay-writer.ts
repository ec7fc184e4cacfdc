import { ByteWriter } from '../bytes/writer.js';
import { ChunkKind, type FileWriter } from '../storage/container.js';
import { EntryLayout, packEntries } from './packing.js';

/** A chunk is closed once its plain entries are this long, which bounds what a reader must unpack at once. */
const CHUNK_BYTES = 262_144;

/** Writes the chunks that follow a replay's world. */
export class ReplayWriter {
  /** The steps written, and the world's hash after them. */
  count = 0;
  hash: bigint;
  private readonly file: FileWriter;
  private entries = new ByteWriter();

  constructor(file: FileWriter, hash: bigint) {
    this.file = file;
    this.hash = hash;
  }

  addStep(hash: bigint, commands: Uint8Array): void {
    this.addEntry(hash, commands);
    this.count++;
    if (this.entries.length >= CHUNK_BYTES) this.closeChunk();
  }

  addKeyframe(contents: Uint8Array): void {
    this.closeChunk();
    this.file.addChunk(ChunkKind.Keyframe, contents);
  }

  take(): Uint8Array {
    this.closeChunk();
    return this.file.take();
  }

  /** The last entry has the commands given since the last step, and no step. */
  finish(hash: bigint = this.hash, commands: Uint8Array = new Uint8Array()): Uint8Array {
    this.closeChunk();
    this.addEntry(hash, commands);
    this.file.addChunk(ChunkKind.End, this.entries.bytes);
    this.entries = new ByteWriter();
    return this.file.take();
  }

  private addEntry(hash: bigint, commands: Uint8Array): void {
    const { entries } = this;
    const entry = entries.extend(EntryLayout.BYTES);
    entries.view.setBigUint64(entry + EntryLayout.hash, hash, true);
    entries.view.setUint32(entry + EntryLayout.length, commands.length, true);
    entries.append(commands);
    this.hash = hash;
  }

  private closeChunk(): void {
    const plain = this.entries.bytes;
    if (plain.length === 0) return;
    const packed = packEntries(plain);
    if (packed.length < plain.length) this.file.addChunk(ChunkKind.PackedSteps, packed);
    else this.file.addChunk(ChunkKind.Steps, plain);
    this.entries = new ByteWriter();
  }
}
