import { expect, test } from 'vitest';
import { cycles, readSources, wrongWayImports } from './imports.js';

const sources = readSources('assembly');

const LAYERS = [
  'base/',
  'math/',
  'collision/',
  'body/',
  'dynamics/',
  'character/state/',
  'character/collide/',
  'character/move/',
  'character/carry/',
  'character/modes/',
  'crowd/',
  'world/',
  'rules/',
  'step/',
  'snapshot/',
  'abi/',
  'index.ts',
];

/** One instance of the core is one world. These are what it holds, and the totals that are kept of that. */
const THE_WORLD = {
  'body/bodies.ts': [
    'bodies',
    'mobileBodies',
    'movers',
    'lifts',
    'hazards',
    'hasTriggers',
    'hasDetachers',
    'hasContactRules',
    'hasModeBodies',
  ],
  'body/clock.ts': ['tickRate'],
  'character/state/character.ts': ['characters'],
  'collision/library.ts': ['library', 'libraryCost'],
  'crowd/members.ts': ['memberCount'],
  'dynamics/contact.ts': ['contacts'],
  'dynamics/joint.ts': ['joints'],
  'dynamics/prop.ts': ['dynamics', 'props'],
  'rules/owed-exits.ts': ['owedExits'],
  'rules/prop-events.ts': ['visits'],
  'world/data/data.ts': ['declaration'],
  'world/events.ts': ['events', 'eventCount'],
  'world/level.ts': ['statics', 'looseBodies', 'missingRecords'],
  'world/registry.ts': ['census'],
  'world/state.ts': ['world'],
};

test('each folder of the core imports only from those before it', () => {
  expect(wrongWayImports(sources, LAYERS)).toEqual([]);
});

test('the core has no cycle of imports', () => {
  expect(cycles(sources)).toEqual([]);
});

test('no file of the core exports a variable or a buffer, apart from the world itself', () => {
  const exported = Object.entries(sources)
    .map(([file, text]) => [
      file,
      [...text.matchAll(/^export (?:let |const (?=[a-z]))(\w+)/gm)].map(([, name]) => name),
    ])
    .filter(([, names]) => names.length > 0);
  expect(Object.fromEntries(exported)).toEqual(THE_WORLD);
});
