import { enterStage, Stage } from '../base/debug';
import { hasDetachers, hazards, lifts, movers } from '../body/bodies';
import { boundSweep, listBodies, refreshTrees } from '../body/broadphase';
import { driveLevelBody } from '../body/level-drive';
import { proposePose } from '../body/motion';
import { characters, Limit } from '../character/state/character';
import { rememberCarriedVelocity } from '../character/state/ground-velocity';
import { props } from '../dynamics/prop';
import { MAX_TICK } from '../math/limits';
import { forecastCrushes } from '../rules/forecast';
import { resolveCarries } from '../rules/holds';
import { boardLifts, finishLifts } from '../rules/lifts';
import { owedExits } from '../rules/owed-exits';
import { updateVisits, visits } from '../rules/prop-events';
import { clearEvents, EventKind, emit } from '../world/events';
import { world } from '../world/state';
import { moveCharacters } from './move-characters';
import { movePropsAndCarry } from './move-props';
import { settleCharacters } from './settling';

/** What must be seen while the bodies are still where the last tick left them. */
function lookAhead(): void {
  if (lifts.count > 0) boardLifts();
  if (hazards.count > 0) forecastCrushes();
  for (let index = 0; hasDetachers && index < characters.count; index++) rememberCarriedVelocity(characters.at(index));
}

function moveBodies(): void {
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    if (body.prop || driveLevelBody(body)) continue;
    proposePose(body);
    boundSweep(body);
    if (body.isAtEdge) emit(EventKind.LimitReached, 0, body.id, Limit.Coordinates);
  }
  refreshTrees();
}

export function tick(): void {
  clearEvents();
  owedExits.announce();

  // Whoever was placed or resized, or is near a changed body, is moved out of what it is in, so that every later move has a free start.
  enterStage(Stage.Settle);
  listBodies();
  refreshTrees();
  settleCharacters();

  // Lifts take on their riders, and crushes are foreseen.
  enterStage(Stage.LookAhead);
  lookAhead();

  // Every moving body goes to its pose for this tick, parents first.
  enterStage(Stage.MoveBodies);
  moveBodies();

  // Where the bodies carry and push each character is planned. A body that would crush one holds, and it is planned again.
  // Props are solved first, and again after each hold.
  enterStage(Stage.PlanCarry);
  if (props.count > 0) movePropsAndCarry();
  else resolveCarries(movers, characters, false);
  if (props.count > 0 || visits.bytes > 0) updateVisits();

  // The world now stands still. Each character is carried as planned, takes its input, and makes its own move.
  enterStage(Stage.MoveCharacters);
  finishLifts();
  moveCharacters();

  enterStage(Stage.BetweenTicks);
  world.tick = min(world.tick + 1, MAX_TICK);
}
