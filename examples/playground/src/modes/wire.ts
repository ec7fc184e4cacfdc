import { MathUtils } from 'three';

export interface Conditions {
  /** One way, between a client and the host. */
  latency_ms: number;
  /** The most that a packet takes on top of that. */
  jitter_ms: number;
  /** The share of packets that never arrive. */
  loss: number;
}

/** A make-believe network inside the page, on a clock of its own. */
export class Wire {
  private readonly conditions: Conditions;
  private inFlight: { due: number; deliver: () => void }[] = [];
  private milliseconds = 0;

  constructor(conditions: Conditions) {
    this.conditions = conditions;
  }

  send(deliver: () => void): void {
    const { latency_ms, jitter_ms, loss } = this.conditions;
    if (MathUtils.seededRandom() < loss) return;
    this.inFlight.push({ due: this.milliseconds + latency_ms + jitter_ms * MathUtils.seededRandom(), deliver });
  }

  advance(seconds: number): void {
    this.milliseconds += 1000 * seconds;
    const arrived = this.inFlight.filter(({ due }) => due <= this.milliseconds).sort((a, b) => a.due - b.due);
    this.inFlight = this.inFlight.filter(({ due }) => due > this.milliseconds);
    for (const { deliver } of arrived) deliver();
  }
}
