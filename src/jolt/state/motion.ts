import { areBytesEqual, viewOf } from '../../bytes/bytes.js';
import { ByteReader } from '../../bytes/reader.js';
import { SurefootError } from '../../error.js';
import type { Jolt } from '../module.js';
import type { Physics } from '../physics.js';
import { readStream, writeStream } from '../streams.js';
import type { Streams } from './contents.js';
import { checkFloat, damagedState, isFloatInRange } from './format.js';

// Jolt believes all that it reads: a wrong count has it loop for minutes, and a static body that is said to be awake
// has it write through a null pointer. So its own state is checked on the way in.

/** Bytes. The motion part starts with its kind, the length of the last step and the gravity. */
const GLOBAL_FLOAT_BYTES = 16;
/** Bytes. A body's state starts with its position, and then its rotation. */
const POSITION_BYTES = 12;
/** Of the square of a rotation's length. Jolt's own check allows 1e-5. */
const UNIT_TOLERANCE = 1e-4;
/** Jolt has room for this many points in a manifold, and their count is its only field of two bytes. */
const MAX_CONTACT_POINTS = 4;

function checkFloats(bytes: Uint8Array): void {
  const view = viewOf(bytes);
  for (let at = 0; at + 4 <= bytes.length; at += 4) checkFloat(view.getFloat32(at, true));
}

/** Jolt's own state, as bytes. */
export class Motion {
  private readonly physics: Physics;
  /** The length of a rigid body's state, by whether it can move. */
  private readonly lengths = new Map<boolean, number>();

  constructor(physics: Physics) {
    this.physics = physics;
  }

  save(): Streams {
    const { jolt } = this.physics;
    return {
      motion: this.savePart(jolt.EStateRecorderState_Global | jolt.EStateRecorderState_Bodies),
      contacts: this.savePart(jolt.EStateRecorderState_Contacts),
      constraints: this.savePart(jolt.EStateRecorderState_Constraints),
    };
  }

  saveBody(body: Jolt.Body): Uint8Array {
    return writeStream(this.physics.jolt, (stream) => body.SaveState(stream));
  }

  /** Jolt would leave a constraint that is newer than the state as it is. */
  checkConstraints({ constraints }: Streams): void {
    const own = this.savePart(this.physics.jolt.EStateRecorderState_Constraints);
    // Its kind and its count come first.
    if (own.length !== constraints.length || !areBytesEqual(own.subarray(0, 5), constraints.subarray(0, 5)))
      throw constraintsDiffer();
  }

  checkBody(body: Jolt.Body, state: Uint8Array): void {
    if (state.length !== this.lengthOf(body)) throw damagedState("a body's motion in it has the wrong length");
    if (body.IsRigidBody()) checkFloats(state);
    const view = viewOf(state);
    const square = [0, 4, 8, 12].reduce((sum, at) => sum + view.getFloat32(POSITION_BYTES + at, true) ** 2, 0);
    if (!(Math.abs(square - 1) <= UNIT_TOLERANCE)) throw damagedState('a rotation in it is not of length 1');
  }

  /** Call `checkBody` first. */
  restoreBody(body: Jolt.Body, state: Uint8Array): void {
    readStream(this.physics.jolt, state, (stream) => body.RestoreState(stream));
  }

  /** Jolt must have the bodies that it had. If this throws, Jolt may be left half restored. */
  restore({ motion, contacts, constraints }: Streams): void {
    const { jolt, system } = this.physics;
    const restore = (stream: Jolt.StateRecorder): boolean => system.RestoreState(stream);
    this.checkMotion(motion);
    if (!readStream(jolt, motion, restore)) throw damagedState('Jolt refuses the motion in it');

    const view = viewOf(contacts);
    const isSound = (at: number, count: number): boolean => {
      if (count === 1) return contacts[at] === jolt.EStateRecorderState_Contacts;
      if (count === 2) return view.getUint16(at, true) <= MAX_CONTACT_POINTS;
      // Longer fields may hold ids, which are only ever looked up.
      if (count !== 4 && count !== 12) return true;
      for (let end = at + count; end > at; end -= 4) if (!isFloatInRange(view.getFloat32(end - 4, true))) return false;
      return true;
    };
    if (!readStream(jolt, contacts, restore, isSound))
      throw damagedState('Jolt refuses the contacts in it, or has less room for contacts than the Jolt that saved it');
    if (!readStream(jolt, constraints, restore)) throw constraintsDiffer();
  }

  private savePart(part: number): Uint8Array {
    const { jolt, system } = this.physics;
    return writeStream(jolt, (stream) => system.SaveState(stream, part));
  }

  private lengthOf(body: Jolt.Body): number {
    if (body.IsSoftBody()) return this.saveBody(body).length;
    const isMovable = body.CanBeKinematicOrDynamic();
    const length = this.lengths.get(isMovable) ?? this.saveBody(body).length;
    this.lengths.set(isMovable, length);
    return length;
  }

  /** It must have each body that is added, in order of slot. */
  private checkMotion(motion: Uint8Array): void {
    const { physics } = this;
    const { jolt } = physics;
    const misfit = (): Error => damagedState('the motion in it is not that of its bodies');
    const reader = new ByteReader(motion, { maxVarintBytes: 0, malformed: misfit });
    if (reader.byte() !== (jolt.EStateRecorderState_Global | jolt.EStateRecorderState_Bodies)) throw misfit();
    checkFloats(reader.view(GLOBAL_FLOAT_BYTES));
    let count = reader.word();
    for (const joltId of physics.allIds()) {
      const body = physics.find(joltId) as Jolt.Body;
      if (!body.IsInBroadPhase()) continue;
      if (reader.word() !== joltId || reader.byte() > Number(!body.IsStatic())) throw misfit();
      this.checkBody(body, reader.view(this.lengthOf(body)));
      count--;
    }
    if (count !== 0) throw misfit();
    reader.end();
  }
}

function constraintsDiffer(): SurefootError {
  const cure = 'Give it those that it had, in the same order, before restore_bytes.';
  return new SurefootError('jolt_differs', `Jolt has other constraints than the state has. ${cure}`);
}
