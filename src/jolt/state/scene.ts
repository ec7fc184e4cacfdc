import { SurefootError } from '../../error.js';
import type { Jolt } from '../module.js';
import type { Physics } from '../physics.js';
import { type BodyRecord, isAdded } from './contents.js';
import type { Motion } from './motion.js';
import { changeSettings, findFixedDifference, settingsOf, userDataIn } from './settings.js';

/** The name of what else differs in a body, if anything does. */
type Compare = (body: Jolt.Body, joltId: number) => string | undefined;
type MakeBody = (joltId: number, userData: number) => unknown;

const WITHOUT_MAKER = 'Give connect_jolt a make_body function, or put that right yourself before restore_bytes.';

/** Gives Jolt the game's bodies that a state has. Until `commit`, all of that can be undone. */
export class SceneChange {
  private readonly physics: Physics;
  private readonly motion: Motion;
  private readonly makeBody: MakeBody | undefined;
  private readonly compare: Compare;
  private readonly undos: (() => void)[] = [];
  /** Out of Jolt, but not yet destroyed. */
  private readonly leavers: Jolt.Body[] = [];

  constructor(physics: Physics, motion: Motion, makeBody: MakeBody | undefined, compare: Compare) {
    this.physics = physics;
    this.motion = motion;
    this.makeBody = makeBody;
    this.compare = compare;
  }

  /** Takes out each body that the state lacks, or that is not the same body there. That frees its slot. */
  takeOutOthers(presentIds: Iterable<number>, records: readonly BodyRecord[]): void {
    const wanted = new Map(records.map((record) => [record.joltId, record]));
    for (const joltId of presentIds) {
      const body = this.physics.find(joltId) as Jolt.Body;
      const record = wanted.get(joltId);
      const fault = record ? this.findFault(body, record) : 'is not in the state';
      if (fault && !this.makeBody) throw differs(joltId, fault, WITHOUT_MAKER);
      if (fault) this.takeOut(body, joltId);
    }
  }

  /** Makes a body if it is missing, and gives it the record's settings. */
  bringIn(record: BodyRecord): void {
    const { physics, motion } = this;
    const body = physics.find(record.joltId) ?? this.make(record);
    const former = settingsOf(body);
    if (!isAdded(record)) motion.checkBody(body, record.spareMotion);
    this.setAdded(body, isAdded(record));
    if (former.every((value, index) => value === record.settings[index])) return;
    changeSettings(physics, body, former, record.settings);
    this.undos.push(() => changeSettings(physics, body, record.settings, former));
  }

  /** Lets something else be undone in its turn. */
  onUndo(undo: () => void): void {
    this.undos.push(undo);
  }

  undo(): void {
    for (const undo of this.undos.reverse()) undo();
  }

  commit(): void {
    for (const body of this.leavers) this.physics.bodies.DestroyBodyWithoutID(body);
  }

  private findFault(body: Jolt.Body, { joltId, settings }: BodyRecord): string | undefined {
    const name = findFixedDifference(settingsOf(body), settings) ?? this.compare(body, joltId);
    return name && `has another ${name} than it has in the state`;
  }

  private setAdded(body: Jolt.Body, isWanted: boolean): void {
    if (body.IsInBroadPhase() === isWanted) return;
    const { physics, motion } = this;
    const add = (): void => physics.bodies.AddBody(body.GetID(), physics.jolt.EActivation_DontActivate);
    const remove = (): void => physics.bodies.RemoveBody(body.GetID());
    if (isWanted) {
      const spareMotion = motion.saveBody(body);
      this.undos.push(() => motion.restoreBody(body, spareMotion), remove);
      add();
    } else {
      this.undos.push(add);
      remove();
    }
  }

  private takeOut(body: Jolt.Body, joltId: number): void {
    const { physics } = this;
    this.setAdded(body, false);
    physics.bodies.UnassignBodyID(physics.id(joltId));
    this.leavers.push(body);
    this.undos.push(() => physics.bodies.AssignBodyID(body, physics.id(joltId)));
  }

  private make(record: BodyRecord): Jolt.Body {
    const { physics, makeBody } = this;
    const { joltId } = record;
    if (!makeBody) throw differs(joltId, 'is in the state, but not in Jolt', WITHOUT_MAKER);
    this.undos.push(() => physics.destroy(joltId));
    makeBody(joltId, userDataIn(record.settings));
    const body = physics.find(joltId);
    if (!body) throw differs(joltId, 'was not made by make_body', 'It must call CreateBodyWithID with that id.');
    const fault = this.findFault(body, record);
    if (fault) throw differs(joltId, fault, 'make_body must make it as it was.');
    return body;
  }
}

function differs(joltId: number, fault: string, cure: string): SurefootError {
  return new SurefootError('jolt_differs', `Jolt body ${joltId} ${fault}. ${cure}`);
}
