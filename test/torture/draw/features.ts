// Seeds from `FIRST_FEATURE_SEED` draw a case as any other does, and then turn on the features that few games use.
import { Random } from '../../support/random.js';
import type { Case } from '../case.js';
import { withData } from './data.js';
import { withModes } from './modes.js';
import { withMoves } from './moves.js';
import type { Plan } from './plan.js';
import { withScrums } from './scrums.js';

export const FIRST_FEATURE_SEED = 5_000_000;

/** Gives the case with more options, bodies or commands. +Z is up, and commands may be in any order of tick. */
export type Feature = (drawn: Case, random: Random, plan: Plan) => Case;

/** Each has a generator of its own, so one that is added at the end leaves the draws of the others alone. */
const FEATURES: Feature[] = [withMoves, withScrums, withModes, withData];

export function withFeatures(plain: Case, plan: Plan): Case {
  const drawn = FEATURES.reduce((soFar, feature, index) => feature(soFar, new Random(plain.seed, index), plan), plain);
  return { ...drawn, commands: drawn.commands.toSorted((a, b) => a[0] - b[0]) };
}
