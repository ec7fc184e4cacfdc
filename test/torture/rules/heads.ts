// One who stands on a head is carried by it, keeps its place there, and leaves with no more than its speed.
import { DRIFT_TOLERANCE, TOUCHING } from '../../support/tolerances.js';
import { across, distance, length, normalize, subtract } from '../../support/vectors.js';
import { blockEachOther, type CharacterView, gapBetweenCharacters } from '../../support/view.js';
import { type Finding, mayTouch, TURN_ROUNDING, type Turn } from './turn.js';

/** The ids of the characters whose heads it has had for ground in this tick. */
export function bearersOf({ from, to, events }: Turn): number[] {
  const told = events.flatMap((event) => (event.type === 'landed' || event.type === 'left_ground' ? event.other : []));
  return [from.bearer, to.bearer, ...told].filter((id) => id !== undefined);
}

/** Metres from the axis of its bearer. */
function distanceAside(
  rider: CharacterView,
  { axis: [bottom, top] }: CharacterView,
  up = subtract(top, bottom),
): number {
  return length(across(subtract(rider.axis[0], top), normalize(up)));
}

/** Whether nothing but its bearer can have touched it or its bearer's head. */
function isLeftAlone(turn: Turn, bearer: number): boolean {
  const { tick, id, from, to } = turn;
  const travel = distance(from.axis[0], to.axis[0]) + to.radius;
  const isNear = ([otherId, other]: [number, CharacterView]) => {
    const way = distance(other.axis[0], tick.before.characters.get(otherId)?.axis[0] ?? other.axis[0]);
    return (
      otherId !== id &&
      otherId !== bearer &&
      blockEachOther(to, other) &&
      gapBetweenCharacters(to, other) < 2 * (travel + way)
    );
  };
  return (
    ![...tick.after.characters].some(isNear) &&
    ![...tick.courses.values()].some((body) => mayTouch(turn, body, 2 * travel))
  );
}

export function judgeHead(turn: Turn, isIdle: boolean): Finding | undefined {
  const { tick, from, to, frame, formerUp, gait } = turn;
  const { bearer } = to;
  if (!isIdle || bearer === undefined || from.bearer !== bearer || turn.isUpset || turn.events.length > 0)
    return undefined;
  const [before, after] = [tick.before, tick.after].map(({ characters }) => characters.get(bearer) as CharacterView);
  // A head that moves across a locked axis slides under its rider.
  if (turn.settings.lock_axis && (frame || distance(before.axis[1], after.axis[1]) > 0)) return undefined;
  const hasField = frame && tick.bodySettings.get(frame.id)?.up_field;
  const metres = Math.abs(distanceAside(to, after, gait.up) - distanceAside(from, before, formerUp));
  const lever = Math.max(
    0,
    ...[...tick.courses.values()].map(({ to: { pose } }) => distance(pose.position, to.axis[0])),
  );
  // One who has been put elsewhere may have held it a touch off its place.
  const slack = tick.upset.size > 0 ? TOUCHING : DRIFT_TOLERANCE;
  if (metres <= slack + TURN_ROUNDING * lever || hasField || !isLeftAlone(turn, bearer)) return undefined;
  // A bearer that was put somewhere, or turned, has taken its head from under it.
  if (tick.upset.has(bearer)) return undefined;
  return { rule: 'drift', detail: `${metres} m on the head of character ${bearer}` };
}
