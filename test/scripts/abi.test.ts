import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cHeader } from '../../scripts/abi/header.js';
import { CORE_PAGE, corePage } from '../../scripts/abi/page.js';
import { CALLS, COMMANDS, parseCall, RECORDS } from '../../scripts/abi/table.js';
import { ROOT } from '../../scripts/root.js';
import { instantiateCore } from '../../src/host/instance.js';

const read = (path) => readFileSync(ROOT + path, 'utf8');
const layout = JSON.parse(read('build/layout.json'));

test('the page is what `npm run options` writes, and the header that is shipped is of this core', () => {
  expect(read(CORE_PAGE)).toBe(corePage());
  expect(read(JSON.parse(read('package.json')).exports['./surefoot.h'])).toBe(cHeader(layout));
});

test('each call is an export with as many parameters', async () => {
  const core = await instantiateCore();
  for (const [name, parameters] of CALLS.map(parseCall)) expect(core[name]?.length, name).toBe(parameters.length);
});

test('the header has every command, and every record that the table names', () => {
  expect(Object.keys(COMMANDS).sort()).toEqual(Object.keys(layout.enums.CommandKind).sort());
  const parts = Object.values(COMMANDS).flatMap(([records]) => records.match(/\b[A-Z]\w+/g));
  const header = cHeader(layout).replaceAll('_', '');
  for (const name of [...parts, ...Object.keys(RECORDS)])
    expect(header).toContain(`staticassert(sizeof(sf${name.toLowerCase()}) == ${layout.records[name].size} `);
  expect(header).toContain('  /* Unit values, each from -1 to 1. */\n  int32t x;');
});
