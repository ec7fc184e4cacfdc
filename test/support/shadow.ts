// A second world that plays each tick again from a snapshot, so state that snapshots leave out shows at once.
import type { Shape, World, WorldEvent } from 'surefoot';

export class Shadow {
  constructor(private readonly world: World) {}

  /** A snapshot only names some shapes, so the shadow must have met them. */
  learn(shape: Shape): void {
    this.world.add_body({ shape }).remove();
  }

  /** Steps the original, which is never restored itself, and throws if the rewound step differs. */
  step(original: World): WorldEvent[] {
    this.world.restore(original.save());
    const events = original.step();
    const straight = JSON.stringify([original.hash(), events]);
    const replayed = this.world.step();
    const rewound = JSON.stringify([this.world.hash(), replayed]);
    if (rewound !== straight) throw new Error(`Tick ${original.tick} gave ${straight}, but ${rewound} when rewound.`);
    // Running ahead makes the next restore a true rewind.
    this.world.step();
    return events;
  }
}
