// Puts each tick of one world to every rule.

import type { Character, WorldEvent } from 'surefoot';
import { judgeTick } from '../support/checker.js';
import { byCharacter, Ledger, NO_EVENTS } from '../support/ledger.js';
import type { Pose } from '../support/poses.js';
import { length, toVec, ZERO } from '../support/vectors.js';
import type { CharacterView, View, Violation } from '../support/view.js';
import { remembered, type Witness } from '../support/witness.js';
import type { Command, Failure } from './case.js';
import { isInput } from './commands.js';
import { Feel } from './feel/feel.js';
import { judgeHits } from './rules/contacts.js';
import { type Course, carriedTo, coursesBetween } from './rules/course.js';
import { hasDetour } from './rules/detours.js';
import { FreeSpeed } from './rules/free-speed.js';
import { judgeHead } from './rules/heads.js';
import { isInMode, judgeSpeedInMode, judgeWater, topSpeedInModes } from './rules/modes.js';
import { judgePlane } from './rules/plane.js';
import { Rest } from './rules/rest.js';
import { hadRoom } from './rules/room.js';
import { Allowance } from './rules/speed.js';
import { Touches } from './rules/touches.js';
import { type Finding, type Gait, gaitOf, isPinned, ownMove, type Tick, type Turn } from './rules/turn.js';
import type { Tally } from './tally.js';

/** Metres in a tick, relative to its carrier, that count as moving in the totals. */
const MOVING = 1e-4;

interface Record {
  gait: Gait;
  allowance: Allowance;
  rest: Rest;
  touches: Touches;
  freeSpeed: FreeSpeed;
  /** The tick of its last crush. */
  crushedAt: number;
}

function newRecord(gait: Gait): Record {
  const rules = { allowance: new Allowance(), rest: new Rest(), touches: new Touches(), freeSpeed: new FreeSpeed() };
  return { gait, ...rules, crushedAt: -1 };
}

export class Judge {
  view: View;
  private readonly ledger = new Ledger();
  private readonly records = new Map<number, Record>();
  private courses = new Map<number, Course>();
  private startSpeeds = new Map<number, number>();
  private readonly feel: Feel;
  private commands: readonly Command[] = [];
  private calls: readonly Command[] = [];

  /** `rehearse` gives the poses that the last step would have ended with, had there been no characters. */
  constructor(
    private readonly witness: Witness,
    private readonly tally: Tally,
    private readonly rehearse: () => Map<number, Pose>,
  ) {
    this.view = witness.view();
    this.feel = new Feel(witness, tally);
  }

  /** Call once a tick's commands are made, before the step. */
  notice(commands: readonly Command[]): void {
    const { witness, records } = this;
    this.commands = commands;
    this.calls = commands.filter((command) => !isInput(command));
    const speedOf = (character: Character) => length(toVec(character.get_relative_velocity()));
    this.startSpeeds = new Map(witness.world.get_characters().map((character) => [character.id, speedOf(character)]));
    // Looking again keeps a teleport from counting as movement.
    if (this.calls.length > 0) this.view = witness.view();
    for (const character of this.calls.length > 0 ? witness.world.get_characters() : []) {
      const [gait, record] = [gaitOf(character), records.get(character.id)];
      if (!record) records.set(character.id, newRecord(gait));
      const mayGain = this.calls.some(([, noun, id, call]) =>
        noun === 'character' ? id === character.id : call === 'remove' || call === 'configure',
      );
      // A new character can be knocked before its first step.
      if (mayGain) remembered(records, character.id).allowance.grant(record?.gait ?? { ...gait, velocity: ZERO }, gait);
      for (const call of this.calls)
        if (call[1] === 'character' && call[2] === character.id)
          remembered(records, character.id).allowance.notice(call, gait);
    }
    for (const [, , id, call, x, y] of commands) {
      const record = call === 'set_move' && records.get(id);
      if (record) record.allowance.wish = Math.min(1, Math.hypot(x as number, y as number));
    }
  }

