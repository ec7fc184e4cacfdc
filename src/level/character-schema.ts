import * as z from 'zod';
import { CHARACTER_MEANINGS, explain } from '../host/character-meanings.js';
import { CHARACTER_OPTIONS, type CharacterOption, showValue } from '../host/character-table.js';
import type { CharacterSettings } from '../types.js';
import { flag, number, rate, whole } from './field-schemas.js';

type SettingSchemas = { [Name in keyof CharacterSettings]-?: z.ZodOptional<z.ZodType<CharacterSettings[Name]>> };

/** The order and the words that the published schema has for these options. Any other follows them, in the manual's words. */
const PUBLISHED: Readonly<Record<string, string>> = {
  radius: 'Metres.',
  half_height: 'Half the straight part of the capsule, in metres.',
  walk_speed: 'Metres a second.',
  jump_speed: 'Metres a second.',
  gravity: 'Metres a second squared.',
  acceleration: 'On the ground, in m/s².',
  air_control: 'Steering in the air, in m/s².',
  max_fall_speed: 'Metres a second.',
  max_slope: 'The steepest walkable ground, in radians.',
  step_height: 'Metres.',
  snap_distance: 'The longest drop that is walked down, in metres.',
  coyote_ticks: 'A jump still works after this many steps in the air.',
  jump_buffer_ticks: 'A press waits this many steps.',
  jump_cut: 'The share of the rise that release_jump leaves.',
  turn_with_ground: '',
  collide_with_characters: '',
  health: '',
  crouch_half_height: 'Metres.',
  crouch_speed: 'Metres a second.',
  knockback_friction: 'How fast add_velocity fades on the ground, in m/s².',
  layers: 'A 32-bit set: what it is.',
  mask: 'A 32-bit set: the layers that it meets.',
};

function schemaOf(option: CharacterOption, words: string): z.ZodType {
  const shown = option.default === Infinity ? '"Infinity"' : showValue(option, option.default);
  const description = `${words} Default ${shown}.`.trimStart();
  // `z.enum` would make an object of these names, and V8 would then box the numbers of every `{ x, y, z, w }`.
  if (option.type === 'axis') return z.literal(['x', 'y', 'z']).nullable().optional().describe(description);
  if (option.infinity) return rate(description);
  return { number, angle: number, bits: number, count: whole, flag }[option.type](description);
}

/** The fields of a level's character that `configure` takes too. */
export function characterSettings(): SettingSchemas {
  const entries = Object.keys({ ...PUBLISHED, ...CHARACTER_OPTIONS }).map((name) => {
    const option = CHARACTER_OPTIONS[name];
    return [name, schemaOf(option, PUBLISHED[name] ?? explain(option, CHARACTER_MEANINGS[name]))];
  });
  return Object.fromEntries(entries);
}
