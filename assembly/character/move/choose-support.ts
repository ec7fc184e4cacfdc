import { Body } from '../../body/body';
import { commonAncestor, isTransportWithin } from '../../body/hierarchy';
import { Contact, ContactList } from '../collide/contact';
import { Stance } from '../state/character';
import { TOUCH } from '../state/tolerances';
import { GroundSolve } from './ground-solve';
import { MoveContext } from './move-context';
import { Support } from './support';

const remeasured = Contact.reserve();

/** A body that moves within `ancestor`, or a conveyor, comes before still ground. Otherwise it keeps the ground that it has. */
function supportPriority(support: Support, contact: Contact, ancestor: Body | null): i32 {
  const isTransport = isTransportWithin(contact.body, ancestor);
  if (contact.body === support.body) return isTransport ? 3 : 1;
  return isTransport && contact.isFace ? 2 : 0;
}

function isUnderfoot(state: GroundSolve, context: MoveContext, contact: Contact): bool {
  return context.isWalkable(contact) && contact.gap + state.correction.along(contact) <= TOUCH;
}

function isEdge(context: MoveContext, contact: Contact): bool {
  return !contact.isFace && !context.partOf(contact).shape.isSmooth;
}

/** Of several bodies that hold the character up, exactly one carries it. */
export function chooseSupport(state: GroundSolve, context: MoveContext, contacts: ContactList, contact: Contact): void {
  const support = context.support;
  let chosen = contact;
  let ancestor: Body | null = contact.body;
  let hasRival = false;
  for (let index = 0; index < contacts.count; index++) {
    const other = contacts.at(index);
    if (other.body === contact.body || !isUnderfoot(state, context, other)) continue;
    ancestor = commonAncestor(ancestor, other.body);
    hasRival = true;
  }
  for (let index = 0; hasRival && index < contacts.count; index++) {
    const other = contacts.at(index);
    if (other === chosen || !isUnderfoot(state, context, other)) continue;
    const priority = supportPriority(support, other, ancestor);
    const lead = priority - supportPriority(support, chosen, ancestor);
    const isAhead = lead > 0 || (lead === 0 && priority > 0 && other.body.id < chosen.body.id);
    // An edge falls away behind its plane, so the correction may have taken the capsule off it.
    if (isAhead && context.measureFrom(remeasured, other, state.probe, 2 * TOUCH)) chosen = other;
  }
  state.found.restOn(Stance.Ground, chosen.body, contact);
  state.found.isOnEdge = isEdge(context, contact);
}
