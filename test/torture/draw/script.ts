// Draws what a game does during play: input, and calls on characters and bodies.
import type { BodyOptions, BodySettings } from 'surefoot';
import { anyPolicy } from '../../support/carnival.js';
import { about, compose, IDENTITY, toQuaternion } from '../../support/poses.js';
import type { Random } from '../../support/random.js';
import { addScaled, scale, toVec, ZERO } from '../../support/vectors.js';
import type { Case, Command } from '../case.js';
import { anyBody, anyDirection, anyMotion, anyRotation, anySize, type Pace, type Plan } from './plan.js';

type Call = [call: string, ...values: unknown[]];
/** The mean number of ticks between two such calls, and how to draw one. */
type Habit = [ticks: number, draw: () => Call];

/** The share of characters that take no input, so that rest is judged and traps have someone to catch. */
const IDLE_SHARE = 0.25;

export class Script {
  private readonly commands: Command[] = [];

  constructor(
    private readonly random: Random,
    private readonly plan: Plan,
    private readonly level: Omit<Case, 'commands'>,
  ) {}

  write(): Command[] {
    const { random, plan, level } = this;
    for (const { id } of level.characters) this.directCharacter(id, 1);
    for (const body of level.bodies) this.directBody(body, 1);
    let [bodyId, characterId] = [level.bodies.length, level.characters.length];
    for (const tick of this.moments(1, 300 / plan.churn)) {
      const body = { ...anyBody(random, plan, plan.spot(), 0.7), id: ++bodyId };
      this.commands.push([tick, 'body', body.id, 'add', body]);
      this.commands.push([tick + random.below(200), 'body', body.id, 'remove']);
      this.directBody(body, tick);
    }
    for (const tick of this.moments(1, 300 / plan.churn)) {
      this.commands.push([tick, 'character', ++characterId, 'add', { ...plan.build(), position: plan.spot() }]);
      this.commands.push([tick, 'character', 1 + random.below(characterId), 'remove']);
      this.directCharacter(characterId, tick);
    }
    this.repeat('world', 0, 1, [[2000 / plan.churn, () => ['prune_geometry']]]);
    return this.commands.filter(([tick]) => tick <= level.ticks).sort((a, b) => a[0] - b[0]);
  }

  private *moments(first: number, meanTicks: number): Generator<number> {
    const wait = () => -Math.log(1 - this.random.next()) * meanTicks;
    for (let time = first + wait(); time <= this.level.ticks; time += wait()) yield Math.floor(time);
  }

  private repeat(noun: Command[1], id: number, first: number, habits: Habit[]): void {
    for (const [meanTicks, draw] of habits) {
      for (const tick of this.moments(first, meanTicks)) this.commands.push([tick, noun, id, ...draw()]);
    }
  }

  private paceOf(id: number): Pace {
    return (id === 1 && this.plan.groundPace) || this.plan.pace;
  }

  private anyBodyId(): number {
    return this.random.pick(this.level.bodies).id;
  }

  private directCharacter(id: number, first: number): void {
    const { random, plan } = this;
    const knock = () => scale(anyDirection(random), plan.pace.speed * anySize(random, 0.05, 1));
    const frame = (): Call => ['set_reference_frame', plan.ship ?? this.anyBodyId(), random.chance(0.85)];
    if (plan.ship && random.chance(0.75)) this.commands.push([first, 'character', id, ...frame()]);
    // Also brings back those who have died or left the level.
    this.repeat('character', id, first, [[400, () => [random.pick(['teleport', 'revive', 'revive']), plan.spot()]]]);
    if (random.chance(IDLE_SHARE)) return;
    // Along the axes, a move meets boxes squarely.
    const yaw = () => (random.chance(0.3) ? (random.below(8) * Math.PI) / 4 : random.between(-Math.PI, Math.PI));
    const move = (): Call => ['set_move', random.pick([0, 1, 1, 1, random.next()]), 0, yaw()];
    this.commands.push([first, 'character', id, ...move()]);
    this.repeat('character', id, first, [
      [random.pick([8, 50, 50, 200]), move],
      [random.pick([20, 120, 1000]), () => ['jump']],
      [100, () => ['release_jump']],
      [200, () => ['set_crouch', random.chance(0.3)]],
      [200, () => ['drop_through']],
      [1000, () => ['set_facing', yaw()]],
      [600 / plan.churn, () => [random.pick(['add_velocity', 'set_velocity']), knock()]],
      [3000 / plan.churn, () => ['set_health', random.pick([0, 5, 50])]],
      [2000 / plan.churn, () => ['configure', plan.build()]],
      [3000 / plan.churn, frame],
      [3000 / plan.churn, () => ['set_reference_frame_gravity', random.chance(0.5)]],
      [plan.ship ? 2000 : 200, () => ['clear_reference_frame']],
    ]);
  }

  /** A sine, with pauses and so with jumps. */
  private drive({ id, position = ZERO, rotation = IDENTITY }: BodyOptions & { id: number }, first: number): void {
    const { random, level } = this;
    const { speed, spin, reach } = this.paceOf(id);
    const [way, axis] = [anyDirection(random), anyDirection(random)];
    const perTick = (random.between(0.05, 1) * speed) / reach / (level.world.tick_rate ?? 60);
    const angle = random.below(2) * Math.min((spin * reach) / speed, 1.5);
    for (let tick = first; tick <= level.ticks; tick += random.chance(0.03) ? 5 : 1) {
      const swing = Math.sin((tick - first) * perTick);
      const turned = compose(about(axis, angle * swing), toQuaternion(rotation));
      this.commands.push([tick, 'body', id, 'move_to', addScaled(toVec(position), way, reach * swing), turned]);
    }
  }

  private directBody(body: BodyOptions & { id: number }, first: number): void {
    const { random, plan } = this;
    const { id, motion, lift, parent } = body;
    if (motion?.type === 'driven') this.drive(body, first);
    if (lift) this.repeat('body', id, first, [[100, () => [random.pick(['start', 'start', 'reset'])]]]);
    if (!motion) return;
    const pace = this.paceOf(id);
    const nearby = () => addScaled(toVec(body.position ?? ZERO), random.vector(1), pace.reach / 3);
    const newVelocity = (): Call => ['set_velocity', random.vector(pace.reach / 3), random.vector(pace.spin / 2)];
    if (motion.type === 'velocity') this.repeat('body', id, first, [[1000 / plan.churn, newVelocity]]);
    const changes: (() => BodySettings)[] = [
      () => anyPolicy(random, motion.type !== 'driven'),
      () => ({ shape: plan.shape() }),
      () => ({ center_of_mass: random.vector(1) }),
      () => ({ one_way: random.chance(0.3), layers: random.pick([1, 1, 2]) }),
      () => ({ trigger: random.chance(0.3), up_field: random.pick([null, null, 'radial', 'axial'] as const) }),
    ];
    // The script's positions are in the first parent's space, so a body that changes parent is given none.
    const isAdopted = motion.type !== 'driven' && random.chance(0.3);
    if (isAdopted) changes.push(() => ({ parent: random.chance(0.7) ? this.anyBodyId() : (parent ?? null) }));
    else changes.push(() => ({ motion: anyMotion(random, body, pace), lift: null }));
    this.repeat('body', id, first, [
      [2000 / plan.churn, () => ['configure', random.pick(changes)()]],
      [isAdopted ? Infinity : 3000 / plan.churn, () => ['teleport', nearby(), anyRotation(random)]],
      [20_000 / plan.churn, () => ['remove']],
    ]);
  }
}
