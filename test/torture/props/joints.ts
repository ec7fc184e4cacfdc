// How far a joint has come apart, from the poses of its bodies when it was added and now.
import type { JointOptions } from 'surefoot';
import { angleBetween, compose, inverse, type Pose, rotate, toLocal, toWorld } from '../../support/poses.js';
import { across, distance, dot, length, normalize, subtract, toVec, type Vec, X } from '../../support/vectors.js';

/** All that any type of joint may be given. */
export interface JointSettings {
  id: number;
  type: JointOptions['type'];
  to?: number;
  anchor: Vec;
  to_anchor?: Vec;
  axis?: Vec;
  limits?: [number, number];
  length?: number;
  motor?: object;
  spring?: object;
}

/** Metres and radians. */
export type Strain = [apart: number, turned: number];

/** Gives the strain at later poses of the body and of what it is joined to. */
export function strainGauge(settings: JointSettings, first: Pose, firstBase: Pose): (pose: Pose, base: Pose) => Strain {
  const { type, anchor, to_anchor = anchor, limits: [least, most] = [-Infinity, Infinity] } = settings;
  const [own, fixed] = [toLocal(first, toVec(anchor)), toLocal(firstBase, toVec(to_anchor))];
  const axis = rotate(inverse(firstBase.rotation), normalize(settings.axis ?? X));
  const rest = compose(inverse(firstBase.rotation), first.rotation);
  const past = (value: number) => Math.max(least - value, value - most, 0);
  return (pose, base) => {
    const offset = subtract(toLocal(base, toWorld(pose, own)), fixed);
    const present = compose(inverse(base.rotation), pose.rotation);
    if (type === 'rope') return [length(offset) - (settings.length ?? distance(anchor, to_anchor)), 0];
    if (type === 'ball') return [length(offset), 0];
    if (type === 'slider') return [length(across(offset, axis)) + past(dot(offset, axis)), angleBetween(rest, present)];
    const turn = compose(present, inverse(rest));
    const angle = 2 * Math.atan(dot([turn[0], turn[1], turn[2]], axis) / turn[3]);
    return [length(offset), distance(rotate(turn, axis), axis) + past(angle)];
  };
}
