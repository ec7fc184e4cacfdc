/** Metres. The deepest that a tick may end inside a solid without an event. */
export const MAX_OVERLAP = 1e-3;
/** Metres. The highest that a grounded character may be above its ground. */
export const MAX_HOVER = 5e-3;
/** Metres. How near a position must be to its formula, unless a case says otherwise. */
export const POSITION_TOLERANCE = 1e-3;
/** Metres. A jump's arc has no geometry in it, only rounding. */
export const ARC_TOLERANCE = 1e-4;
/** Metres. What "does not move" allows: the rounding of one transform, which must never add up. */
export const DRIFT_TOLERANCE = 2e-6;
/** Metres a second. Well above a length's rounding times the highest tick rate. */
export const SPEED_TOLERANCE = 1e-3;
/** Radians, or the error of a unit vector: a millimetre at ten metres. */
export const ANGLE_TOLERANCE = 1e-4;
/** Metres. The core's own idea of touching. */
export const TOUCHING = 61e-6;
