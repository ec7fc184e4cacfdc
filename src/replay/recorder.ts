import type { Link, Listener } from '../core/link.js';
import { Writer } from '../core/writer.js';
import type { Recorder } from '../types.js';
import { ChunkKind, type FileWriter } from './container.js';
import { startFile } from './stored-world.js';

/** An entry is a hash, the length of the commands that led to it, and those commands. */
export const EntryLayout = { hash: 0, length: 8, BYTES: 12 } as const;
/** A chunk is closed once it is this long. */
const CHUNK_BYTES = 65_536;

class Recording implements Listener {
  private readonly link: Link;
  private readonly file: FileWriter;
  private chunk = new Writer();
  /** Where the entry that is being filled starts. */
  private entry = this.chunk.extend(EntryLayout.BYTES);
  private replay: Uint8Array | undefined;

  constructor(link: Link) {
    this.link = link;
    this.file = startFile(link, 'replay');
  }

  onCommands(bytes: Uint8Array): void {
    this.chunk.append(bytes);
  }

  onStep(): void {
    this.closeEntry();
    if (this.chunk.length >= CHUNK_BYTES) {
      this.file.addChunk(ChunkKind.Steps, this.chunk.bytes);
      this.chunk = new Writer();
    }
    this.entry = this.chunk.extend(EntryLayout.BYTES);
  }

  onDispose(): void {
    this.finish();
  }

  finish(): Uint8Array {
    if (!this.replay) {
      // The last entry has the commands given since the last step, and no step.
      this.closeEntry();
      this.link.listeners = this.link.listeners.filter((listener) => listener !== this);
      if (this.entry > 0) this.file.addChunk(ChunkKind.Steps, this.chunk.bytes.subarray(0, this.entry));
      this.file.addChunk(ChunkKind.End, this.chunk.bytes.subarray(this.entry));
      this.replay = this.file.finish();
    }
    return this.replay;
  }

  private closeEntry(): void {
    const hash = this.link.hash();
    const { chunk, entry } = this;
    chunk.setWord(entry + EntryLayout.hash, this.link.words[hash]);
    chunk.setWord(entry + EntryLayout.hash + 4, this.link.words[hash + 1]);
    chunk.setWord(entry + EntryLayout.length, chunk.length - entry - EntryLayout.BYTES);
  }
}

export function startRecording(link: Link): Recorder {
  const recording = new Recording(link);
  link.listeners = [...link.listeners, recording];
  return { finish: () => recording.finish() };
}
