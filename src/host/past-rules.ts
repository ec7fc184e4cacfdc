import { PAST_RULES } from '../generated/past-rules.js';

export type SavedRecord =
  'WorldState' | 'BodyState' | 'PolicyState' | 'PathPoint' | 'CharacterState' | 'Extras' | 'RareState';

type Layout<Field extends string = never> = Readonly<Record<Field | 'BYTES', number>>;

export type EventLayout = Layout<'kind' | 'character' | 'body' | 'detail' | 'value' | 'health'>;
export type GeometryLayout = Layout<'key' | 'sourceBytes'>;

/** What the build has found by comparing a released core's layout table with today's, field name by field name. */
export interface PastRules {
  /** Of its snapshots. */
  readonly format: number;
  /** The flags that give a character extras. */
  readonly hasExtras: number;
  /** The flag that gives it a `RareState`, or zero in a release that had none. */
  readonly hasRareState: number;
  /** For each record, the stretches that hold its fields: where they were, where they are now, and how long. */
  readonly copies: Readonly<Record<SavedRecord, readonly (readonly [from: number, to: number, bytes: number])[]>>;
  readonly layouts: {
    readonly WorldState: Layout<'highestBodyId' | 'highestCharacterId' | 'bodyCount' | 'characterCount'>;
    readonly BodyState: Layout<'hasPolicies' | 'pointCount'>;
    readonly PolicyState: Layout;
    readonly PathPoint: Layout;
    readonly CharacterState: Layout<'flags'>;
    readonly Extras: Layout;
    readonly RareState: Layout;
    readonly EventRecord: EventLayout;
    readonly Geometry: GeometryLayout;
  };
}

/** Every earlier release, by its rules number. */
export const pastRules: Readonly<Record<number, PastRules | undefined>> = PAST_RULES;
