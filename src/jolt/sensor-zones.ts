import type { Physics } from './physics.js';

/** With more, testing each character against each would cost what letting its proxy sleep saves. */
const MOST_ZONES = 64;
/** Metres: more than Jolt's floats round a position by, out to 100 km. */
const MARGIN = 0.1;

/** The boxes around Jolt's sensors, or all of space if there are too many to be worth reading. */
export class SensorZones {
  /** The lowest and the highest corner of each. */
  private readonly corners = new Float64Array(6 * MOST_ZONES);
  private length = 0;
  private isEverywhere = false;

  read(physics: Physics, sensorIds: ReadonlySet<number>, characterCount: number): void {
    this.length = 0;
    this.isEverywhere = sensorIds.size > Math.min(MOST_ZONES, characterCount);
    if (this.isEverywhere) return;
    for (const joltId of sensorIds) {
      const bounds = physics.find(joltId)?.GetWorldSpaceBounds();
      for (const corner of bounds ? [bounds.mMin, bounds.mMax] : []) {
        this.corners[this.length++] = corner.GetX();
        this.corners[this.length++] = corner.GetY();
        this.corners[this.length++] = corner.GetZ();
      }
    }
  }

  /** Whether any comes within `reach` of the point at `index` among `positions`. */
  isNear(positions: Float64Array, index: number, reach: number): boolean {
    const { corners } = this;
    const x = positions[3 * index];
    const y = positions[3 * index + 1];
    const z = positions[3 * index + 2];
    const room = reach + MARGIN;
    for (let at = 0; at < this.length; at += 6) {
      if (x + room < corners[at] || x - room > corners[at + 3]) continue;
      if (y + room < corners[at + 1] || y - room > corners[at + 4]) continue;
      if (z + room >= corners[at + 2] && z - room <= corners[at + 5]) return true;
    }
    return this.isEverywhere;
  }
}
