// Written by scripts/keep-core.ts.

/** The last released core of each earlier rules version. One is only loaded for a replay that needs it. */
export const PAST_CORES: Readonly<Record<number, () => Promise<{ PACKED_CORE: string }>>> = {};
