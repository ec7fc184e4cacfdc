// Faults that the simulator must find. Each is planted in a copy of the core's source, so the product has no switch.
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { compile, inlineShortFunctions, ROOT } from '../../scripts/compile.js';
import { OUTPUT } from './arena.js';
import type { Rule } from './case.js';

export interface Fault {
  /** Under `assembly/`. */
  file: string;
  sound: string;
  broken: string;
  /** The rule that must see it, and a family in which it soon does. */
  rule: Rule;
  family: string;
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
    sound: 'if (!planes.solve(offset) || query.isTooDeep(contact)) return false;',
    broken: 'if (!planes.solve(offset) || query.isTooDeep(contact) || contact.body.isMoving) return false;',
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
