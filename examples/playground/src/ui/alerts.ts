import type { WorldEvent } from 'surefoot';
import type { Seat } from '../modes/mode.js';

/** Ticks for which an event stays on show. */
const LINGER_TICKS = 40;

interface Alert {
  /** Of two at once, the higher shows. */
  rank: number;
  from: number;
  until: number;
  body: number | undefined;
  isHarmful: boolean;
  /** It ends when the danger does. */
  isWarning?: true;
  text(tick: number): string;
}

/** Tells the player of hits, crushes and their warnings. */
export class Alerts {
  private readonly seat: Seat;
  private readonly nameOf: (body: number) => string;
  private readonly banner: HTMLElement;
  private alert: Alert | undefined;

  constructor(seat: Seat, nameOf: (body: number) => string, banner: HTMLElement) {
    this.seat = seat;
    this.nameOf = nameOf;
    this.banner = banner;
  }

  /** Returns the body that threatens the character, if one does. */
  update(): number | undefined {
    const { world, character, events } = this.seat;
    // A replay can go back, and a client is ahead of the events that it hears of.
    if (this.alert && (world.tick > this.alert.until || world.tick < this.alert.from)) this.alert = undefined;
    for (const event of events) {
      const alert = event.character === character?.id ? this.alertFor(event) : undefined;
      if (alert && world.tick <= alert.until && alert.rank >= (this.alert?.rank ?? 0)) this.alert = alert;
    }
    if (this.alert?.isWarning && !character?.get_crush_warnings().includes(this.alert.body ?? 0))
      this.alert = undefined;
    const isDead = character?.is_alive() === false;
    const own = isDead ? 'Killed. Jump to respawn' : (this.alert?.text(world.tick) ?? '');
    const text = this.seat.trouble?.() ?? own;
    if (this.banner.textContent !== text) this.banner.textContent = text;
    this.banner.hidden = text === '';
    this.banner.classList.toggle('harmful', isDead || this.alert?.isHarmful === true);
    if (isDead) this.alert = undefined;
    return this.alert?.isHarmful ? this.alert.body : undefined;
  }

  private alertFor(event: WorldEvent): Alert | undefined {
    const { body, tick } = event;
    const other = 'other' in event ? event.other : undefined;
    const name = body ? `the ${this.nameOf(body)}` : `character ${other}`;
    const brief = { from: tick, until: tick + LINGER_TICKS, body, isHarmful: false };
    switch (event.type) {
      case 'hit':
        return { ...brief, rank: 0, text: () => `Hit: ${name} at ${event.speed.toFixed(1)} m/s` };
      case 'crush':
        return { ...brief, rank: 0, text: () => `Crush: ${name} leaves no room` };
      case 'overlap':
        return { ...brief, rank: 1, text: () => `Overlap: ${event.depth.toFixed(2)} m inside ${name}` };
      case 'crush_warning': {
        const until = tick + event.ticks;
        const harm = this.seat.world.get_body(event.body)?.get_settings().crush.response === 'kill' ? 'kills' : 'hurts';
        return {
          ...brief,
          rank: 2,
          until,
          isHarmful: true,
          isWarning: true,
          text: (now) => `Warning: ${name} ${harm} in ${until - now} ticks`,
        };
      }
      case 'damage':
        return { ...brief, rank: 2, isHarmful: true, text: () => `Damage: ${event.amount} lost, ${event.health} left` };
      default:
        return undefined;
    }
  }
}
