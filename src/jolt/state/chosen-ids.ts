import { SurefootError } from '../../error.js';
import { intercept } from '../intercept.js';
import type { Physics } from '../physics.js';

const MAKERS = ['CreateBodyWithID', 'CreateSoftBodyWithID', 'AssignBodyID'];

/**
 * Holds a game to choosing its bodies' ids. The id that Jolt would choose follows from all the bodies that it has ever
 * had, which no state holds. So it would differ after a rollback or a late join, and with it the order of contacts.
 */
export class ChosenIds {
  private known: Set<number>;
  private readonly stops: (() => void)[];

  /** The bodies that there are now were made in the same way on every machine. */
  constructor(physics: Physics) {
    const system = physics.runtime.GetPhysicsSystem();
    this.known = new Set(physics.allIds());
    this.stops = [system.GetBodyInterface(), system.GetBodyInterfaceNoLock()].flatMap((bodies) =>
      MAKERS.map((name) =>
        intercept(bodies, name, (_, values) => {
          const id = values.find((value) => value instanceof physics.jolt.BodyID);
          if (id) this.known.add(physics.idOf(id) as number);
          return () => {};
        }),
      ),
    );
  }

  check(joltIds: readonly number[]): void {
    const stray = joltIds.find((joltId) => !this.known.has(joltId));
    if (stray !== undefined) {
      const cause = `Jolt chose the id of body ${stray}, and would choose another after a rollback`;
      throw new SurefootError('jolt_differs', `${cause}. Once states are saved, make bodies with CreateBodyWithID.`);
    }
    if (this.known.size > joltIds.length) this.reset(joltIds);
  }

  reset(joltIds: readonly number[]): void {
    this.known = new Set(joltIds);
  }

  dispose(): void {
    for (const stop of this.stops) stop();
  }
}
