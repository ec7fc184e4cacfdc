// The package as its users get it: packed or cloned, and installed into an empty folder.
import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { levelFiles } from '../engines/corpus/level-files.js';
import { chromium } from '../engines/runners/browsers.js';
import { ROOT } from '../engines/runners/bundle.js';
import { runPage } from '../engines/runners/page.js';
import { locate } from '../engines/runners/programs.js';
import { GUIDE_OUTPUT, GUIDE_RUN, GUIDE_SETUP, runCommands, saveGuideFiles } from '../support/guide.js';
import { brokenLinks } from './links.js';

const NOT_SOURCE = /^(\.git|node_modules|dist|build|src\/generated)(\/|$)/;

/** A page's first example, and what it prints. */
async function readExample(page: string): Promise<string[]> {
  const text = await readFile(join(ROOT, page), 'utf8');
  return /```(?:js|javascript)\n(.*?)```\s*```text\n(.*?)```/s.exec(text)?.slice(1) ?? [];
}

const [EXAMPLE, OUTPUT] = await readExample('README.md');
const manifest = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
const ENTRIES = Object.entries(manifest.exports).flatMap(([path, target]) =>
  typeof target === 'string' ? [] : [join('surefoot', path)],
);

const work = await mkdtemp(join(tmpdir(), 'surefoot-'));
const [source, app] = [join(work, 'source'), join(work, 'app')];
let tarball = '';

