import { type FileHandle, mkdir, open, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { World } from '../api/world.js';
import type { Recorder } from '../replay/types.js';

/** What a file is called until it is whole. After a crash, `recover_replay` salvages it. */
const UNFINISHED = '.partial';

/** Streams a match to disk without ever making a tick wait for it. */
export class ReplayFile {
  private readonly path: string;
  private readonly file: FileHandle;
  private readonly recorder: Recorder;
  private readonly onError: (error: unknown) => void;
  private writing: Promise<void> = Promise.resolve();
  private hasFailed = false;

  private constructor(path: string, file: FileHandle, world: World, onError: (error: unknown) => void) {
    this.path = path;
    this.file = file;
    this.recorder = world.record({ rollback_ticks: 0 });
    this.onError = onError;
  }

  static async open(
    folder: string,
    roomId: string,
    world: World,
    onError: (error: unknown) => void,
  ): Promise<ReplayFile> {
    const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
    // A subclass may take the room's id from a client.
    const path = join(folder, `${time}-${roomId.slice(0, 64).replace(/[^\w-]/g, '_')}.replay`);
    await mkdir(folder, { recursive: true });
    return new ReplayFile(path, await open(path + UNFINISHED, 'wx'), world, onError);
  }

  flush(): void {
    this.append(this.recorder.take());
  }

  /** Returns the path, unless a write has failed. */
  async finish(): Promise<string | undefined> {
    try {
      this.append(this.recorder.finish());
      await this.writing;
      if (this.hasFailed) return undefined;
      await this.file.sync();
    } finally {
      await this.file.close();
    }
    await rename(this.path + UNFINISHED, this.path);
    return this.path;
  }

  private append(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.writing = this.writing
      .then(() => (this.hasFailed ? undefined : this.file.appendFile(bytes)))
      .catch((error) => {
        this.hasFailed = true;
        this.onError(error);
      });
  }
}
