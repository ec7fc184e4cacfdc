import Database from 'better-sqlite3';

export interface Entry {
  name: string;
  /** In ticks. */
  time: number;
}

const PLACES = 10;
/** Of equal times, the earlier comes first. */
const BEST_FIRST = 'FROM runs WHERE version = @version ORDER BY time, rowid';

/** The best verified runs of this version of the game. */
export class Leaderboard {
  private readonly database: Database.Database;

  constructor(
    path: string,
    private readonly version: string | undefined,
  ) {
    this.database = new Database(path);
    // Anyone can download the best run, so the same bytes count only once.
    this.database.exec('CREATE TABLE IF NOT EXISTS runs (version TEXT, name TEXT, time INTEGER, run BLOB UNIQUE)');
  }

  /** Returns false if it has that run already. Runs that drop off the board are not kept. */
  add({ name, time }: Entry, run: Buffer): boolean {
    const insert = this.database.prepare('INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?)');
    const trim = this.database.prepare(
      `DELETE FROM runs WHERE rowid IN (SELECT rowid ${BEST_FIRST} LIMIT -1 OFFSET ${PLACES})`,
    );
    const { changes } = insert.run(this.version, name, time, run);
    trim.run({ version: this.version });
    return changes > 0;
  }

  /** The place that a new run with this time would take, if any. */
  findPlace(time: number): number | undefined {
    const ahead = this.list().filter((entry) => entry.time <= time).length;
    return ahead < PLACES ? ahead + 1 : undefined;
  }

  list(): Entry[] {
    return this.database
      .prepare(`SELECT name, time ${BEST_FIRST} LIMIT ${PLACES}`)
      .all({ version: this.version }) as Entry[];
  }

  getBestRun(): Buffer | undefined {
    return this.database.prepare(`SELECT run ${BEST_FIRST} LIMIT 1`).pluck().get({ version: this.version }) as Buffer;
  }

  close(): void {
    this.database.close();
  }
}
