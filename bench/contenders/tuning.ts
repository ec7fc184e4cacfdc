import type { Scene } from '../scene.js';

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
  /**
   * How characters block each other: by a body each in the world's broad phase, or by the controller's own list of
   * others, which it searches from end to end. There is one for all, or one for each deck.
   */
  blocking?: 'bodies' | 'one list' | 'deck lists';
  /** Jolt only: each character has a body, so that rays see it. */
  innerBodies?: boolean;
  /** Rapier only: one disabled collider is moved to each character in turn, so none is in the broad phase. */
  shareCapsule?: boolean;
  /** Rapier only: decks are fixed bodies that are teleported, and the game moves their riders with them, unswept. */
  carryInScript?: boolean;
  /** Rapier only: contacts with a mesh take account of the neighbouring triangles. */
  fixInternalEdges?: boolean;
  /** PhysX only: nobody is pushed out of what it overlaps. */
  noOverlapRecovery?: boolean;
  /** PhysX only: it sweeps by GJK, and not exactly. */
  roughSweeps?: boolean;
  /** PhysX only: the capsule's round end may take it over more than a step's height. */
  easyClimbing?: boolean;
  /** PhysX only: it keeps the triangles in a box that is this many times the size of a move's. */
  cacheGrowth?: number;
  /** PhysX only: how many characters or lists that cannot meet share a scene, each on a storey of its own. */
  storeys?: number;
}

/** Metres: the default of Jolt and crashcat. */
export const DEFAULT_CONTACT_DISTANCE: number = 0.1;
/** Metres: the gap that all peers keep. Jolt and crashcat lift the capsule by as much above its position. */
export const PADDING: number = 0.02;

/** The list that a character is in, if it is in any. */
export function listOf({ walkers }: Scene, { blocking }: Tuning, walker: number): number | undefined {
  if (blocking === 'deck lists') return walkers[walker].deck ?? 0;
  return blocking === 'one list' ? 0 : undefined;
}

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
  if (tuning.noOverlapRecovery) parts.push('no overlap recovery');
  if (tuning.roughSweeps) parts.push('rough sweeps');
  if (tuning.easyClimbing) parts.push('easy climbing');
  if (tuning.cacheGrowth) parts.push(`cache growth ${tuning.cacheGrowth}`);
  if (tuning.storeys) parts.push(`${tuning.storeys} storeys`);
  if (tuning.blocking) parts.push(`blocking by ${tuning.blocking}`);
  return parts;
}
