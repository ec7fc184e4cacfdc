import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { optionFiles } from '../../scripts/option-files.js';
import { ROOT } from '../../scripts/root.js';
import { CHARACTER_MEANINGS } from '../../src/host/character-meanings.js';
import { CHARACTER_OPTIONS } from '../../src/host/character-table.js';

const committed = (path) => readFileSync(join(ROOT, path), 'utf8');
const withRow = ({ meaning = 'A glide.', ...row }) =>
  optionFiles(
    { ...CHARACTER_OPTIONS, glide: { ...CHARACTER_OPTIONS.walk_speed, ...row } },
    { ...CHARACTER_MEANINGS, glide: meaning },
  );

test('the committed files are what `npm run options` writes', () => {
  for (const [path, text] of Object.entries(optionFiles())) expect(committed(path), path).toBe(text);
});

test('a new row reaches the core, the type and the manual', () => {
  const row = { field: 'glide', range: [0.5, 30], infinity: 'UNLIMITED', default: Infinity };
  const [core, types, manual] = Object.values(withRow(row));
  expect(core).toContain('  glide: i64;\n}');
  expect(core).toContain(`(isWithin(settings.glide, ${2 ** 23}, 30 * METRE) || settings.glide === UNLIMITED)`);
  expect(core).toContain('import { isWithin, METRE, ONE }');
  expect(types).toContain('  /** A glide. In m/s. Default Infinity. */\n  glide?: number;');
  expect(manual).toMatch(/\| `glide` +\| Infinity \| m\/s +\| 0.5 to 30, Infinity +\| A glide\. +\|/);
});

test.each([
  [{ meaning: '' }, 'glide needs a sentence in src/host/character-meanings.ts.'],
  [{ default: Infinity }, 'The default of glide is Infinity, outside its range of 0 to 2000.'],
  [{ range: [0, 'MAX_GLIDE'] }, "glide names MAX_GLIDE, which is not among the table's CONSTANTS."],
])('a row with %j is refused', (row, message) => {
  expect(() => withRow(row)).toThrow(message);
});
