// The tables of docs/core.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { markdownTable, replaceBetween } from '../markdown.js';
import { ROOT } from '../root.js';
import { CALLS, COMMANDS, RECORDS } from './table.js';

export const CORE_PAGE = 'docs/core.md';

export function corePage(): string {
  const code = (names: string): string => names.replace(/\b[A-Z]\w+/g, '`$&`');
  const tables = {
    Calls: [
      ['Call', 'Does'],
      ...CALLS.map(([signature, , meaning]) => [`\`${signature.replace(': i32', '')}\``, meaning]),
    ],
    Commands: [
      ['Kind', 'Made of', 'In JavaScript'],
      ...Object.entries(COMMANDS).map(([kind, [records, meaning]]) => [code(kind), code(records), meaning]),
    ],
    Records: [['Record', 'Holds'], ...Object.entries(RECORDS).map(([name, meaning]) => [code(name), meaning])],
  };
  let page = readFileSync(join(ROOT, CORE_PAGE), 'utf8');
  for (const [title, rows] of Object.entries(tables))
    page = replaceBetween(page, CORE_PAGE, title, markdownTable(rows));
  return page;
}
