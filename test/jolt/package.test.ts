// The built package, as a newcomer meets it.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const GAME = `
import initJolt from 'jolt-physics';
import { create_world } from 'surefoot';
import { connect_jolt } from 'surefoot/jolt';

const Jolt = await initJolt();
declare const jolt_interface: initJolt.JoltInterface;
declare const platform_body: initJolt.Body;
declare const [input_x, input_y]: number[];
const world = await create_world();

const { jolt_update } = connect_jolt(world, Jolt, jolt_interface);
const player = world.add_character({ position: [5, 0, 1.45] });
player.set_reference_frame(platform_body, false);
player.set_move(input_x, input_y);
const events = jolt_update();

const { get_jolt_body, get_body } = connect_jolt(world, Jolt, jolt_interface, {
  filter: (body) => body.GetObjectLayer() === 1,
  settings: (body) => ({ carry: body.GetFriction() }),
});
const friction: number | undefined = get_jolt_body(events[0].body)?.GetFriction();
get_body(platform_body.GetID())?.configure({ transfer: friction });
`;

const MISTAKES = `
// @ts-expect-error
player.set_reference_frame(jolt_interface);
// @ts-expect-error
get_jolt_body(1)?.GetNothing();
`;

const SERVER = `
import { create_world } from 'surefoot';
import { connect_jolt, type JoltBody, type JoltInterface, type JoltModule } from 'surefoot/jolt';

declare const Jolt: JoltModule;
declare const jolt_interface: JoltInterface;
declare const platform_body: JoltBody;
const world = await create_world();
const { jolt_update } = connect_jolt(world, Jolt, jolt_interface, { mass: ({ id }) => id });
world.add_character().set_reference_frame(platform_body);
// @ts-expect-error
jolt_update()[0].nothing;
`;

/** Returns the type checker's complaints about a project that has installed the package, and Jolt if it imports that. */
function typeCheck(source: string, module: string, moduleResolution: string): string {
  const project = mkdtempSync(join(tmpdir(), 'surefoot-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  const modules = join(project, 'node_modules');
  mkdirSync(modules);
  for (const part of ['package.json', 'dist'])
    cpSync(join(ROOT, part), join(modules, 'surefoot', part), { recursive: true });
  const hasJolt = source.includes("'jolt-physics'");
  if (hasJolt) symlinkSync(join(ROOT, 'node_modules/jolt-physics'), join(modules, 'jolt-physics'), 'junction');
  const compilerOptions = { module, moduleResolution, target: 'es2022', strict: true, noEmit: true, types: [] };
  // Jolt's typings do not pass the checker themselves.
  writeFileSync(
    join(project, 'tsconfig.json'),
    JSON.stringify({ compilerOptions: { ...compilerOptions, skipLibCheck: hasJolt } }),
  );
  writeFileSync(join(project, 'game.mts'), source);
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, '-p', project], { encoding: 'utf8' });
  return status === 0 ? '' : `${status} ${stdout}${stderr}`;
}

test("a game type-checks with Jolt's own Body under bundler resolution", () => {
  expect(typeCheck(GAME + MISTAKES, 'esnext', 'bundler')).toBe('');
});

test("it also does under nodenext resolution, where Jolt's own types are lost", () => {
  expect(typeCheck(GAME, 'nodenext', 'nodenext')).toBe('');
});

test('our types load under nodenext resolution, with no Jolt installed', () => {
  expect(typeCheck(SERVER, 'nodenext', 'nodenext')).toBe('');
});

test('the example plays', () => {
  const env = { ...process.env, FORCE_COLOR: '0' };
  const output = execFileSync(process.execPath, ['examples/jolt.js'], { cwd: ROOT, encoding: 'utf8', env });
  // The gate spans 2.5 to 3.5 m for the capsule's centre, at 4 m/s from tick 45. A jump lasts 36 ticks.
  expect(output.trimEnd().split('\n')).toEqual([
    'the crate has moved: true',
    'tick 83: trigger_enter gate',
    'tick 98: trigger_exit gate',
    'on the carousel: (0, 1.4, -6)',
    'tick 136: jumped carousel',
    'tick 136: left_ground carousel',
    'tick 171: landed carousel',
    'after a jump and a quarter turn: (3, 1.4, -9)',
  ]);
});
