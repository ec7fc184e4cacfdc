/** Departures from a peer's own sample code. crashcat's controller follows Jolt's, so they share most of these. */
export interface Tuning {
  /** Gravity is left out while a character is grounded, which spares it a collision with the floor. */
  restWithoutGravity?: boolean;
  /** How far around the capsule contacts are gathered, in metres. */
  contactDistance?: number;
  /** Triangles are solid from the front only. */
  ignoreBackFaces?: boolean;
  /** Decks are put at their new poses directly, and the rigid-body world is never stepped. */
  skipWorldStep?: boolean;
  /** Jolt only: each character has a body, so that rays see it. */
  innerBodies?: boolean;
  /** Rapier only: one disabled collider is moved to each character in turn, so none is in the broad phase. */
  shareCapsule?: boolean;
  /** Rapier only: decks are fixed bodies that are teleported, and the game moves their riders with them, unswept. */
  carryInScript?: boolean;
  /** Rapier only: contacts with a mesh take account of the neighbouring triangles. */
  fixInternalEdges?: boolean;
}

/** Metres: the default of Jolt and crashcat. */
export const DEFAULT_CONTACT_DISTANCE: number = 0.1;
/** Metres: the gap that all peers keep. Jolt and crashcat lift the capsule by as much above its position. */
export const PADDING: number = 0.02;

export function describeTuning(tuning: Tuning): string[] {
  const parts: string[] = [];
  if (tuning.restWithoutGravity) parts.push('no gravity on ground');
  if (tuning.contactDistance !== undefined) parts.push(`contacts within ${tuning.contactDistance} m`);
  if (tuning.ignoreBackFaces) parts.push('no back faces');
  if (tuning.skipWorldStep) parts.push('no world step');
  if (tuning.innerBodies) parts.push('inner bodies');
  if (tuning.shareCapsule) parts.push('one capsule');
  if (tuning.carryInScript) parts.push('carry in script');
  if (tuning.fixInternalEdges) parts.push('internal edges fixed');
  return parts;
}
