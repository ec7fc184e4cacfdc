import { areRecordsEqual, copyRecord, copyWords, List } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body, BodyState, MotionKind } from '../body/body';
import { geometryNamed } from '../collision/library';
import { MAX_MANIFOLD_POINTS } from '../collision/manifold';
import { PropShapeFault, propShapeFault } from '../collision/pieces';
import { Shape, ShapeSource } from '../collision/shape';
import { contactRoomFor, contacts, PropContact } from '../dynamics/contact';
import { LASTING_BITS, MOST_HALVINGS } from '../dynamics/halvings';
import { addProp, dropProp, kilogramsOf, MAX_PROP_SPIN, measureShape, reachFrom, weigh } from '../dynamics/inertia';
import { isValidJointState, JOINT_BYTES, JointState, joints, MAX_JOINTS, newJoint } from '../dynamics/joint';
import {
  DEFAULT_GRAVITY,
  DynamicsState,
  dynamics,
  MAX_DAMPING,
  MAX_DENSITY,
  MAX_GRAVITY,
  MAX_GRAVITY_SCALE,
  MAX_PROP_REACH,
  MAX_PROPS,
  Prop,
  PropSettings,
  PropState,
  propOf,
  props,
} from '../dynamics/prop';
import { isWithin, METRE, ONE } from '../math/fixed';
import { MAX_COORDINATE, MAX_MASS, MAX_SPEED, MAX_TICK_RATE, MIN_MASS } from '../math/limits';
import { Vector } from '../math/vector';
import { visits } from '../rules/prop-events';
import { expectRest } from '../step/prop-edits';
import { MAX_PROP_TRIGGERS } from '../world/events';
import { Status } from '../world/status';
import { findSection, Section, SectionKind, sectionBytes, writeSection } from './sections';

// Props, joints and contacts in a snapshot. `start` and `end` are those of its sections.

/** A unit value, with the rounding of a few products. */
const NEAR_UNIT: i64 = ONE + (ONE >> 10);
/** A felt gravity, which a jolt can make far more than any real one. */
const MAX_FELT_GRAVITY: i64 = 0x1000_0000_0000_0000;

const primitive = changetype<Shape>(memory.data(offsetof<Shape>(), 8));
const normal = Vector.scratch();
let checkedKilograms: i64 = 0;

/** For a name that is sound. Valid until the next call. */
export function shapeNamed(name: ShapeSource): Shape {
  const geometry = geometryNamed(name);
  if (geometry) return geometry.shape;
  primitive.setPrimitive(name);
  return primitive;
}

export function isValidPropSettings(settings: PropSettings): bool {
  return (
    (settings.mass ? isWithin(settings.mass, MIN_MASS, MAX_MASS) : settings.density > 0) &&
    isWithin(settings.density, 0, settings.mass ? 0 : MAX_DENSITY) &&
    isWithin(settings.linearDamping, 0, MAX_DAMPING) &&
    isWithin(settings.angularDamping, 0, MAX_DAMPING) &&
    isWithin(settings.gravityScale, -MAX_GRAVITY_SCALE, MAX_GRAVITY_SCALE) &&
    <u64>settings.canSleep <= 1
  );
}

export function checkPropShape(shape: Shape): Status {
  const fault = propShapeFault(shape);
  if (fault === PropShapeFault.None) return Status.Ok;
  return fault === PropShapeFault.NoVolume ? Status.HollowProp : Status.PropTooLarge;
}

/** For a shape that has passed `checkPropShape`. */
export function checkPropMass(settings: PropSettings, shape: Shape, centerOfMass: Vector): Status {
  const properties = measureShape(shape);
  if (reachFrom(centerOfMass, properties) > MAX_PROP_REACH) return Status.PropTooLarge;
  checkedKilograms = kilogramsOf(settings, properties);
  return isWithin(checkedKilograms, MIN_MASS, MAX_MASS) ? Status.Ok : Status.PropMassOutOfRange;
}

/** What `checkPropMass` last found, for its refusal to tell. */
export function checkedMass(): i64 {
  return checkedKilograms;
}

function dynamicsBytes(): usize {
  return dynamics.gravity === DEFAULT_GRAVITY && dynamics.highestJointId === 0 ? 0 : offsetof<DynamicsState>();
}

export function propSectionBytes(): usize {
  return (
    sectionBytes(dynamicsBytes()) +
    sectionBytes(<usize>props.count * offsetof<PropState>()) +
    sectionBytes(<usize>joints.count * JOINT_BYTES) +
    sectionBytes(contacts.bytes) +
    sectionBytes(visits.bytes)
  );
}

