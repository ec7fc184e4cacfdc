import { METRE, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { PropContact } from './contact';
import { Pair } from './pair';
import { Constraint } from './step';

// Friction governs speeds, and lags a little behind a load that changes, so a stack would creep over a rolling deck.
// A contact that is kept knows where it was found, and its friction draws the prop back there.

/** A contact that has slid further than this (0.5 mm) has lost its grip. */
const MOST_SLIP: i64 = METRE >> 11;
/** Per second: the share of its slip that it takes back. At 12, a stack would rock and walk. */
const RETURN_RATE: i64 = 2;

const turn = Vector.scratch();
const slip = Vector.scratch();
const lever = Vector.scratch();
const row = Vector.scratch();

/** For the rows of a contact that has been kept. False if it has slid, and must be found anew. */
export function grip(pair: Pair, constraint: Constraint): bool {
  if (!pair.other.policies.belt.isZero()) return true;
  const contact = changetype<PropContact>(constraint.source);
  const count = constraint.count;
  // The small turn since then, as a rotation vector.
  contact.firstRow.read(row);
  turn.set(0, -row.along(pair.rowZ), row.along(pair.rowY));
  contact.secondRow.read(row);
  turn.x = row.along(pair.rowZ);
  pair.space.rotate(turn, turn);
  contact.getShift(slip, pair.origin);
  pair.space.rotate(slip, slip);
  lever.setDifference(constraint.point, pair.prop.axes.origin);
  lever.setCross(turn, lever);
  slip.add(lever);
  const along = slip.along(constraint.rowAt(count)) << 6;
  const across = slip.along(constraint.rowAt(count + 1)) << 6;
  const twist = scale(constraint.spread, turn.along(constraint.normal));
  if (abs(along) + abs(across) + abs(twist) > MOST_SLIP) return false;
  constraint.rowAt(count).drive += along * RETURN_RATE;
  constraint.rowAt(count + 1).drive += across * RETURN_RATE;
  if (count > 1) constraint.rowAt(count + 2).drive += twist * RETURN_RATE;
  return true;
}
