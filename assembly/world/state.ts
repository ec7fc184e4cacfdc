export enum EditKind {
  Plain = 1,
  Teleport = 2,
  /** A new shape or parent, or any edit of a child: where that puts a body depends on the teleports before it. */
  Relative = 4,
  All = 7,
}

/** The world's own state. A snapshot holds it, then the bodies, then the characters, then any sections. */
@unmanaged
export class WorldState {
  tick: i64;
  tickRate: i32;
  /** The core always has Z up. This only keeps a snapshot out of a world whose facade has other axes. */
  isYUp: i32;
  highestBodyId: u32;
  highestCharacterId: u32;
  bodyCount: i32;
  characterCount: i32;
  /** 1 if a body has come, gone, jumped or changed its shape since the last step. */
  haveBodiesChanged: i32;
  /** The `EditKind` of each such change, while only those near them need settle. Zero if everyone must. */
  localEdits: i32;
  /** Of the generator that the game draws from. */
  randomState: u64;
}

export const world = changetype<WorldState>(memory.data(offsetof<WorldState>(), 8));
