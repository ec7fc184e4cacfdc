// Puts each tick of one world to the rules of feel, and counts what each could judge.

import type { RotationLike, VectorLike } from 'surefoot';
import { type Pose, poseWithin, toLocal, toPose } from '../../support/poses.js';
import { across, toVec, ZERO } from '../../support/vectors.js';
import type { Witness } from '../../support/witness.js';
import type { Command, Failure } from '../case.js';
import { isInput } from '../commands.js';
import type { Course } from '../rules/course.js';
import { isInMode } from '../rules/modes.js';
import type { Allowance } from '../rules/speed.js';
import type { Tick, Turn } from '../rules/turn.js';
import type { Tally } from '../tally.js';
import { Chase } from './catch-up.js';
import { Climb } from './climb.js';
import { Flicker, Landing } from './footing.js';
import { Progress } from './progress.js';
import { Hitch, Judder } from './smoothness.js';
import { type FeelRule, isUndisturbed, PASSED, type Stride, UNJUDGED, type Verdict } from './stride.js';
import { gather, strideOf } from './strides.js';
import { judgeSurge } from './surge.js';
import { Terrain } from './terrain.js';

class Watch {
  readonly climb: Climb;
  readonly progress = new Progress();
  readonly judder = new Judder();
  readonly hitch = new Hitch();
  readonly flicker = new Flicker();
  readonly landing = new Landing();

  /** A watch may begin in the middle of a jump, at this speed. */
  constructor(speed = 0) {
    this.climb = new Climb(speed);
  }
}

const ownPose = ({ parent, ...course }: Course, end: 'from' | 'to'): Pose =>
  parent ? poseWithin(parent[end].pose, course[end].pose) : course[end].pose;

export class Feel {
  private watches = new Map<number, Watch>();
  private overlapping = new Set<number>();
  private readonly chases = new Map<number, Chase>();

  constructor(
    private readonly witness: Witness,
    private readonly tally: Tally,
  ) {}

  /** `living` are those who were alive for the whole tick, and `commands` were made before it. */
  judge(tick: Tick, living: { turn: Turn; allowance: Allowance }[], commands: readonly Command[]): Failure[] {
    this.followTargets(tick, commands);
    const terrain = new Terrain(tick.after.bodies);
    const called = new Set(commands.flatMap(([, noun, id]) => (noun === 'character' ? id : [])));
    const turns = living.map(({ turn }) => turn);
    const strides = living.map(({ turn, allowance }) => strideOf(turn, allowance, terrain, !called.has(turn.id)));
    // Two who ended the last tick inside each other are parted at once, however far that is.
    for (const stride of strides) if (this.overlapping.has(stride.id)) stride.push = Infinity;
    this.overlapping = new Set(strides.flatMap(({ id, events }) => (events.includes('overlap') ? id : [])));
    gather(strides, turns);
    // The rules are those of walking. One in another mode may also shove, or stand in the way of, any in its crowd.
    const unjudged = new Set(strides.flatMap((stride, index) => (isInMode(turns[index]) ? stride.crowd : [])));
    this.watches = new Map(strides.map(({ id }) => [id, this.watches.get(id) ?? new Watch(tick.startSpeeds.get(id))]));
    const watchOf = (id: number) => this.watches.get(id) as Watch;
    for (const stride of strides) watchOf(stride.id).progress.follow(stride);
    const failures: Failure[] = [];
    for (const [index, stride] of strides.entries()) {
      if (unjudged.has(stride)) continue;
      const { climb, progress, judder, hitch, flicker, landing } = watchOf(stride.id);
      const note = (rule: FeelRule, verdict: Verdict) => {
        if (verdict === UNJUDGED) return;
        this.tally.judged[rule]++;
        if (verdict !== PASSED)
          failures.push({ rule, tick: this.witness.world.tick, character: stride.id, detail: verdict });
      };
      note('surge', judgeSurge(stride));
      note('catch_up', this.judgeCatchUp(turns[index], stride, living[index].allowance));
      note('climb', climb.judge(stride));
      note('stall', progress.judgeStall(stride));
      note(
        'jam',
        progress.judgeJam(stride, (id) => watchOf(id).progress),
      );
      note('judder', judder.judge(stride));
      note('hitch', hitch.judge(stride));
      note('flicker', flicker.judge(stride));
      note('landing', landing.judge(stride));
    }
    for (const { id } of unjudged) this.watches.delete(id);
    return failures;
  }

  private followTargets(tick: Tick, commands: readonly Command[]): void {
    // Any other call may have given a body a new place, parent or motion.
    if (commands.some((command) => command[1] === 'body' && !isInput(command))) this.chases.clear();
    for (const [id, course] of tick.courses) {
      const { motion, center_of_mass = ZERO } = tick.bodySettings.get(id) ?? {};
      if (motion?.type !== 'driven') continue;
      const chase = this.chases.get(id) ?? new Chase(ownPose(course, 'from'), toVec(center_of_mass));
      this.chases.set(id, chase);
      const call = commands.findLast((command) => command[2] === id && command[3] === 'move_to');
      const pose = ownPose(course, 'to');
      const target = call && toPose(call[4] as VectorLike, (call[5] as RotationLike | undefined) ?? pose.rotation);
      if (!target) chase.waitForTarget(tick.seconds);
      chase.follow(pose, this.witness.world.get_body(id)?.is_held() === true, target);
    }
  }

  private judgeCatchUp({ ground, from, gait }: Turn, stride: Stride, allowance: Allowance): Verdict {
    const chase = ground && this.chases.get(ground.id);
    if (!ground || !chase?.isBehind) return UNJUDGED;
    const point = toLocal(ground.from.pose, from.axis[0]);
    const verdict = chase.judgeCarry(point, stride.seconds);
    const isFlying = stride.end.ground === undefined && isUndisturbed(stride) && !ground.parent && !gait.frame;
    if (verdict !== PASSED || !isFlying) return verdict;
    // What it inherits is the velocity under its feet, a radius further out.
    const turning = (ground.angle * from.radius) / stride.seconds;
    return chase.judgeLeaving(point, across(gait.velocity, gait.up), allowance.driven + turning, stride.seconds);
  }
}
