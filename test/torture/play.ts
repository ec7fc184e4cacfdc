// Plays one case under every rule.
import { create_world, type World, type WorldEvent } from 'surefoot';
import type { Pose } from '../support/poses.js';
import { poseOf, positionOf } from '../support/readings.js';
import { Shadow } from '../support/shadow.js';
import { distance, toVec, type Vec } from '../support/vectors.js';
import { Witness } from '../support/witness.js';
import { type Case, type Command, commandsByTick, type Failure } from './case.js';
import { additions, aim, obey } from './commands.js';
import { LEG_PERIOD, LEG_TICKS, type Port, sail } from './feel/ship.js';
import { Judge } from './judge.js';
import { PropJudge } from './props/judge.js';
import { type History, reorder, replay, rollBack, SNAPSHOT_PERIOD } from './reruns.js';
import { findCaptives } from './rules/freedom.js';
import { newTally, type Tally } from './tally.js';

/** Ticks between two tries at walking away. There is also one at the end. */
const FREEDOM_PERIOD = 200;

/** A case ends once so many characters have spent a tick's whole budget of work. Each takes a fifth of a second. */
const MOST_SPENT_BUDGETS = 100;
/** Metres in a tick. */
const LEAP = 1;

export interface Outcome {
  tally: Tally;
  /** The first for each rule that was broken. */
  failures: Failure[];
}

export type Observer = (world: World, commands: Command[], events: WorldEvent[]) => void;

class Playing {
  readonly tally = { ...newTally(), cases: 1 };
  readonly failures: Failure[] = [];
  private readonly witness: Witness;
  private readonly judge: Judge;
  private readonly propJudge: PropJudge;
  private readonly history: History;
  /** The states that legs on a ship start from, by tick. */
  private readonly ports = new Map<number, Port>();
  /** Saved between the commands and the step. */
  private eve: Uint8Array = new Uint8Array();

  /** All that would disturb `world` is tried in `spare`. */
  constructor(
    private readonly given: Case,
    private readonly world: World,
    private readonly spare: World,
  ) {
    const shadow = new Shadow(spare);
    this.witness = new Witness(world, (shape) => shadow.learn(shape));
    this.judge = new Judge(this.witness, this.tally, () => this.rehearse());
    this.propJudge = new PropJudge(this.witness, this.tally.props, given.family === 'resting');
    this.history = { commands: commandsByTick(given), hashes: [''], events: [[]], snapshots: [] };
  }

  async play(observe?: Observer): Promise<void> {
    const { given, world, history } = this;
    this.send(additions(given));
    const recorder = given.reruns.includes('replay') ? world.record() : undefined;
    while (world.tick < given.ticks && (this.tally.limits.work ?? 0) < MOST_SPENT_BUDGETS) {
      this.step();
      observe?.(world, history.commands[world.tick], history.events[world.tick]);
      if (world.tick % FREEDOM_PERIOD === 0 || world.tick === given.ticks) this.judgeFreedom();
    }
    this.judgeAboard();
    if (given.reruns.includes('rollback')) this.fail(rollBack(this.spare, history, given.seed));
    if (given.reruns.includes('reordering')) this.fail(await reorder({ ...given, ticks: world.tick }, history));
    if (recorder) this.fail(await replay(recorder.finish(), history));
  }

  fail(failure: Failure | undefined): void {
    if (failure && !this.failures.some(({ rule }) => rule === failure.rule)) this.failures.push(failure);
  }

  private send(given: Command[]): void {
    const refused = given.filter((command) => !obey(this.witness, command));
    this.tally.refusals += refused.length;
    // A target beyond the edge of the world is none.
    const commands = given.filter((command) => command[3] !== 'move_to' || !refused.includes(command));
    this.judge.notice(commands);
    this.propJudge.notice(commands, this.judge.view);
  }

  private step(): void {
    const { world, history } = this;
    if (world.tick % SNAPSHOT_PERIOD === 0) history.snapshots.push(world.save());
    if (world.tick % LEG_PERIOD === LEG_PERIOD / 2) {
      const bodies = [...this.witness.bodySettings];
      const driven = bodies.flatMap(([id, { motion }]) => (motion?.type === 'driven' ? id : []));
      const fields = bodies.flatMap(([id, { up_field }]) => (up_field ? id : []));
      this.ports.set(world.tick, { snapshot: world.save(), capsules: this.judge.view.characters, driven, fields });
    }
    history.commands[world.tick + 1] = history.commands[world.tick + 1].map((command) => aim(world, command));
    this.send(history.commands[world.tick + 1]);
    this.eve = world.save(new Uint8Array(this.eve.buffer));
    const events = world.step();
    history.hashes.push(world.hash());
    history.events.push(events);
    const before = this.judge.view;
    for (const failure of this.judge.judge(events)) this.fail(failure);
    for (const failure of this.propJudge.judge(before, this.judge.view)) this.fail(failure);
    for (const event of events) {
      if (event.type !== 'limit_reached') continue;
      const { tick, character, body, limit } = event;
      this.tally.limits[limit] = (this.tally.limits[limit] ?? 0) + 1;
      // One that was put into a heap may take several ticks to find its way out.
      const isEscaping =
        limit === 'work' && events.some((other) => other.type === 'overlap' && other.character === character);
      if (this.given.family === 'ordinary' && !isEscaping && !(limit === 'work' && this.hasLeapingBody()))
        this.fail({ rule: 'limit', tick, character, body, detail: limit });
    }
  }

  /** Whether a driven body is so far from its target, after a teleport or a hold, that it is no ordinary mover. */
  private hasLeapingBody(): boolean {
    const { world, history } = this;
    return history.commands[world.tick].some(([, , id, call, target]) => {
      const body = call === 'move_to' && world.get_body(id);
      return body && distance(positionOf(body), toVec(target as Vec)) > LEAP;
    });
  }

  private rehearse(): Map<number, Pose> {
    const { spare } = this;
    spare.restore(this.eve);
    for (const character of spare.get_characters()) character.remove();
    spare.step();
    return new Map(spare.get_bodies().map((body) => [body.id, poseOf(body)]));
  }

  private judgeAboard(): void {
    for (const [tick, port] of this.ports) {
      const commands = this.history.commands.slice(tick + 2, tick + 2 + LEG_TICKS);
      const { judged, failures } = sail(this.spare, port, commands, this.given.seed);
      this.tally.judged.ship += judged;
      this.fail(failures[0]);
    }
  }

  private judgeFreedom(): void {
    this.spare.restore(this.world.save());
    const [character] = findCaptives(this.spare, this.judge.view, this.witness.characterSettings);
    if (character) this.fail({ rule: 'stuck', tick: this.world.tick, character });
  }
}

export async function playCase(given: Case, observe?: Observer): Promise<Outcome> {
  const [world, spare] = [await create_world(given.world), await create_world(given.world)];
  const playing = new Playing(given, world, spare);
  try {
    await playing.play(observe);
  } catch (error) {
    // Also a snapshot or a recording of its own that the core refuses.
    playing.fail({ rule: 'trap', tick: world.tick + 1, detail: (error as Error).stack?.split('\n', 7).join(' ') });
  }
  return { tally: playing.tally, failures: playing.failures };
}
