import fc from 'fast-check';
import { type Body, create_world, load_replay, load_world, verify_replay } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { coreBytes, liveHeapBytes } from '../../bench/memory.js';
import { expectRefusal } from '../api/refusals.js';
import { churn, floor, floorHeight, MEBIBYTE } from './floors.js';

describe('memory stays flat with no prune_geometry()', () => {
  test('when a body is given new shapes, and when held snapshots are restored in turn', async () => {
    const world = await create_world();
    const body = world.add_body({ shape: floor(0) });
    const saves = Array.from({ length: 300 }, (_, serial) => {
      body.configure({ shape: floor(serial) });
      return world.save();
    });
    for (const [serial, saved] of saves.entries()) {
      world.restore(saved);
      expect(floorHeight(world)).toBe(serial);
    }
    expect(coreBytes(world)).toBeLessThan(4 * MEBIBYTE);
  });

  test('in a recorded game that rolls back, and in its playback', async () => {
    const world = await create_world();
    const recorder = world.record({ keyframe_ticks: 50 });
    while (world.tick < 150) {
      const saved = world.save();
      churn(world, 2);
      world.restore(saved);
      churn(world, 1);
    }
    const replay = recorder.finish();
    expect(await verify_replay(replay)).toMatchObject({ ok: true, hash: world.hash() });
    const playback = await load_replay(replay);
    playback.seek(5);
    const early = playback.world.save();
    while (playback.step());
    playback.world.restore(early);
    expect(floorHeight(playback.world)).toBe(5);
    expect(Math.max(coreBytes(world), coreBytes(playback.world))).toBeLessThan(4 * MEBIBYTE);
  });
});

describe('a snapshot restores', () => {
  test('for as long as the game holds it, wherever it was saved', async () => {
    const world = await create_world();
    const arena = new Uint8Array(4096);
    const saves = [undefined, undefined, new Uint8Array(1024), arena, arena.subarray(2048)].map((into) => {
      churn(world, 1);
      return world.save(into);
    });
    const buffer = saves[1].buffer as ArrayBuffer;
    churn(world, 400, () => world.save());
    await liveHeapBytes();
    for (const [index, saved] of [...saves.with(1, buffer as never).entries()].reverse()) {
      world.restore(saved);
      expect(floorHeight(world)).toBe(index + 1);
    }
  });

  test('from a copy, however much geometry that no snapshot names has gone since', async () => {
    const world = await create_world();
    world.save();
    churn(world, 1);
    const copy = world.save().slice();
    churn(world, 400);
    world.restore(copy);
    expect(floorHeight(world)).toBe(1);
  });

  test('from a copy that is the first, or within 16 MiB of the last; another is refused by name', async () => {
    const world = await create_world();
    const copies: Uint8Array[] = [];
    churn(world, 400, () => copies.push(world.save().slice()));
    const hash = world.hash();
    expectRefusal(() => world.restore(copies[1]), 'missing_geometry', 'Keep the array that save() gave');
    expect(world.hash()).toBe(hash);
    // 250 floors are 15.7 MiB.
    for (const tick of [150, 1]) {
      world.restore(copies[tick - 1]);
      expect(floorHeight(world)).toBe(tick);
    }
  });

  test('in another world that was built with its geometry, however much has come and gone there since', async () => {
    const [original, world] = [await create_world(), await create_world()];
    original.add_body({ shape: floor(-1) });
    original.add_body({ shape: floor(-2) });
    world.add_body({ shape: floor(-1) }).remove();
    world.add_body({ shape: floor(-2) });
    world.step();
    churn(world, 100);
    world.restore(original.save());
    expect(floorHeight(world)).toBe(-1);
  });

  test('in a loaded world that had its geometry from the file', async () => {
    const original = await create_world();
    churn(original, 1);
    const saved = original.save();
    churn(original, 1);
    const world = await load_world(original.serialize());
    churn(world, 400, () => world.save());
    world.restore(saved);
    expect(floorHeight(world)).toBe(1);
  });

  test('after any calls, and their recording verifies and seeks', async () => {
    const call = fc.tuple(fc.constantFrom('add', 'add', 'shape', 'remove', 'step', 'save', 'restore'), fc.nat(11));
    const calls = fc.array(call, { minLength: 30, maxLength: 80 });
    const property = fc.asyncProperty(calls, fc.constantFrom(0, 2, 120), async (script, rollback_ticks) => {
      const world = await create_world();
      const shapeOf = (serial: number) => floor(serial, 100_000);
      for (const serial of [0, 1]) world.add_body({ shape: shapeOf(serial) });
      const recorder = world.record({ rollback_ticks, keyframe_ticks: 3 });
      const save = () => ({ bytes: world.save(), hash: world.hash(), height: floorHeight(world) });
      const saves = [save()];
      for (const [name, pick] of script) {
        const bodies = world.get_bodies();
        const body: Body | undefined = bodies[pick % bodies.length];
        if (name === 'add') world.add_body({ shape: shapeOf(pick) });
        else if (name === 'shape') body?.configure({ shape: shapeOf(pick) });
        else if (name === 'remove') for (const gone of bodies.slice(pick % 2)) gone.remove();
        else if (name === 'step') world.step();
        else if (name === 'save') saves.push(save());
        else {
          const { bytes, hash, height } = saves[pick % saves.length];
          world.restore(pick < 6 ? bytes : bytes.slice());
          expect([world.hash(), floorHeight(world)]).toEqual([hash, height]);
        }
      }
      world.step();
      const replay = recorder.finish();
      expect(await verify_replay(replay)).toMatchObject({ ok: true, hash: world.hash() });
      const playback = await load_replay(replay);
      for (const position of [playback.length, 1, playback.length - 1, playback.length]) playback.seek(position);
      expect(floorHeight(playback.world)).toBe(floorHeight(world));
    });
    await fc.assert(property, { seed: 11, numRuns: 40 });
  });
});
