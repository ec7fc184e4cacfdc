import { List } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { Bounds } from '../collision/bounds';
import { dropContactsOf } from '../dynamics/contact';
import { freeJoint, joints } from '../dynamics/joint';
import { Prop, propOf, props } from '../dynamics/prop';
import { wake } from '../dynamics/sleep';
import { CONTACT_MARGIN } from '../dynamics/step';
import { expectVisits } from '../rules/prop-events';

// What an edit of a body means for the props. Only those next to it are woken here: the step wakes their islands.

const region = Bounds.scratch();
/** False only when no prop is asleep or on its way there. It spares the building of a level a pass for each body. */
let mayRest = false;

export function expectRest(): void {
  mayRest = true;
}

export function wakeBody(id: u32): void {
  const prop = propOf(bodies.find(id));
  if (prop) wake(prop);
}

export function forgetSupport(prop: Prop): void {
  prop.supportId = 0;
  prop.body.support = null;
}

function disturbPropsAround(body: Body, isAfter: bool): void {
  region.copy(body.bounds);
  region.grow(2 * CONTACT_MARGIN);
  const isFelt = body.isSolid || body.policies.isWater !== 0;
  const count = mayRest ? props.count : 0;
  mayRest = false;
  for (let index = 0; index < count; index++) {
    const prop = props.at(index);
    if (prop.body.support === body || (isFelt && region.overlaps(prop.body.bounds))) wake(prop);
    mayRest = mayRest || (prop.isAsleep | prop.restTicks) !== 0;
  }
  if (isAfter) return;
  dropContactsOf(body.id);
  for (let index = 0; index < joints.count; index++) {
    const joint = joints.at(index);
    if (joint.bodyId === body.id) wakeBody(joint.toId);
    if (joint.toId === body.id) wakeBody(joint.bodyId);
  }
}

/** Call before an edit of bodies, and again after it with `isAfter`. */
export function disturbProps(family: List<Body>, isAfter: bool): void {
  expectVisits();
  for (let index = 0; props.count > 0 && index < family.count; index++) disturbPropsAround(family.at(index), isAfter);
}

/** For a body that is going, or that is becoming a prop and so can be no support. */
export function releaseProps(body: Body, isGoing: bool): void {
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (prop.body.support === body) forgetSupport(prop);
    if (!isGoing || prop.frame !== body) continue;
    wake(prop);
    prop.frame = null;
    prop.frameId = 0;
  }
  for (let index = joints.count - 1; isGoing && index >= 0; index--) {
    const joint = joints.at(index);
    if (joint.bodyId === body.id || joint.toId === body.id) freeJoint(joint);
  }
}
