// Judges the rules that span ticks: harm comes after its warning, and trigger events tell where a character is.
import type { WorldEvent } from 'surefoot';
import { MAX_OVERLAP } from './tolerances.js';
import { existsFor, gapBetween, type View, type Violation } from './view.js';

/** Health is rounded on entry, as lengths are. */
const HEALTH_TOLERANCE = 1e-6;

export const NO_EVENTS: readonly WorldEvent[] = [];

/** Those of bodies are under 0. */
export function byCharacter(events: readonly WorldEvent[]): Map<number, WorldEvent[]> {
  const groups = new Map<number, WorldEvent[]>();
  for (const event of events) {
    const group = groups.get(event.character ?? 0);
    if (group) group.push(event);
    else groups.set(event.character ?? 0, [event]);
  }
  return groups;
}

export class Ledger {
  /** The tick of the latest warning, by character and body. */
  private readonly warnings = new Map<string, number>();
  /** The triggers that each character has entered and not left. */
  private readonly entered = new Map<number, Set<number>>();

  judge(before: View, after: View, events: readonly WorldEvent[]): Violation[] {
    const triggers = [...after.bodies]
      .filter(([, body]) => body.kind === 'trigger' && !body.isSilent)
      .map(([id]) => id);
    const violations: Violation[] = [];
    const eventsOf = byCharacter(events);
    for (const character of this.entered.keys()) {
      if (after.characters.has(character)) continue;
      violations.push(...this.judgeTriggers(character, after, [], eventsOf.get(character) ?? NO_EVENTS));
      this.entered.delete(character);
    }
    for (const character of after.characters.keys()) {
      const own = eventsOf.get(character) ?? NO_EVENTS;
      violations.push(...this.judgeHarm(character, before, after, own));
      if (triggers.length === 0 && own.length === 0 && !this.entered.get(character)?.size) continue;
      violations.push(...this.judgeTriggers(character, after, triggers, own));
    }
    return violations;
  }

  private judgeHarm(character: number, before: View, after: View, events: readonly WorldEvent[]): Violation[] {
    const violations: Violation[] = [];
    let [lost, isKilled] = [0, false];
    for (const event of events) {
      if (event.type === 'crush_warning') this.warnings.set(`${character} ${event.body}`, event.tick);
      if (event.type === 'damage') lost += event.amount;
      else if (event.type === 'killed') isKilled = true;
      else continue;
      if (event.body === undefined) continue;
      const age = event.tick - (this.warnings.get(`${character} ${event.body}`) ?? Infinity);
      if (age < (after.bodies.get(event.body)?.warningTicks ?? Infinity)) {
        violations.push({ kind: 'unwarned_harm', character, body: event.body });
      }
    }
    const [was, is] = [before.characters.get(character), after.characters.get(character)];
    if (
      was?.isAlive &&
      is &&
      !isKilled &&
      (!is.isAlive || Math.abs(was.health - lost - is.health) > HEALTH_TOLERANCE)
    ) {
      violations.push({ kind: 'silent_harm', character });
    }
    return violations;
  }

  private judgeTriggers(
    character: number,
    after: View,
    triggers: number[],
    events: readonly WorldEvent[],
  ): Violation[] {
    const capsule = after.characters.get(character);
    const wrong: number[] = [];
    const entered = this.entered.get(character) ?? new Set();
    this.entered.set(character, entered);
    for (const event of events) {
      if (event.type === 'trigger_exit' && !entered.delete(event.body)) wrong.push(event.body);
      if (event.type !== 'trigger_enter') continue;
      if (entered.has(event.body)) wrong.push(event.body);
      entered.add(event.body);
    }
    const isFull = events.some((event) => event.type === 'limit_reached' && event.limit === 'triggers');
    const gapTo = (id: number) => {
      const body = after.bodies.get(id);
      const isOpen = capsule && body?.kind === 'trigger' && !body.isSilent && existsFor(capsule, body);
      return isOpen ? gapBetween(capsule, body, 2 * MAX_OVERLAP) : Infinity;
    };
    for (const body of entered) if (gapTo(body) > MAX_OVERLAP) wrong.push(body);
    for (const body of triggers) {
      if (!isFull && !entered.has(body) && gapTo(body) < -MAX_OVERLAP) wrong.push(body);
    }
    return wrong
      .filter((body, index) => wrong.indexOf(body) === index)
      .map((body) => ({ kind: 'trigger', character, body }));
  }
}
