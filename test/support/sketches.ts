// Views made up with no world behind them, for showing the checker faults that the core does not have.
import type { Shape } from 'surefoot';
import { HEALTH } from './formulas.js';
import { toPose } from './poses.js';
import { HALF_HEIGHT, RADIUS, WARNING_TICKS } from './readings.js';
import { Solid } from './solid.js';
import { addScaled, type Vec, Z } from './vectors.js';
import type { BodyView, CharacterView, View } from './view.js';

export function capsuleView(centre: Vec, changes: Partial<CharacterView> = {}, up = Z): CharacterView {
  const axis = [addScaled(centre, up, -HALF_HEIGHT), addScaled(centre, up, HALF_HEIGHT)] as const;
  return { axis, radius: RADIUS, isAlive: true, health: HEALTH, blocksOthers: true, layers: 1, mask: 1, ...changes };
}

export function bodyView(shape: Shape, changes: Partial<BodyView> = {}): BodyView {
  return { solid: new Solid(shape), pose: toPose(), kind: 'solid', layers: 1, warningTicks: WARNING_TICKS, ...changes };
}

/** Ids count from 1. */
export function viewOf(bodies: BodyView[], characters: CharacterView[]): View {
  const numbered = <Item>(items: Item[]) => new Map(items.map((item, index) => [index + 1, item]));
  return { bodies: numbered(bodies), characters: numbered(characters) };
}
