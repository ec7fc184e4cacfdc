import { JointStateLayout as Joint, JointKind, UNLIMITED } from '../../generated/layout.js';
import type { JointSettings } from '../../joint-types.js';
import type { RecordReader } from './values.js';

/** Those that its kind has. */
export function readJointSettings(joint: RecordReader): JointSettings {
  const kind = joint.word(Joint.kind);
  const collide = joint.flag(Joint.collides);
  const upper = joint.length(Joint.upperLimit);
  if (kind === JointKind.Ball) return { collide };
  if (kind === JointKind.Rope) return { length: upper, collide };
  // π is stored rounded up, and must be taken back as it is given.
  const limit = (value: number): number =>
    kind === JointKind.Hinge ? Math.max(-Math.PI, Math.min(value, Math.PI)) : value;
  const motor = { speed: joint.length(Joint.motorSpeed), max_force: joint.length(Joint.motorForce) };
  const spring = { frequency: joint.length(Joint.springFrequency), damping: joint.length(Joint.springDamping) };
  return {
    limits: joint.long(Joint.upperLimit) === UNLIMITED ? null : [limit(joint.length(Joint.lowerLimit)), limit(upper)],
    motor: motor.speed || motor.max_force ? motor : null,
    spring: spring.frequency ? spring : null,
    collide,
  };
}