function writeList<T>(at: usize, kind: SectionKind, list: List<T>, bytes: usize): usize {
  if (list.count === 0) return at;
  const section = changetype<Section>(at);
  section.kind = kind;
  section.bytes = <u32>(<usize>list.count * bytes);
  for (let index = 0; index < list.count; index++)
    copyWords(section.contents + <usize>index * bytes, changetype<usize>(list.at(index)), bytes);
  return section.end;
}

export function writePropSections(at: usize): usize {
  at = writeSection(at, SectionKind.Dynamics, changetype<usize>(dynamics), dynamicsBytes());
  at = writeList<usize>(at, SectionKind.Props, changetype<List<usize>>(props), offsetof<PropState>());
  at = writeList<usize>(at, SectionKind.Joints, changetype<List<usize>>(joints), JOINT_BYTES);
  at = writeSection(at, SectionKind.PropContacts, contacts.start, contacts.bytes);
  return writeSection(at, SectionKind.PropVisits, visits.start, visits.bytes);
}

/** The world's prop with an id. It is mostly at the place in the list that the snapshot has it at. */
function findProp(id: u32, section: Section, at: usize): Prop | null {
  const index = <i32>((at - section.contents) / offsetof<PropState>());
  return index < props.count && props.at(index).id === id ? props.at(index) : propOf(bodies.find(id));
}

/** Whether a prop of the world has the shape, the centre and the settings that the snapshot gives it. Most have. */
function isWeighed(prop: Prop | null, state: PropState): bool {
  return prop !== null && prop.body.keepsKind && areRecordsEqual<PropSettings>(prop, state);
}

function isValidProp(state: PropState, record: BodyState, known: Prop | null, hasBody: (id: u32) => bool): bool {
  if (state.id !== record.id || state.frameId === state.id || state.supportId === state.id) return false;
  if ((state.frameId && !hasBody(state.frameId)) || (state.supportId && !hasBody(state.supportId))) return false;
  if (!isWeighed(known, state)) {
    const shape = shapeNamed(record.shapeName);
    if (!isValidPropSettings(state) || checkPropShape(shape) !== Status.Ok) return false;
    if (checkPropMass(state, shape, record.centerOfMass) !== Status.Ok) return false;
  }
  const felt = state.isAsleep ? MAX_FELT_GRAVITY : 0;
  return (
    state.isAsleep <= 1 &&
    state.restTicks <= <u32>MAX_TICK_RATE &&
    state.velocity.isWithin(state.isAsleep ? 0 : MAX_SPEED + METRE) &&
    state.spin.isWithin(state.isAsleep ? 0 : MAX_PROP_SPIN + METRE) &&
    state.restGravity.isWithin(felt) &&
    isWithin(state.wakingChange, 0, felt) &&
    isWithin(state.halvings >> LASTING_BITS, 0, MOST_HALVINGS) &&
    record.travel.isWithin(MAX_COORDINATE >> 6)
  );
}

function areValidProps(section: Section, mobiles: List<BodyState>, hasBody: (id: u32) => bool): bool {
  let at = section.contents;
  if (section.bytes > <u32>MAX_PROPS * <u32>offsetof<PropState>()) return false;
  for (let index = 0; index < mobiles.count; index++) {
    const record = mobiles.at(index);
    if (record.motion !== MotionKind.Dynamic) continue;
    if (section.end - at < offsetof<PropState>()) return false;
    if (!isValidProp(changetype<PropState>(at), record, findProp(record.id, section, at), hasBody)) return false;
    at += offsetof<PropState>();
  }
  return at === section.end;
}

function areValidJoints(section: Section, highestId: u32, hasBody: (id: u32) => bool): bool {
  if (<usize>section.bytes % JOINT_BYTES !== 0 || <usize>section.bytes > <usize>MAX_JOINTS * JOINT_BYTES) return false;
  let lastId: u32 = 0;
  for (let at = section.contents; at < section.end; at += JOINT_BYTES) {
    const joint = changetype<JointState>(at);
    if (joint.id <= lastId || joint.id > highestId || !isValidJointState(joint)) return false;
    if (!hasBody(joint.bodyId) || (joint.toId && !hasBody(joint.toId))) return false;
    lastId = joint.id;
  }
  return true;
}

