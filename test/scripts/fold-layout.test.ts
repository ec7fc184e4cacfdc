import { expect, test } from 'vitest';
import { foldLayout } from '../../scripts/fold-layout.js';

const TABLES = { BodyLayout: { id: 8, below: -1 }, Other: { id: 3 } };
const IMPORTS = "import { BodyLayout as Body } from '../generated/layout.js';\nimport { Other } from './other.js';\n";
const fold = (code) => foldLayout(IMPORTS + code, TABLES).slice(IMPORTS.length);

test('a field of an imported table becomes its number, after any letters', () => {
  expect(fold("f('m/s² 🙂', 2-Body.below, Body.id.toString());")).toBe(
    "f('m/s² 🙂', 2-(-1 /* Body.below */), (8 /* Body.id */).toString());",
  );
});

test('nothing else changes', () => {
  const code = "f('Body.id', Body[id], Body.unknown, Other.id, thing.Body.id, Object.keys(Body)); // Body.id";
  expect(fold(code)).toBe(code);
});

test.each(['{ const Body = g(); Body.id; }', 'f((Body) => Body.id);'])(
  'a name that hides a table is refused',
  (code) => {
    expect(() => fold(code)).toThrow('Body is declared again');
  },
);
