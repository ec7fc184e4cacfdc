// The package's entry typings import this file without an extension. Node-style resolution cannot follow
// that and silently makes every type `any`, and the package exports no other way to it. No public type may
// depend on this file.
import type Jolt from '../../node_modules/jolt-physics/dist/types.js';

export type { Jolt };
export type Module = typeof Jolt;
