import { constants, copyFile, type FileHandle, link, mkdir, open, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Report } from '../net/callbacks.js';
import type { Recorder } from '../replay/types.js';

/** What a file is called until it is whole. After a crash, `recover_replay` salvages it. */
const UNFINISHED = '.partial';

/** A world's recorder, or a match's. */
type Source = Pick<Recorder, 'take' | 'finish'>;

interface Name {
  stem: string;
  extension: string;
}

/** Tries `STEM.EXTENSION`, `STEM.2.EXTENSION` and so on, until `create` finds one of them free. */
async function createNew<Made>(
  { stem, extension }: Name,
  create: (path: string) => Promise<Made>,
): Promise<[string, Made]> {
  for (let copy = 1; ; copy++) {
    const path = copy === 1 ? `${stem}.${extension}` : `${stem}.${copy}.${extension}`;
    try {
      return [path, await create(path)];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/** The path of a room's replays, but for their extensions. */
export function stemFor(folder: string, roomId: string): string {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  // A subclass may take the room's id from a client.
  return join(folder, `${time}-${roomId.slice(0, 64).replace(/[^\w-]/g, '_')}`);
}

/** Streams a match to disk without ever making a tick wait for it. */
export class ReplayFile {
  private readonly name: Name;
  private readonly unfinished: string;
  private readonly file: FileHandle;
  private readonly recorder: Source;
  private readonly report: Report;
  /** What is not yet in the file, and the bytes that are. */
  private readonly backlog: Uint8Array[] = [];
  private length = 0;
  private writing: Promise<void> = Promise.resolve();
  private isFailing = false;

  private constructor(name: Name, unfinished: string, file: FileHandle, recorder: Source, report: Report) {
    this.name = name;
    this.unfinished = unfinished;
    this.file = file;
    this.recorder = recorder;
    this.report = report;
  }

  static async open(stem: string, extension: string, recorder: Source, report: Report): Promise<ReplayFile> {
    const name = { stem, extension };
    await mkdir(dirname(stem), { recursive: true });
    const [path, file] = await createNew(name, (path) => open(path + UNFINISHED, 'ax'));
    const replay = new ReplayFile(name, path + UNFINISHED, file, recorder, report);
    try {
      // Without its start, nothing of a file can be recovered.
      replay.backlog.push(recorder.take());
      await replay.writeBacklog();
    } catch (error) {
      await replay.discard();
      throw error;
    }
    return replay;
  }

  /** For the file of a match that never started. */
  async discard(): Promise<void> {
    await this.file.close();
    await unlink(this.unfinished);
  }

  flush(): void {
    this.append(this.recorder.take());
  }

  /** Returns the path, unless the last write has failed. */
  async finish(): Promise<string | undefined> {
    try {
      this.append(this.recorder.finish());
      await this.writing;
      if (this.isFailing) return undefined;
      await this.file.sync();
    } finally {
      await this.writing;
      await this.file.close();
    }
    // `rename` would replace a file of that name. The copy is for disks that have no hard links.
    const [path] = await createNew(this.name, (path) =>
      link(this.unfinished, path).catch(() => copyFile(this.unfinished, path, constants.COPYFILE_EXCL)),
    );
    await unlink(this.unfinished).catch(this.report);
    return path;
  }

  /** What cannot be written waits for the next call, so a disk that is full for a while costs nothing. */
  private append(bytes: Uint8Array): void {
    if (bytes.length > 0) this.backlog.push(bytes);
    this.writing = this.writing
      .then(() => this.writeBacklog())
      .catch((error) => {
        if (!this.isFailing) this.report(error);
        this.isFailing = true;
      });
  }

  private async writeBacklog(): Promise<void> {
    // A write that failed may have left part of its bytes.
    if (this.isFailing) await this.file.truncate(this.length);
    while (this.backlog.length > 0) {
      await this.file.appendFile(this.backlog[0]);
      this.length += this.backlog[0].length;
      this.backlog.shift();
    }
    this.isFailing = false;
  }
}
