import {
  ContactPointLayout,
  DynamicsStateLayout,
  JointStateLayout,
  METRE,
  ONE,
  PropContactLayout,
} from '../../generated/layout.js';
import type { JointSettings, JointType } from '../../joint-types.js';
import type { Vector } from '../../types.js';
import { readJointSettings } from '../decoding/joint.js';
import { readerOf } from '../decoding/settings.js';
import { JOINT_KINDS } from '../encoding/joint.js';
import { giveVector } from '../encoding/vectors.js';
import { readLong } from '../fixed.js';
import type { Link } from '../link.js';

// A `record` is a joint's address in the core. Answers are in the user's units and axes.

export function gravityOf(link: Link): number {
  return readerOf(link, link.core.dynamicsAddress()).length(DynamicsStateLayout.gravity);
}

/** What no command changes. An id is zero for the world. */
export function outlineOf(link: Link, record: number): [type: JointType, body: number, to: number] {
  const joint = readerOf(link, record);
  const type = joint.choice(JointStateLayout.kind, JOINT_KINDS);
  return [type, joint.word(JointStateLayout.bodyId), joint.word(JointStateLayout.toId)];
}

export function jointSettingsOf(link: Link, record: number): JointSettings {
  return readJointSettings(readerOf(link, record));
}

/** `end` is 0 for its `body`, and 1 for its `to`. */
export function anchorOf(link: Link, record: number, end: number): Vector {
  link.core.readJoint(record, end);
  return giveVector(undefined, link.words, link.answer, METRE, link.isYUp);
}

export function offsetOf(link: Link, record: number): number {
  link.core.readJoint(record, 0);
  return readLong(link.words, link.answer + 6) / METRE;
}

/** One manifold of a prop with another body, in the world. The normal is towards the prop, and the points are on it. */
interface PropContact {
  prop: number;
  body: number;
  normal: Vector;
  /** Only those that bore a load in the last step. */
  points: Vector[];
}

/** Those of the last step, and those of the sleepers. */
export function propContactsOf(link: Link): PropContact[] {
  const core = link.flush();
  const found: PropContact[] = [];
  for (let contact = core.propContactAfter(0); contact !== 0; contact = core.propContactAfter(contact)) {
    const record = contact >>> 0;
    const read = (index: number, unit: number): Vector => {
      core.propContact(record, index);
      return giveVector(undefined, link.words, link.answer, unit, link.isYUp);
    };
    const points = Array.from({ length: link.field(record, PropContactLayout.pointCount) }, (_, index) => index)
      .filter((index) =>
        link.field(record + PropContactLayout.BYTES + index * ContactPointLayout.BYTES, ContactPointLayout.impulse),
      )
      .map((index) => read(index, METRE));
    const [prop, body] = [PropContactLayout.propId, PropContactLayout.otherId].map((at) => link.field(record, at));
    if (points.length > 0) found.push({ prop, body, normal: read(-1, ONE), points });
  }
  return found;
}
