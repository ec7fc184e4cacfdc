import { mobileBodies } from '../body/bodies';
import { makeRoomForBodies } from '../body/broadphase';
import { makeRoomForContacts } from '../character/collide/find-contacts';
import { hasHadStandables } from '../character/modes/placement';
import { characters } from '../character/state/character';
import { makeRoomForPlans } from '../crowd/giving-way';
import { makeRoomForCrowd } from '../crowd/members';
import { makeRoomForPushes } from '../crowd/pushing';
import { contactRoomFor, makeRoomForPropContacts } from '../dynamics/contact';
import { joints } from '../dynamics/joint';
import { props } from '../dynamics/prop';
import { latestStep, makeRoomForConstraints } from '../dynamics/step';
import { makeRoomForForecast } from '../rules/forecast';
import { owedExits } from '../rules/owed-exits';
import { makeRoomForVisits, visits } from '../rules/prop-events';
import { makeRoomForEvents } from '../world/events';
import { census } from '../world/registry';
import { makeRoomForTowers } from './move-towers';

function makeRoomForProps(): void {
  makeRoomForConstraints(props.count, contactRoomFor(props.count), joints.count, characters.count);
  makeRoomForPropContacts(props.count, latestStep().count);
  makeRoomForVisits();
}

/** Makes all the room that a step can need for what is in the world now, so that a step never allocates. */
export function makeRoomForStep(): void {
  makeRoomForContacts(census.parts, census.pieces);
  makeRoomForBodies();
  makeRoomForEvents(characters.count, mobileBodies.count, props.count, owedExits.count + <i32>(visits.bytes >> 3));
  if (props.count > 0) makeRoomForProps();
  makeRoomForCrowd(characters.count);
  makeRoomForPlans(characters.count);
  makeRoomForPushes(characters.count);
  if (hasHadStandables()) makeRoomForTowers(characters.count);
  if (census.hasHadHazards) makeRoomForForecast(characters.count, mobileBodies.count);
}
