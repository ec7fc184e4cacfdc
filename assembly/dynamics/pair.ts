import { Body } from '../body/body';
import { poseAt } from '../body/delta';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { activePropOf, Prop } from './prop';
import { Step } from './step';

/** A prop and another body, in one step. It starts with the pose of the prop's space in the other's. */
@unmanaged
export class Pair extends Pose {
  /** In the other's space: the way that the prop's centre is going in this step, and how far along it they meet. */
  travelX: i64;
  travelY: i64;
  travelZ: i64;
  leadX: i64;
  leadY: i64;
  leadZ: i64;
  prop: Prop;
  other: Body;
  otherProp: Prop | null;
  /** The other's space where the step begins and, unless the solver moves it, where it ends. */
  space: Pose;
  nextSpace: Pose;
  ownSpace: Pose;

  @inline static create(): Pair {
    const pair = changetype<Pair>(memory.data(offsetof<Pair>(), 8));
    pair.ownSpace = Pose.reserve();
    return pair;
  }

  @inline get travel(): Vector {
    return Vector.inside(this, offsetof<Pair>('travelX'));
  }

  @inline get lead(): Vector {
    return Vector.inside(this, offsetof<Pair>('leadX'));
  }

  begin(step: Step, prop: Prop, other: Body): void {
    const otherProp = activePropOf(other);
    const travel = this.travel;
    this.prop = prop;
    this.other = other;
    this.otherProp = otherProp;
    this.lead.clear();
    if (otherProp) {
      this.space = otherProp.axes;
      this.setRelative(otherProp.axes, prop.axes);
      travel.setDifference(prop.stepVelocity, otherProp.stepVelocity);
      step.setTravel(travel, travel);
      otherProp.axes.unrotate(travel, travel);
      return;
    }
    // A body has room for only one pose between its two ends.
    this.ownSpace.copyPose(poseAt(other, step.from));
    this.space = this.ownSpace;
    this.nextSpace = poseAt(other, step.to);
    this.setRelative(this.space, prop.axes);
    step.setTravel(travel, prop.stepVelocity);
    travel.add(prop.axes.origin);
    this.nextSpace.toInner(travel, travel);
    travel.subtract(this.origin);
  }
}
