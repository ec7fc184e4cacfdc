import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create_world } from 'surefoot';
import { create_host } from 'surefoot/net';
import { describe, expect, test } from 'vitest';
import { createGame } from '../../examples/server/game.js';
import { newScene, toGlb } from '../level/gltf-files.js';
import { withMoveReversed } from '../storage/files.js';
import { site, visit } from './shared-tab.js';
import { ROOT } from './site.js';

/** Forty ticks at 30 a second, with a new move in each. */
async function recordWalk(): Promise<Uint8Array> {
  const world = await create_world({ tick_rate: 30 });
  const walker = world.add_character();
  const recorder = world.record();
  while (world.tick < 40) {
    walker.set_move(1, 0, world.tick / 10);
    world.step();
  }
  return recorder.finish();
}

describe('files', () => {
  test('a downloaded replay verifies on the command line, and scrubs when dropped in', async () => {
    await visit.page.click('#record');
    await visit.goTo('Turntable');
    await visit.hold('w', 30);
    const middle = { tick: await visit.row('tick'), hash: await visit.row('hash') };
    await visit.hold('Space', 30);
    const lastHash = await visit.row('hash');
    const [download] = await Promise.all([visit.page.waitForEvent('download'), visit.page.click('#record')]);
    const path = join(site.folder, download.suggestedFilename());
    await download.saveAs(path);

    const verdict = execFileSync(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'verify', path], {
      encoding: 'utf8',
    });
    expect(verdict).toContain('62 ticks');
    expect(verdict).toContain(lastHash);

    await visit.drop({ 'any name': readFileSync(path) });
    await visit.run(75);
    expect([await visit.row('hash'), await visit.page.textContent('#played')]).toEqual([lastHash, '62 / 62']);
    await visit.page.fill('#scrub', '32');
    await visit.run(5);
    expect({ tick: await visit.row('tick'), hash: await visit.row('hash') }).toEqual(middle);
    expect(await visit.row('ground')).toBe('turntable');
  });

  test('a replay of the first release plays and scrubs on its own core', async () => {
    await visit.drop({ 'old.replay': readFileSync(join(ROOT, 'test/fixtures/rules-1-format-1/yard.replay')) });
    await visit.run(100);
    expect([await visit.row('tick'), await visit.page.textContent('#played')]).toEqual(['120', '90 / 90']);
    await visit.page.fill('#scrub', '32');
    await visit.run(5);
    expect(await visit.row('tick')).toBe('62');
  });

  test('a replay that is not true stops at that tick, and can still be scrubbed', async () => {
    await visit.drop({ 'false.replay': withMoveReversed(await recordWalk(), 20) });
    await visit.run(45);
    expect(await visit.message()).toContain('At tick 21 ');
    expect(await visit.row('tick')).toBe('21');
    await visit.page.fill('#scrub', '10');
    await visit.run(5);
    expect(await visit.row('tick')).toBe('10');
  });

  test('neither the slider nor Play gets past the tick at which a replay is not true', async () => {
    await visit.drop({ 'false.replay': withMoveReversed(await recordWalk(), 20) });
    for (const _ of [1, 2]) {
      await visit.page.fill('#scrub', '40');
      await visit.run(2);
      expect([await visit.row('tick'), await visit.hasFailed()]).toEqual(['21', true]);
    }
    await visit.page.click('#play');
    await visit.run(60);
    expect([await visit.row('tick'), await visit.page.textContent('#play')]).toEqual(['21', 'Play']);
  });

  test('Space pauses a replay and plays it on, and an arrow moves it by a tick', async () => {
    await visit.drop({ 'walk.replay': await recordWalk() });
    await visit.page.click('#play');
    await visit.hold('Space', 11);
    await visit.hold('Space', 15);
    expect(await visit.row('tick')).toBe('5');
    await visit.hold('ArrowLeft', 1);
    expect(await visit.row('tick')).toBe('4');
  });

  test("a match replay of the example server's game plays", async () => {
    const game = await createGame();
    const host = create_host(game);
    const recorder = host.record();
    host.join({ local: true }).set_input({ y: 1 });
    host.advance(0.25);
    await visit.drop({ 'hill.match': recorder.finish() });
    await visit.run(30);
    expect([await visit.row('tick'), await visit.row('hash')]).toEqual(['15', game.world.hash()]);
  });

  test('all the files that a level lacks are named at once', async () => {
    const bodies = ['a.obj', 'art/b.obj', 'c.gltf'].map((file) => ({ shape: { type: 'mesh', file } }));
    const gltf = JSON.stringify({ asset: { version: '2.0' }, buffers: [{ uri: 'c.bin', byteLength: 4 }] });
    await visit.drop({ 'level.json': JSON.stringify({ version: 1, bodies }), 'c.gltf': gltf });
    expect(await visit.message()).toContain('Drop a.obj, b.obj and c.bin together with level.json');
  });

  test('a cut replay plays as far as it was recovered, at its own tick rate', async () => {
    await visit.drop({ 'cut.replay': (await recordWalk()).slice(0, -4) });
    expect(await visit.message()).toContain('Playing the 40 ticks that could be recovered');
    await visit.run(31);
    expect(await visit.page.textContent('#played')).toBe('15 / 40');
  });

  test('Open takes a GLB', async () => {
    const { document, mesh } = newScene();
    const floor = document.createNode().setMesh(mesh).setScale([40, 0.01, 10]);
    document.getRoot().getDefaultScene()?.addChild(floor);
    const [chooser] = await Promise.all([visit.page.waitForEvent('filechooser'), visit.page.click('#open')]);
    await chooser.setFiles({
      name: 'floor.glb',
      mimeType: 'model/gltf-binary',
      buffer: Buffer.from(await toGlb(document)),
    });
    await visit.enter('level');
    await visit.run(15);
    expect(await visit.row('ground')).toBe('mesh');
  });

  test('a whole level from Blender opens, and its player stands', async () => {
    await visit.drop({ 'park.glb': readFileSync(join(ROOT, 'examples/levels/park.glb')) });
    await visit.run(15);
    expect(await visit.message()).toContain('Walking in park.glb.');
    expect(await visit.row('ground')).not.toBe('air');
  });

  test('a level with no character gets one, and its names are shown as text', async () => {
    const name = '<img src=x onerror=alert(1)>';
    const bodies = [{ name, shape: { type: 'sphere', radius: 5 } }];
    await visit.drop({ '<i>ball.json': JSON.stringify({ version: 1, bodies }) });
    await visit.run(15);
    expect([await visit.message(), await visit.row('ground')]).toEqual(['Walking in <i>ball.json.', name]);
    expect(await visit.vector('position')).toEqual([0, 0, 6.2]);
    expect(await visit.page.locator('img, i').count()).toBe(0);
  });

  test('it walks on a dropped mesh', async () => {
    await visit.drop({ 'floor.OBJ': 'v -9 3 -9\nv -9 3 9\nv 9 3 9\nv 9 3 -9\nf 1 2 3 4\n' });
    await visit.hold('w', 15);
    expect(await visit.row('ground')).toBe('mesh');
    expect((await visit.vector('position'))[1]).toBeCloseTo(4.2, 1);
    expect(await visit.vector('world velocity')).toEqual([0, 0, -4]);
  });

  test('it walks in a dropped level with Z up, once its mesh comes too', async () => {
    const [level, mesh] = ['yard.json', 'yard.obj'].map((name) => readFileSync(join(ROOT, 'examples/levels', name)));
    await visit.drop({ 'yard.json': level });
    expect(await visit.message()).toContain('Drop yard.obj together with yard.json');
    await visit.drop({ 'yard.obj': mesh, 'yard.json': level });
    await visit.hold('w', 15);
    expect(await visit.row('ground')).toBe('yard');
    expect(await visit.vector('world velocity')).toEqual([0, 4, 0]);
  });

  test.each([
    ['<img src=x onerror=alert(1)>.json', '{ "version": 1, "bodies": [{ "shap": 1 }] }', 'shap'],
    ['<b>cut.replay', 'SFRP', 'cut short'],
    ['notes.replay', 'Buy milk.', 'not a replay'],
    ['photo.png', '\x89PNG\0\0', 'no kind that can be opened'],
  ])('the bad file %s is named as text, and the course goes on', async (name, contents, cause) => {
    await visit.drop({ [name]: contents });
    expect(await visit.message()).toContain(name);
    expect(await visit.message()).toContain(cause);
    expect(await visit.page.locator('#message *').count()).toBe(0);
    await visit.run(3);
    expect([await visit.row('tick'), await visit.row('ground')]).toEqual(['4', 'deck']);
  });
});
