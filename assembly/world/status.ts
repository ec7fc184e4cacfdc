/** Why the core refused a command. A refused command changes nothing. */
export enum Status {
  Ok,
  /** Cut short, of an unknown kind, or with a value out of range. The facade never writes such a command. */
  Malformed,
  NoSuchObject,
  WrongMotion,
  DuplicateId,
  IdsExhausted,
  TooManyBodies,
  TooManyCharacters,
  TooManyPieces,
  TooManyPathPoints,
  FlatHull,
  NoTriangles,
  ShapeTooLarge,
  HashCollision,
  NotASnapshot,
  UnknownVersion,
  DamagedSnapshot,
  ImpossibleState,
  MissingGeometry,
  OptionsDiffer,
}
