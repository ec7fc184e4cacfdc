import fc from 'fast-check';
import { type Body, type Character, create_world, load_replay, load_world, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from './refusals.js';

type Noun = 'body' | 'character';
type Handle = Body | Character;

/** Nothing moves by itself here, so where an object is says which it is. */
function add(world: World, noun: Noun, x: number, id?: number): Handle {
  const position = [x, 0, 0];
  return noun === 'body'
    ? world.add_body({ id, shape: { type: 'sphere', radius: 1 }, position, layers: 0 })
    : world.add_character({ id, position, gravity: 0, collide_with_characters: false });
}

const find = (world: World, noun: Noun, id: number) => (noun === 'body' ? world.get_body(id) : world.get_character(id));
const expectStale = (handle: Handle) => expectRefusal(() => handle.teleport([99, 0, 0]), 'stale_handle');

describe.each(['body', 'character'] as const)('the handle of a %s', (noun) => {
  test('does not move what takes its id after a rollback, and works again when its own is back', async () => {
    const world = await create_world();
    const empty = world.save();
    const first = add(world, noun, 1);
    const withFirst = world.save();
    world.restore(empty);
    const second = add(world, noun, 2);
    expect(second.id).toBe(first.id);
    expectRefusal(() => first.teleport([9, 0, 0]), 'stale_handle', 'is another');
    expectRefusal(() => world.raycast([0, 0, 0], [1, 0, 0], { ignore: [first] }), 'stale_handle');
    expect(second.get_position().x).toBe(2);
    world.restore(withFirst);
    expectStale(second);
    expect(first.get_position().x).toBe(1);
  });

  test('works after a resimulation, however much has come and gone since', async () => {
    const world = await create_world();
    const empty = world.save();
    const handle = add(world, noun, 1);
    world.restore(empty);
    for (let index = 0; index < 3000; index++) add(world, noun, 2).remove();
    world.restore(empty);
    add(world, noun, 1);
    expect(handle.get_position().x).toBe(1);
  });

  test('outlasts a snapshot from another machine, even if its id was used before', async () => {
    const [host, client] = [await create_world(), await create_world()];
    const [, handle] = [host, client].map((world) => {
      add(world, noun, 1, 7).remove();
      world.step();
      return add(world, noun, 2, 7);
    });
    host.step();
    find(host, noun, 7)?.teleport([3, 0, 0]);
    client.restore(host.save());
    expect(handle.get_position().x).toBe(3);
  });

  test.each([0, 3000])('is not given to a rival in a long forgotten copy, after %i others', async (others) => {
    const world = await create_world();
    const empty = world.save();
    add(world, noun, 1);
    const copy = world.save().slice();
    world.restore(empty);
    const second = add(world, noun, 2);
    for (let tick = 0; tick < 5000; tick++) {
      if (tick < others) add(world, noun, 3).remove();
      world.step();
      world.save();
    }
    world.restore(copy);
    expectStale(second);
    expect(find(world, noun, 1)?.get_position().x).toBe(1);
  });

  test('in a loaded world is not given to the next with its id', async () => {
    const original = await create_world();
    add(original, noun, 1);
    const world = await load_world(original.serialize());
    const handle = find(world, noun, 1) as Handle;
    handle.remove();
    add(world, noun, 1, 1);
    expectStale(handle);
  });

  test('in a playback follows its own object through steps and seeks', async () => {
    const game = await create_world();
    const recorder = game.record({ keyframe_ticks: 10 });
    for (let tick = 0; tick < 30; tick++) {
      if (tick === 2) add(game, noun, 1);
      if (tick === 3) add(game, noun, 2, 7);
      if (tick === 5) find(game, noun, 7)?.remove();
      if (tick === 5) add(game, noun, 3, 7);
      game.step();
    }
    const playback = await load_replay(recorder.finish());
    playback.seek(25);
    const lasting = find(playback.world, noun, 1) as Handle;
    playback.seek(0);
    expectStale(lasting);
    playback.seek(4);
    expect(lasting.get_position().x).toBe(1);
    const replaced = find(playback.world, noun, 7) as Handle;
    playback.seek(6);
    expectStale(replaced);
    playback.seek(25);
    expectStale(replaced);
    expect(lasting.get_position().x).toBe(1);
  });
});

/** The model: an object is named by what was added, when, and how many of its like had gone on that tick. */
interface Thing {
  name: string;
  noun: Noun;
  id: number;
  x: number;
}
interface Model {
  tick: number;
  things: Thing[];
  addedThisTick: string[];
}

const noun = fc.constantFrom<Noun>('body', 'character');
const id = fc.constantFrom(undefined, undefined, 1, 2);
const adding = fc.record({ call: fc.constant('add'), noun, id, x: fc.integer({ min: 1, max: 2 }) });
const other = fc.record({
  call: fc.constantFrom('remove', 'teleport', 'step', 'save', 'save over', 'copy', 'restore', 'restore'),
  pick: fc.nat(20),
});

test('a handle works exactly while its own object is in the world, and is the only one for it', async () => {
  const seen = { returns: 0, rivals: 0 };
  const property = fc.asyncProperty(
    fc.array(fc.oneof(adding, other, other), { size: 'max', maxLength: 60 }),
    async (calls) => {
      const world = await create_world();
      const handles = new Map<string, Thing & { handle: Handle }>();
      let model: Model = { tick: 0, things: [], addedThisTick: [] };
      const saves = [{ bytes: world.save(), model: structuredClone(model), hash: world.hash(), isCopy: false }];
      const latest = new Map<string, Model>();
      for (const [index, step] of calls.entries()) {
        if ('noun' in step) {
          if (model.things.some((thing) => thing.noun === step.noun && thing.id === step.id)) continue;
          const handle = add(world, step.noun, step.x, step.id);
          const kind = `${step.noun} ${handle.id} at ${step.x} on ${model.tick}`;
          const name = `${kind}, number ${model.addedThisTick.filter((earlier) => earlier === kind).length}`;
          const thing = { name, noun: step.noun, id: handle.id, x: step.x };
          model.addedThisTick.push(kind);
          model.things.push(thing);
          if (handles.has(name)) seen.returns++;
          else handles.set(name, { ...thing, handle });
        } else if (step.call === 'step') {
          world.step();
          model = { ...model, tick: model.tick + 1, addedThisTick: [] };
        } else if (step.call === 'restore') {
          const chosen = saves[step.pick % saves.length];
          // A copy has only its bytes to go by, so of equal snapshots it is the latest.
          const saved = chosen.isCopy ? (latest.get(chosen.hash) as Model) : chosen.model;
          world.restore(chosen.bytes);
          model = structuredClone(saved);
        } else if (step.call === 'remove' || step.call === 'teleport') {
          const thing = model.things[step.pick % model.things.length];
          if (!thing) continue;
          thing.x = 10 + index;
          handles.get(thing.name)?.handle.teleport([thing.x, 0, 0]);
          if (step.call === 'teleport') continue;
          handles.get(thing.name)?.handle.remove();
          model.things = model.things.filter((kept) => kept !== thing);
        } else {
          const [reused] = step.call === 'save over' ? saves.splice(step.pick % saves.length, 1) : [];
          const isCopy = step.call === 'copy';
          const bytes = world.save(reused?.bytes);
          const saved = {
            bytes: isCopy ? bytes.slice() : bytes,
            model: structuredClone(model),
            hash: world.hash(),
            isCopy,
          };
          saves.push(saved);
          latest.set(saved.hash, saved.model);
        }
        for (const [name, { handle, noun, id }] of handles) {
          const thing = model.things.find((present) => present.name === name);
          if (thing) {
            expect(handle.get_position().x).toBe(thing.x);
            expect(find(world, noun, id)).toBe(handle);
          } else {
            expectStale(handle);
            if (find(world, noun, id)) seen.rivals++;
          }
        }
      }
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 300 });
  expect(Math.min(seen.returns, seen.rivals)).toBeGreaterThan(50);
});
