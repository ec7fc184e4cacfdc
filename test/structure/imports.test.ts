import { expect, test } from 'vitest';
import { cycles, wrongWayImports } from './imports.js';

const tangled = {
  'low/a.ts': "import type { B } from '../high/b.js';",
  'high/b.ts': "export { c } from './c';",
  'high/c.ts': "const a = await import('../low/a.js');",
  'stray.ts': '',
};

test('an import from a later layer is seen, even of a type, and so is a file in no layer', () => {
  expect(wrongWayImports(tangled, ['low/', 'high/'])).toEqual([
    'low/a.ts imports high/b.ts',
    'stray.ts is in no layer',
  ]);
});

test('a cycle is seen', () => {
  expect(cycles(tangled)).toEqual(['low/a.ts > high/b.ts > high/c.ts > low/a.ts']);
});
