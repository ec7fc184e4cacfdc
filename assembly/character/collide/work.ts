// Bounds on loops multiply: substeps by rounds by pieces. So the work of a query is counted too, in units of about one
// test of a capsule against one convex piece; a contact found costs another. A query that has spent its budget finds nothing.
//
// The count decides results. It may follow only from the state and from the order of a query's own tests: never from a
// memo, a short cut, the shape of a tree, or the order in which bodies and contacts are listed. So a loop over
// contacts that can end early must not search.

/** The budget of one move, of one character's sweeps in a tick, and of its search for triggers. */
export const MAX_WORK: i32 = 1 << 18;
/** What one character may cost a forecast. */
export const FORECAST_WORK: i32 = 1 << 14;
/** What one tick's search for a way out of a deep overlap may cost. */
export const ESCAPE_WORK: i32 = 1 << 14;