async function run(cwd: string, program: string, ...words: string[]): Promise<string> {
  const env = { ...process.env, FORCE_COLOR: '0' };
  const { stdout } = await promisify(execFile)(program, words, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

const tool = (name: string) => join(ROOT, 'node_modules/.bin', name);

async function install(folder: string, ...packages: string[]): Promise<void> {
  await mkdir(folder);
  await writeFile(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', 'install', '--no-audit', '--no-fund', ...packages);
  await writeFile(join(folder, 'ride.js'), EXAMPLE);
}

async function expectToRun(folder: string): Promise<void> {
  expect(await run(folder, process.execPath, 'ride.js')).toBe(OUTPUT);
  expect(await run(folder, 'npx', '--no', 'surefoot', 'demo', '--ticks', '60')).toMatch(/verified/i);
}

/** The README's example, as a module whose `report` gives what it printed. */
function reporting(from: string): string {
  const [imports, ...body] = EXAMPLE.replace("'surefoot'", `'${from}'`).split('\n');
  return `${imports}
    export async function report() {
      let printed = '';
      const console = { log: (line) => (printed += line + '\\n') };
      ${body.join('\n')}
      return printed;
    }`;
}

const WORKER = "import { report } from './ride-report.js'; report().then(postMessage);";
const IN_WORKER = `export const report = () => new Promise((resolve, reject) => {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = (event) => reject(new Error(event.message));
});`;

async function openInChromium(code: string, site: string, signal: AbortSignal): Promise<string> {
  return runPage(chromium, { code, site, signal, folder: await mkdtemp(join(work, 'profile-')) });
}

beforeAll(async () => {
  await cp(ROOT, source, { recursive: true, filter: (path) => !NOT_SOURCE.test(relative(ROOT, path)) });
  await run(ROOT, 'npm', 'pack', '--pack-destination', work);
  tarball = join(work, `${manifest.name}-${manifest.version}.tgz`);
  await install(app, tarball);
});

afterAll(() => rm(work, { recursive: true, force: true, maxRetries: 5 }));

describe('the demo and the first example run', () => {
  test('from the tarball, which brings none of the optional peers', async () => {
    await expectToRun(app);
    const installed = await readdir(join(app, 'node_modules'));
    expect(installed.filter((name) => name in manifest.peerDependencies)).toEqual([]);
  });

  test('from a git URL', async () => {
    await run(source, 'git', 'init', '--quiet');
    await run(source, 'git', 'add', '--all');
    await run(source, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'All');
    const folder = join(work, 'from-git');
    await install(folder, `git+${pathToFileURL(source)}`);
    await expectToRun(folder);
  });
});

test('the tarball holds its manual, with every file that a page links to', async () => {
  const installed = join(app, 'node_modules/surefoot');
  expect(await readdir(installed)).toEqual(expect.arrayContaining(['README.md', 'CHANGELOG.md', 'docs', 'cores']));
  expect(await brokenLinks(installed)).toEqual([]);
});

test('the tarball verifies and plays a replay of the first release, with no set-up', async () => {
  await cp(join(ROOT, 'test/fixtures/rules-1-format-1/yard.replay'), join(app, 'old.replay'));
  const code = `import { readFileSync } from 'node:fs'; import { load_replay, verify_replay } from 'surefoot';
    const bytes = readFileSync('old.replay');
    console.log((await verify_replay(bytes)).ok, (await load_replay(bytes)).length);`;
  expect(await run(app, process.execPath, '--input-type=module', '--eval', code)).toBe('true 90\n');
  expect(await run(app, 'npx', '--no', 'surefoot', 'verify', 'old.replay')).toContain('verified: 90 ticks');
});

test('"Make a game" leads from an empty folder to its verified score, with the tarball', async () => {
  const folder = join(work, 'coins');
  await mkdir(folder);
  const pinned = `${relative(folder, tarball)} vite@${manifest.devDependencies.vite}`;
  await runCommands(
    folder,
    GUIDE_SETUP.map((command) => command.replace('SUREFOOT vite', pinned)),
  );
  saveGuideFiles(folder);
  expect(await runCommands(folder, GUIDE_RUN)).toMatch(GUIDE_OUTPUT);
  expect(await run(folder, 'npx', '--no', 'surefoot', 'verify', '--game', 'game.js', 'bot.match')).toContain(
    'verified',
  );
  await run(folder, 'npx', '--no', 'vite', 'build');
  expect(await readdir(join(folder, 'dist'))).toContain('index.html');
});

describe('the tarball serves', () => {
  const peered = join(work, 'peered');
  const surefoot = (...words: string[]) => run(app, 'npx', '--no', 'surefoot', ...words);

  beforeAll(async () => {
    const peers = [...Object.keys(manifest.peerDependencies), '@colyseus/ws-transport'];
    await install(peered, tarball, 'express', ...peers.map((name) => `${name}@${manifest.devDependencies[name]}`));
    await cp(join(app, 'node_modules/surefoot/examples'), join(app, 'examples'), { recursive: true });
  });

  const pages = [
    ['surefoot/level', 'levels.md', app],
    ['surefoot/net', 'net.md', app],
    ['surefoot/three', 'three.md', peered],
    ['surefoot/colyseus', 'server.md', peered],
    ['surefoot/jolt', 'jolt.md', peered],
    ['surefoot/testing', 'testing.md', peered],
  ];

  test('no entry that is not tried here', () => {
    const tried = ['surefoot', 'surefoot/colyseus/client', ...pages.map(([entry]) => entry)];
    expect(tried.sort()).toEqual([...ENTRIES].sort());
  });

  test("surefoot/colyseus/client, without Colyseus's server", async () => {
    const code = "import('surefoot/colyseus/client').then(({ join_room }) => console.log(typeof join_room))";
    expect(await run(app, process.execPath, '--eval', code)).toBe('function\n');
  });

  test.each(pages)('%s, as the first example of %s uses it', async (entry, page, folder) => {
    const [code, output] = await readExample(join('docs', page));
    expect(code).toContain(`from '${entry}'`);
    await writeFile(join(folder, 'example.js'), code);
    expect(await run(folder, process.execPath, 'example.js')).toBe(output);
  });

  test('the schema, by its name and at the path that editors are given', async () => {
    const path = await run(app, process.execPath, '--print', "require.resolve('surefoot/level.schema.json')");
    expect(relative(await realpath(app), path.trim())).toBe('node_modules/surefoot/level.schema.json');
    expect(await readFile(path.trim(), 'utf8')).toBe(await readFile(join(ROOT, 'level.schema.json'), 'utf8'));
  });

  test('`run`, whose replay verifies against its level', async () => {
    const level = 'examples/levels/yard.json';
    const { hash } = JSON.parse(await surefoot('run', level, '--json', '--record', 'yard.replay'));
    expect(await surefoot('verify', 'yard.replay', '--world', level)).toContain(`600 ticks, ending on hash ${hash}`);
  });

  test('`run` on a GLB, whose reader is loaded on demand', async () => {
    await writeFile(join(app, 'props.glb'), levelFiles()['props.glb']);
    const report = JSON.parse(await surefoot('run', 'props.glb', '--json', '--ticks', '1'));
    expect(report.mesh.triangles).toBe(10);
  });
});

describe('the main entry needs no set-up', () => {
  test('in Bun', async () => {
    expect(await run(app, locate('SUREFOOT_BUN', 'bun'), 'ride.js')).toBe(OUTPUT);
  });

  test('in a plain module script, and in its worker', async ({ signal }) => {
    const code = reporting('./node_modules/surefoot/dist/surefoot.js');
    expect(await openInChromium(code, app, signal)).toBe(OUTPUT);
    await writeFile(join(app, 'ride-report.js'), code);
    await writeFile(join(app, 'worker.js'), WORKER);
    expect(await openInChromium(IN_WORKER, app, signal)).toBe(OUTPUT);
  });

  test.for([
    ['a Vite app', reporting('surefoot')],
    ["a Vite app's worker", IN_WORKER],
  ])('in %s', async ([, code], { signal }) => {
    await writeFile(join(app, 'ride-report.js'), reporting('surefoot'));
    await writeFile(join(app, 'worker.js'), WORKER);
    await writeFile(join(app, 'main.js'), code);
    const output = { entryFileNames: 'main.js' };
    const rolldownOptions = { input: join(app, 'main.js'), preserveEntrySignatures: 'strict', output } as const;
    await build({ root: app, configFile: false, logLevel: 'error', build: { rolldownOptions } });
    expect(await openInChromium("export * from './main.js';", join(app, 'dist'), signal)).toBe(OUTPUT);
  });
});

describe('the types and the manifest', () => {
  test('satisfy publint', async () => {
    expect(await run(work, tool('publint'), 'run', tarball, '--strict')).toContain('All good');
  });

  test('satisfy attw', async () => {
    const options = [
      '--profile',
      'esm-only',
      '--exclude-entrypoints',
      ...Object.keys(manifest.exports).filter((path) => /\.(json|wasm|h)$/.test(path)),
    ];
    const report = await run(work, tool('attw'), tarball, ...options);
    for (const entry of ENTRIES) expect(report).toContain(`"${entry}"`);
  });

  test.each([
    ['nodenext', 'nodenext'],
    ['bundler', 'esnext'],
  ])('resolve under %s', async (resolution, module) => {
    const uses = ENTRIES.map((entry, index) => `export * as entry${index} from '${entry}';`);
    const misuse = "// @ts-expect-error: so the types are not `any`\nworld.add_body({ shape: { type: 'cone' } });";
    await writeFile(join(app, 'typed.ts'), [...uses, EXAMPLE, misuse].join('\n'));
    const options = [
      '--strict',
      '--noEmit',
      '--target',
      'es2022',
      '--module',
      module,
      '--moduleResolution',
      resolution,
    ];
    // The optional peers are not installed, so the entries that name their types cannot be checked within.
    expect(await run(app, tool('tsc'), ...options, '--skipLibCheck', 'typed.ts')).toBe('');
    await writeFile(join(app, 'typed.ts'), [EXAMPLE, misuse].join('\n'));
    expect(await run(app, tool('tsc'), ...options, 'typed.ts')).toBe('');
  });
});
