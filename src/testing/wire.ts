import { Random } from './random.js';

export interface Weather {
  /** Seconds, one way. */
  latency: number;
  /** Each packet is up to this many seconds early or late, which also reorders them. */
  jitter?: number;
  loss?: number;
  duplicates?: number;
  /** Bits a second, headers included. Packets queue for it. */
  bandwidth?: number;
  /** Bytes that can wait. A packet that finds no room is dropped. */
  queue?: number;
  /** As TCP: all comes in order, and a loss holds up what follows it for a round trip. */
  isStream?: boolean;
}

/** Of IP and UDP. */
const HEADER_BYTES = 28;

/** One direction of a seeded, simulated link. */
export class Wire {
  weather: Weather;
  readonly counts = { sent: 0, bytes: 0, largest: 0, lost: 0, duplicated: 0, reordered: 0, dropped: 0 };
  /** Seconds that a packet has waited in the queue. */
  longestWait = 0;
  private readonly random: Random;
  private flying: { due: number; number: number; packet: Uint8Array }[] = [];
  private now = 0;
  private newest = 0;
  private busyUntil = 0;
  private lastDue = 0;

  constructor(weather: Weather, ...seeds: number[]) {
    this.weather = weather;
    this.random = new Random(...seeds);
  }

  readonly send = (packet: Uint8Array): void => {
    const { latency, jitter = 0, loss = 0, duplicates = 0, bandwidth = Infinity, queue = Infinity } = this.weather;
    const { counts, random } = this;
    counts.sent++;
    counts.bytes += packet.length;
    counts.largest = Math.max(counts.largest, packet.length);
    const wait = Math.max(this.busyUntil - this.now, 0);
    if (wait > 0 && (wait * bandwidth) / 8 + packet.length > queue) return void counts.dropped++;
    this.longestWait = Math.max(this.longestWait, wait);
    this.busyUntil = this.now + wait + (8 * (packet.length + HEADER_BYTES)) / bandwidth;
    const arrival = (): number => this.busyUntil + latency + random.between(-jitter, jitter);
    if (this.weather.isStream) {
      this.lastDue = Math.max(this.lastDue, arrival() + (random.chance(loss) ? 2 * latency : 0));
      return void this.flying.push({ due: this.lastDue, number: counts.sent, packet });
    }
    const copies = random.chance(loss) ? 0 : 1 + Number(random.chance(duplicates));
    if (copies === 0) counts.lost++;
    if (copies === 2) counts.duplicated++;
    for (let copy = 0; copy < copies; copy++) this.flying.push({ due: arrival(), number: counts.sent, packet });
  };

  deliver(now: number, receive: (packet: Uint8Array) => void): void {
    this.now = now;
    const isDue = ({ due }: { due: number }): boolean => due <= now + 1e-9;
    const arrived = this.flying.filter(isDue).sort((a, b) => a.due - b.due);
    this.flying = this.flying.filter((flight) => !isDue(flight));
    for (const { number, packet } of arrived) {
      if (number < this.newest) this.counts.reordered++;
      this.newest = Math.max(this.newest, number);
      receive(packet);
    }
  }

  /** Loses all that is on its way. */
  cut(): void {
    this.flying = [];
  }
}
