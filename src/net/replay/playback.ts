import { MAX_CATCH_UP_SECONDS, SUM_SLACK } from '../../api/advance.js';
import type { GameData } from '../../data-types.js';
import { SurefootError } from '../../error.js';
import { checkOptions } from '../../host/encoding/options.js';
import { checkInteger, checkSeconds } from '../../host/encoding/values.js';
import { findDrawable } from '../drawable.js';
import type { GameEvent, HostAdvance, MatchEvent } from '../types.js';
import { admitMatch, MATCH_OPTIONS } from './admission.js';
import { type Checkpoint, checkCreateGame, dispose, Run } from './run.js';
import type { CreateGame, MatchPlayback, MatchReplayOptions } from './types.js';

/** Ticks between checkpoints, until they outgrow their room. A seek back then takes some thousandths of a second. */
const FIRST_SPACING = 256;
const CHECKPOINT_ROOM_BYTES = 33_554_432;
/** Bytes that a checkpoint takes besides its state, at a guess. */
const CHECKPOINT_BYTES = 4096;

const weightOf = ({ state }: Checkpoint): number => CHECKPOINT_BYTES + state.world.length + state.game.length;

/** The file has no states to seek by, so this keeps some of those that it has played through. */
class Seeker<Own extends GameEvent> {
  private readonly run: Run<Own>;
  private readonly length: number;
  /** At each multiple of `spacing` that has been reached. */
  private checkpoints: Checkpoint[];
  private spacing = FIRST_SPACING;
  private bytes = 0;
  /** In ticks: the time that `advance` has been given, and has yet to play. */
  private owed = 0;
  /** What the last step threw. It may have left its tick half run. */
  private failure: { error: unknown } | undefined;

  constructor(run: Run<Own>, length: number) {
    this.run = run;
    this.length = length;
    this.checkHash();
    this.checkpoints = [run.checkpoint()];
  }

  step(): MatchEvent<Own>[] | undefined {
    const { run } = this;
    if (this.failure) throw this.failure.error;
    if (run.position === this.length) return undefined;
    try {
      const events = run.step();
      this.checkHash();
      if (run.position === this.checkpoints.length * this.spacing) this.keep(run.checkpoint());
      return events;
    } catch (error) {
      this.failure = { error };
      throw error;
    }
  }

  advance(seconds: number): HostAdvance<Own> {
    const { run, length } = this;
    this.owed += Math.min(checkSeconds(seconds), MAX_CATCH_UP_SECONDS) * run.simulation.tickRate;
    const due = Math.floor(this.owed + SUM_SLACK);
    this.owed = Math.max(this.owed - due, 0);
    const ticks = Math.min(due, length - run.position);
    const events = Array.from({ length: ticks }, () => this.step() ?? []).flat();
    return { ticks, alpha: run.position === length ? 1 : this.owed, events };
  }

  seek(position: number): void {
    const { run, checkpoints } = this;
    checkInteger(position, 'position', 0, this.length);
    // The last tick is always played, since render poses and each player's `previous` come from that.
    const nearest = checkpoints.findLast((checkpoint) => checkpoint.position < position) ?? checkpoints[0];
    const isOnTheWay = nearest.position <= run.position && run.position <= position;
    if (this.failure || !isOnTheWay || !run.isTrue) run.restore(nearest);
    this.failure = undefined;
    while (run.position < position) this.step();
  }

  private checkHash(): void {
    const { mismatch } = this.run;
    if (!mismatch) return;
    const hashes = `At tick ${mismatch.tick} the match has hash ${mismatch.actual}, not the recorded ${mismatch.expected}`;
    const causes = 'the replay is not true, the game is not the same, or it has been changed from outside its hooks';
    throw new SurefootError('replay_mismatch', `${hashes}: ${causes}.`);
  }

  private keep(checkpoint: Checkpoint): void {
    this.checkpoints.push(checkpoint);
    this.bytes += weightOf(checkpoint);
    if (this.bytes <= CHECKPOINT_ROOM_BYTES) return;
    this.spacing *= 2;
    this.checkpoints = this.checkpoints.filter((_, index) => index % 2 === 0);
    this.bytes = this.checkpoints.slice(1).reduce((sum, kept) => sum + weightOf(kept), 0);
  }
}

/** Opens a match replay to be watched, in a new copy of its game. Each tick that is played is checked. */
export async function load_match<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
>(
  bytes: Uint8Array | ArrayBuffer,
  create_game: CreateGame<Own, Button, Data>,
  options: MatchReplayOptions = {},
): Promise<MatchPlayback<Own, Button, Data>> {
  checkCreateGame(create_game);
  const { file } = admitMatch(bytes, checkOptions(options, 'load_match', MATCH_OPTIONS), true);
  const run = await Run.open(file, create_game as CreateGame<Own>);
  const { simulation } = run;
  if (run.mismatch) dispose(simulation);
  const seeker = new Seeker(run, file.length);
  const playback: MatchPlayback<Own> = {
    world: simulation.game.world,
    game: simulation.game,
    length: file.length,
    get players() {
      return simulation.seats;
    },
    get position() {
      return run.position;
    },
    step: () => seeker.step(),
    advance: (seconds) => seeker.advance(seconds),
    get_render_pose: (object, alpha, out) => findDrawable(simulation.game.world, object).get_render_pose(alpha, out),
    seek: (position) => seeker.seek(position),
  };
  return playback as MatchPlayback<Own, Button, Data>;
}
