import { expect, test } from 'vitest';
import { cycles, readSources, type Sources, wrongWayImports } from './imports.js';

const sources = readSources('src');

const LAYERS = [
  'generated/',
  'error.ts',
  'character-types.ts',
  'vector-types.ts',
  'data-types.ts',
  'joint-types.ts',
  'types.ts',
  'math/',
  'bytes/',
  'host/',
  'storage/',
  'replay/',
  'api/',
  'index.ts',
  'node.ts',
  'level/',
  'three/',
  'jolt/',
  'net/',
  'testing/',
  'colyseus/',
  'cli/',
];

/** Who may know a table of offsets. The first pattern to match its name counts. */
const READERS: [table: RegExp, folders: string[]][] = [
  // Replays store commands.
  [/CommandLayout$/, ['host/', 'storage/', 'replay/']],
  // These are in the core's memory and in snapshots alike.
  [
    /^(SnapshotHeader|WorldState|PathPoint|RareSettings|RareState|StaticsHeader|LevelName)Layout$/,
    ['host/', 'storage/'],
  ],
  [/^(DynamicsState|PropState|PropContact|ContactPoint|JointState|JointEnd)Layout$/, ['host/', 'storage/']],
  [/^(Extras|Threat)Layout$/, ['host/records/', 'storage/']],
  // The host keeps the levels, which are records of static bodies as snapshots have them.
  [/^(\w+State|Section|DataRow|OwedExit)Layout$/, ['storage/', 'host/records/statics.ts']],
  [/Layout$|^BODY_/, ['host/']],
];

/** Tables of offsets that are imported, and reads of the core's memory that are made, in the wrong folder. */
function strayReads(files: Sources): string[] {
  return Object.entries(files).flatMap(([file, text]) => {
    const imported = [...text.matchAll(/\{([^}]*)\} from '[./]*generated\/layout\.js'/g)];
    const tables = imported
      .flatMap(([, names]) => names.match(/\w+/g) ?? [])
      .filter((name) => READERS.find(([table]) => table.test(name))?.[1].every((folder) => !file.startsWith(folder)));
    const reads = file.startsWith('host/') ? null : text.match(/\blink\.(core|words|bytes|field|stateField|answer)\b/g);
    return [...tables, ...(reads ?? [])].map((name) => `${file} uses ${name}`);
  });
}

test('each folder of the facade imports only from those before it', () => {
  expect(wrongWayImports(sources, LAYERS)).toEqual([]);
});

test('the facade has no cycle of imports, not even of types', () => {
  expect(cycles(sources)).toEqual([]);
});

test("only host/ reads the core's records, and only storage/ those of a snapshot", () => {
  expect(strayReads(sources)).toEqual([]);
});

test('a reader in another folder is seen', () => {
  const importing = (names: string) => `import { ${names} } from '../generated/layout.js';`;
  const files = {
    'host/a.ts': `${importing('BodyLayout, BodyStateLayout')} link.words[0];`,
    'storage/b.ts': importing('BodyLayout as Body, BodyStateLayout, METRE'),
    'net/c.ts': `${importing('SnapshotHeaderLayout')} link.field(0, 0);`,
  };
  expect(strayReads(files)).toEqual([
    'host/a.ts uses BodyStateLayout',
    'storage/b.ts uses BodyLayout',
    'net/c.ts uses SnapshotHeaderLayout',
    'net/c.ts uses link.field',
  ]);
});