/** A contact whose bodies are not there is passed over by the next step, so they are not looked for. */
function areValidContacts(section: Section): bool {
  let lastPair: u64 = 0;
  let room = contactRoomFor(MAX_PROPS);
  for (let at = section.contents; at < section.end; at = changetype<PropContact>(at).end) {
    const contact = changetype<PropContact>(at);
    if (section.end - at < offsetof<PropContact>() || contact.pointCount - 1 >= <u32>MAX_MANIFOLD_POINTS) return false;
    contact.normal.read(normal);
    if (contact.end > section.end || contact.pair < lastPair || --room < 0) return false;
    if (!normal.isWithin(NEAR_UNIT)) return false;
    for (let index = 0; index < <i32>contact.pointCount; index++) if (contact.pointAt(index).impulse < 0) return false;
    lastPair = contact.pair;
  }
  return true;
}

function areValidVisits(section: Section): bool {
  let count = 0;
  let last: u64 = 0;
  for (let at = section.contents; at < section.end; at += 8) {
    const visit = load<u64>(at);
    count = visit >> 32 === last >> 32 ? count + 1 : 1;
    if (visit <= last || count > MAX_PROP_TRIGGERS || <u32>visit === 0 || <u32>(visit >> 32) === 0) return false;
    if (visit === u64.MAX_VALUE) return false;
    last = visit;
  }
  return true;
}

/** `mobiles` are the snapshot's records of mobile bodies. */
export function areValidPropSections(
  start: usize,
  end: usize,
  mobiles: List<BodyState>,
  hasBody: (id: u32) => bool,
): bool {
  const section = findSection(start, end, SectionKind.Dynamics);
  const saved = changetype<DynamicsState>(section.contents);
  if (section.bytes) {
    if (<usize>section.bytes !== offsetof<DynamicsState>() || !isWithin(saved.gravity, 0, MAX_GRAVITY)) return false;
    if (saved.unused !== 0 || (saved.gravity === DEFAULT_GRAVITY && saved.highestJointId === 0)) return false;
  }
  return (
    areValidProps(findSection(start, end, SectionKind.Props), mobiles, hasBody) &&
    areValidJoints(findSection(start, end, SectionKind.Joints), section.bytes ? saved.highestJointId : 0, hasBody) &&
    areValidContacts(findSection(start, end, SectionKind.PropContacts)) &&
    areValidVisits(findSection(start, end, SectionKind.PropVisits))
  );
}

function restoreProps(section: Section): void {
  let support: Body | null = null;
  expectRest();
  for (let index = props.count - 1; index >= 0; index--)
    if (props.at(index).body.motion !== MotionKind.Dynamic) dropProp(props.at(index).body);
  for (let at = section.contents; at < section.end; at += offsetof<PropState>()) {
    const state = changetype<PropState>(at);
    const known = findProp(state.id, section, at);
    const isSame = isWeighed(known, state);
    const prop = known ? known : addProp(changetype<Body>(bodies.find(state.id)), state);
    copyRecord<PropState>(prop, state);
    if (!isSame) weigh(prop);
    prop.frame = state.frameId ? bodies.find(state.frameId) : null;
    if (!support || support.id !== state.supportId) support = bodies.find(state.supportId);
    prop.body.support = support;
  }
}

/** Nothing points to a joint between ticks, so any record serves for any of them. */
function restoreJoints(section: Section): void {
  const count = <i32>(<usize>section.bytes / JOINT_BYTES);
  for (; joints.count > count; joints.count--) heap.free(changetype<usize>(joints.at(joints.count - 1)));
  joints.makeRoom(count);
  while (joints.count < count) joints.push(newJoint());
  for (let index = 0; index < count; index++)
    copyWords(changetype<usize>(joints.at(index)), section.contents + <usize>index * JOINT_BYTES, JOINT_BYTES);
}

/** After the bodies. */
export function restorePropSections(start: usize, end: usize): void {
  if (start === end && propSectionBytes() === 0) return;
  let section = findSection(start, end, SectionKind.Dynamics);
  dynamics.gravity = DEFAULT_GRAVITY;
  dynamics.highestJointId = 0;
  copyWords(changetype<usize>(dynamics), section.contents, section.bytes);
  restoreProps(findSection(start, end, SectionKind.Props));
  restoreJoints(findSection(start, end, SectionKind.Joints));
  section = findSection(start, end, SectionKind.PropContacts);
  contacts.replace(section.contents, section.end);
  section = findSection(start, end, SectionKind.PropVisits);
  visits.replace(section.contents, section.end);
}
