// Faults that the simulator must find. Each is planted in a copy of the core's source, so the product has no switch.
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { compile, inlineShortFunctions, ROOT } from '../../scripts/compile.js';
import { OUTPUT } from './arena.js';
import type { Rule } from './case.js';
import { FIRST_FEATURE_SEED } from './draw/features.js';
import { PROP_FAULTS } from './props/faults.js';

export interface Fault {
  /** Under `assembly/`. */
  file: string;
  sound: string;
  broken: string;
  /** The rule that must see it, and a family in which it soon does. */
  rule: Rule;
  family: string;
  /** For a fault in a feature that the first seeds do not draw. */
  firstSeed?: number;
}

export const FAULTS: Record<string, Fault> = {
  double_carry: {
    file: 'character/carry/carry.ts',
    sound: '  character.isDisplaced = !drift.isZero();',
    broken: `  if (carrier && character.isGrounded) {
      carrier.pose.unrotate(end, carrier.travel);
      drift.add(end);
    }
    character.isDisplaced = !drift.isZero();`,
    rule: 'drift',
    family: 'nested',
  },
  slippery_heads: {
    file: 'crowd/towers.ts',
    sound: '  getHeadPlace(rider.goal, character);',
    broken: '  getHeadPlace(rider.goal, character); rider.goal.x += TOUCH;',
    rule: 'drift',
    family: 'crossings',
    firstSeed: FIRST_FEATURE_SEED,
  },
  skipped_sweep: {
    file: 'character/carry/sweep.ts',
    sound: 'const travel = relativeTravel(character, nearby, from, to, longest);',
    broken: 'const travel = min(relativeTravel(character, nearby, from, to, longest), finest);',
    rule: 'pass_through',
    family: 'rotors',
  },
  // The hash is the snapshot's checksum, so it cannot tell by itself.
  unsaved_field: {
    file: 'snapshot/snapshot.ts',
    sound: 'copyRecord<CharacterState>(changetype<CharacterState>(at), character);',
    broken: `copyRecord<CharacterState>(changetype<CharacterState>(at), character);
    changetype<CharacterState>(at).pressLeft = 0;`,
    rule: 'rollback',
    family: 'ordinary',
  },
  double_transfer: {
    file: 'character/state/landing.ts',
    sound: 'character.inherited.add(surface);',
    broken: 'character.inherited.add(surface); character.inherited.add(surface);',
    rule: 'speed',
    family: 'nested',
  },
  hasty_crush: {
    file: 'character/collide/depenetration.ts',
    sound: '|| query.isTooDeep(contact)) return false;',
    broken: '|| query.isTooDeep(contact) || contact.body.isMoving) return false;',
    rule: 'needless_crush',
    family: 'ordinary',
  },
  weak_push: {
    file: 'character/collide/depenetration.ts',
    sound: 'contact.gap >= -TOUCH',
    broken: 'contact.gap >= -32 * TOUCH',
    rule: 'overlap',
    family: 'ordinary',
  },
  loose_seat: {
    file: 'character/carry/carry.ts',
    sound: 'drift.subtract(character.anchor);',
    broken: 'drift.clear();',
    rule: 'unseated',
    family: 'nested',
    firstSeed: FIRST_FEATURE_SEED,
  },
  endless_swim: {
    file: 'character/modes/water.ts',
    sound: 'character.halfHeight - (character.radius >> 3)',
    broken: '-character.radius',
    rule: 'mode',
    family: 'ordinary',
    firstSeed: FIRST_FEATURE_SEED,
  },
  short_warning: {
    file: 'rules/harm.ts',
    sound: 'threat.age < <u32>policies.warningTicks',
    broken: 'threat.age + 1 < <u32>policies.warningTicks',
    rule: 'unwarned_harm',
    family: 'ordinary',
  },
  sticky_slopes: {
    file: 'character/move/substep.ts',
    sound: 'const snap = intent.snapDistance;',
    broken: 'const snap = intent.snapDistance; if (!context.support.isUp()) return false;',
    rule: 'stuck',
    family: 'ordinary',
  },
  slick_wedges: {
    file: 'character/carry/wedge.ts',
    sound: 'return opening < ONE &&',
    broken: 'return opening < 0 &&',
    rule: 'surge',
    family: 'lids',
  },
  sudden_catch_up: {
    file: 'body/catch-up.ts',
    sound: 'if (share === ONE) {',
    broken: 'if (share > 0) {',
    rule: 'catch_up',
    family: 'ferries',
  },
  treadless_stairs: {
    file: 'character/move/stair-step.ts',
    sound: 'return hasRoomAbove(query, steep, position, rise);',
    broken: 'return true;',
    rule: 'climb',
    family: 'courses',
  },
  no_step_by_wall: {
    file: 'character/move/ground-move.ts',
    sound: 'if (mayStep && !state.hasBeenFree && canStepUp(state, context, contact)) {',
    broken: 'if (mayStep && !state.hasBeenFree && state.walls.count === 1 && canStepUp(state, context, contact)) {',
    rule: 'stall',
    family: 'wells',
  },
  no_giving_way: {
    file: 'crowd/giving-way.ts',
    sound: 'if (!member.isGivingWay) continue;',
    broken: 'if (member.id > 0) continue;',
    rule: 'jam',
    family: 'crossings',
  },
  still_walls: {
    file: 'character/move/clip-velocity.ts',
    sound: 'least = min<i64>(surface.along(normal), 0);',
    broken: 'least = 0;',
    rule: 'judder',
    family: 'doors',
  },
  lost_descent: {
    file: 'character/move/move-and-slide.ts',
    sound: 'if (rise >= 0) return;',
    broken: 'if (rise !== 1) return;',
    rule: 'hitch',
    family: 'courses',
  },
  no_floor_snap: {
    file: 'character/move/substep.ts',
    sound: 'const snap = intent.snapDistance;',
    broken: 'const snap = intent.snapDistance >> 8;',
    rule: 'flicker',
    family: 'wells',
  },
  silent_landing: {
    file: 'world/events.ts',
    sound: 'if (hasLanded) announceFooting(',
    broken: 'if (hasLanded && character.landingSpeed > 0x400_0000) announceFooting(',
    rule: 'landing',
    family: 'ordinary',
  },
  lively_bounce: {
    file: 'character/modes/rebound.ts',
    sound: 'const speed = bounceSpeedOf(impact, isNew);',
    broken: 'const speed = 4 * bounceSpeedOf(impact, isNew);',
    rule: 'speed',
    family: 'ordinary',
    firstSeed: FIRST_FEATURE_SEED,
  },
  loose_plane: {
    file: 'character/state/locked-axis.ts',
    sound: 'const distance = character.rare.lockedCoordinate - coordinateAt(character, anchor, time);',
    broken: `character.rare.lockedCoordinate = coordinateAt(character, anchor, time);
  const distance: i64 = 0;`,
    rule: 'plane',
    family: 'nested',
    firstSeed: FIRST_FEATURE_SEED,
  },
  misplaced_hit: {
    file: 'rules/contacts.ts',
    sound: 'impact.normal, -character.radius);',
    broken: 'impact.normal, 0);',
    rule: 'hit',
    family: 'ordinary',
    firstSeed: FIRST_FEATURE_SEED,
  },
  silent_wall: {
    file: 'rules/contacts.ts',
    sound: 'if (isNew && !impact.isFloor) announceImpact',
    broken: 'if (isNew && !impact.isFloor && character.isGrounded) announceImpact',
    rule: 'hit_count',
    family: 'ordinary',
    firstSeed: FIRST_FEATURE_SEED,
  },
  stuttering_hit: {
    file: 'rules/contacts.ts',
    sound: 'if (isNew && !impact.isFloor) announceImpact',
    broken: 'if (!impact.isFloor) announceImpact',
    rule: 'hit_count',
    family: 'ordinary',
    firstSeed: FIRST_FEATURE_SEED,
  },
  racing_swimmer: {
    file: 'character/modes/swim.ts',
    sound: 'getFreeWish(wish, character, rare.swimSpeed,',
    broken: 'getFreeWish(wish, character, 3 * rare.swimSpeed,',
    rule: 'mode_speed',
    family: 'doors',
    firstSeed: FIRST_FEATURE_SEED,
  },
  runaway_custom: {
    file: 'character/modes/modes.ts',
    sound: '  if (mode === Mode.Fly) {',
    broken: '  if (mode === Mode.Custom) character.steeringX += character.steeringX >> 5;\n  if (mode === Mode.Fly) {',
    rule: 'mode_speed',
    family: 'doors',
    firstSeed: FIRST_FEATURE_SEED,
  },
  no_step_aboard: {
    file: 'character/modes/walk.ts',
    sound: 'intent.mayStep = true;',
    broken: 'intent.mayStep = !character.frame;',
    rule: 'ship',
    family: 'wells',
  },
  ...PROP_FAULTS,
};

/** The debug core with a fault in it. */
export async function plant({ file, sound, broken }: Fault): Promise<Uint8Array> {
  await mkdir(OUTPUT, { recursive: true });
  const copy = await mkdtemp(join(OUTPUT, 'core-'));
  try {
    await cp(join(ROOT, 'assembly'), copy, { recursive: true });
    const parts = (await readFile(join(copy, file), 'utf8')).split(sound);
    if (parts.length !== 2)
      throw new Error(`assembly/${file} must hold this once, for a fault to be planted: ${sound}`);
    await writeFile(join(copy, file), parts.join(broken));
    return inlineShortFunctions(await compile(relative(ROOT, join(copy, 'index.ts')), { target: 'debug' }));
  } finally {
    await rm(copy, { recursive: true });
  }
}
