import { Body } from './body';
import { arrivalTick } from './path';
import { LiftPhase } from './policies';

export function isUnderWay(lift: Body): bool {
  const phase = lift.policies.liftPhase;
  return phase === LiftPhase.Starting || phase === LiftPhase.Running;
}

/** Does nothing to a lift that has run since it was last reset. */
export function startLift(lift: Body): void {
  if (lift.policies.liftPhase === LiftPhase.Waiting) lift.policies.liftPhase = LiftPhase.Starting;
}

export function isAtEnd(lift: Body): bool {
  return lift.clock >= arrivalTick(lift);
}