  judge(events: readonly WorldEvent[]): Failure[] {
    const { witness, view: before } = this;
    const after = witness.view();
    const courses = coursesBetween(before.bodies, after.bodies, witness, this.courses);
    const tick: Tick = {
      world: witness.world,
      seconds: 1 / witness.world.tick_rate,
      before,
      after,
      events,
      courses,
      formerCourses: this.courses,
      movers: [...courses.values()].filter((body) => body.isMoving && body.to.kind !== 'trigger'),
      rebounders: [...courses.values()].filter(({ id }) => {
        const { knock, bounce } = remembered(witness.bodySettings, id);
        return knock || bounce;
      }),
      startSpeeds: this.startSpeeds,
      upset: new Set(this.calls.flatMap(([, noun, id]) => (noun === 'character' ? id : []))),
      bodySettings: witness.bodySettings,
      characterSettings: witness.characterSettings,
    };
    this.view = after;
    this.courses = courses;
    const violations = [...judgeTick(before, after, events).violations, ...this.ledger.judge(before, after, events)];
    const eventsOf = byCharacter(events);
    const failures: Failure[] = [];
    const living: { turn: Turn; allowance: Allowance }[] = [];
    for (const character of witness.world.get_characters()) {
      const record = remembered(this.records, character.id);
      const turn = this.turnOf(tick, character, record.gait, eventsOf.get(character.id) ?? NO_EVENTS);
      record.gait = turn.gait;
      this.count(turn);
      if (turn.from.isAlive && turn.to.isAlive) living.push({ turn, allowance: record.allowance });
      for (const finding of this.judgeTurn(turn, record, violations)) {
        if (finding) failures.push({ ...finding, tick: witness.world.tick, character: character.id });
      }
    }
    return [...failures, ...this.feel.judge(tick, living, this.commands)];
  }

  private turnOf(tick: Tick, character: Character, former: Gait, events: readonly WorldEvent[]): Turn {
    const [id, gait] = [character.id, gaitOf(character)];
    const from = tick.before.characters.get(id) as CharacterView;
    const ground = from.ground ? tick.courses.get(from.ground) : undefined;
    const frame = gait.frame ? tick.courses.get(gait.frame) : undefined;
    return {
      tick,
      id,
      character,
      settings: remembered(this.witness.characterSettings, id),
      from,
      to: tick.after.characters.get(id) as CharacterView,
      gait,
      formerUp: former.up,
      // A trigger, a warning or a hit does nothing to its motion.
      events: events.length > 0 ? events.filter(({ type }) => !/trigger|warning|hit/.test(type)) : events,
      ground,
      frame,
      carried: carriedTo(1, from, ground ?? frame, frame),
      isUpset: this.witness.world.tick === 1 || this.calls.some((call) => call[1] === 'body' || call[2] === id),
    };
  }

  private judgeTurn(turn: Turn, record: Record, violations: Violation[]): (Finding | undefined)[] {
    const findings: (Finding | undefined)[] = [];
    for (const violation of violations) if (violation.character === turn.id) findings.push(confirm(turn, violation));
    if (!turn.from.isAlive || !turn.to.isAlive) return [...findings, this.judgeCrush(turn, record)];
    findings.push(judgePlane(turn), judgeWater(turn), record.touches.judge(turn));
    if (isInMode(turn)) {
      const calls = this.calls.filter(([, noun, id]) => noun === 'character' && id === turn.id);
      findings.push(record.freeSpeed.judge(turn, calls, record.allowance), judgeHits(turn, Infinity));
      findings.push(judgeSpeedInMode(turn, record.allowance), record.rest.judge(turn, false));
      record.allowance.followMode(turn, topSpeedInModes(turn));
      return [...findings, this.judgeCrush(turn, record)];
    }
    const wasSpent = record.allowance.isSpent;
    const wasDriven = record.allowance.driven > 0;
    findings.push(record.allowance.judge(turn), judgeHead(turn, !wasDriven && record.allowance.driven === 0));
    findings.push(record.rest.judge(turn, wasSpent && record.allowance.isSpent), this.judgeCrush(turn, record));
    return findings;
  }

  /** Only the first tick of a crush is judged. The rest repeat it. */
  private judgeCrush(turn: Turn, record: Record): Finding | undefined {
    const crush = turn.events.find((event) => event.type === 'crush');
    if (!crush) return undefined;
    const isNew = record.crushedAt !== crush.tick - 1;
    record.crushedAt = crush.tick;
    // A rehearsal has nobody to board a lift, and the start of one that was moved out of something is not seen.
    const isBlind = turn.isUpset || turn.tick.events.some(({ type }) => type === 'lift_started') || isPinned(turn);
    if (!isNew || isBlind || !turn.ground) return undefined;
    return hadRoom(turn, this.rehearse(), this.witness) ? { rule: 'needless_crush', body: crush.body } : undefined;
  }

  private count(turn: Turn): void {
    const { tally } = this;
    tally.characterTicks++;
    if (!turn.to.isAlive) tally.dead++;
    if (turn.to.ground !== undefined) tally.grounded++;
    if (turn.ground?.isMoving) tally.riding++;
    if (length(ownMove(turn)) > MOVING) tally.moving++;
    if (turn.events.some(({ type }) => type === 'crush')) tally.crushed++;
    if (turn.events.some(({ type }) => type === 'overlap')) tally.inside++;
  }
}

function confirm(turn: Turn, { kind, body, other, metres }: Violation): Finding | undefined {
  const course = turn.tick.courses.get(body ?? 0);
  if (kind === 'pass_through' && course && hasDetour(turn, course)) return undefined;
  const detail = [other && `character ${other}`, metres && `${metres} m`].filter(Boolean).join(', ');
  return { rule: kind, body, detail };
}
