import type { Body, Shape, World } from 'surefoot';
import { expect, test } from 'vitest';
import { ParcelKind, unwrap, wrap } from '../../src/net/parcel.js';
import { Random } from '../support/random.js';
import { sized } from '../tiers/size.js';
import { type Arena, createArena, wander } from './arena.js';
import { addBoxes, arena, CUBE } from './built-arena.js';
import { SLOW } from './heavy-state.js';
import { Rig } from './rig.js';
import { STORM } from './wire.js';

/** A flat square of `2 × side²` triangles, from the origin along X and Y. */
function sheet(side: number, height = 0): Shape {
  const corners = Array.from({ length: (side + 1) ** 2 }, (_, at) => [at % (side + 1), Math.floor(at / (side + 1))]);
  const indices = corners.flatMap(([x, y], at) =>
    x < side && y < side ? [at, at + 1, at + side + 2, at, at + side + 2, at + side + 1] : [],
  );
  return { type: 'mesh', vertices: corners.flatMap(([x, y]) => [x, y, height]), indices };
}

/** The top of each is at a height of 0.5, over the point (0.1, 0.2). */
const SHAPES: Record<string, Shape> = {
  compound: { type: 'compound', children: [{ shape: CUBE }, { shape: CUBE, position: [2, 0, 0] }] },
  hull: { type: 'hull', points: [-1, -1, 0.5, 2, -1, 0.5, -1, 2, 0.5, 0, 0, -1] },
  mesh: sheet(30, 0.5),
};

const topAt = (world: World, x: number): number | undefined => world.raycast([x + 0.1, 0.2, 20], [0, 0, -1])?.point.z;

test.each(Object.keys(SHAPES))('G5: a %s is made in mid-match, and then someone joins or resyncs', async (name) => {
  const changes = { 100: (world: World) => world.add_body({ shape: SHAPES[name], position: [50, 0, 10] }) };
  const rig = Rig.of(await arena(changes));
  const away = await rig.add({ game: await arena(changes), input: wander(1, 10) });
  rig.run(60);
  away.weather = { latency: 0, loss: 1 };
  rig.run(700);
  away.weather = STORM;
  const late = await rig.add({ game: await arena(changes), weather: STORM, input: wander(2, 10) });
  rig.run(300);
  for (const { client, desyncs } of [away, late])
    expect([client.status, desyncs, topAt(client.world, 50)]).toEqual(['playing', [], expect.closeTo(10.5, 3)]);
  expect([away.resyncs, late.resyncs]).toEqual([2, 1]);
  rig.finish();
});

test('geometry that the first tick makes is no part of the level', async () => {
  const make = async (): Promise<Arena> => {
    const game = await createArena();
    const { spawn } = game;
    return Object.assign<Arena, Partial<Arena>>(game, {
      spawn: (player, data) => [game.world.add_body({ shape: sheet(player, 9) }), spawn(player, data)][1] as never,
    });
  };
  const rig = Rig.of(await make());
  rig.host.join({ local: true });
  await rig.add({ game: await make() });
  rig.run(60);
  rig.finish();
});

test('a joiner is sent only the geometry that it lacks, even if the host lets go of it meanwhile', async () => {
  const [level, preloaded, made] = [sheet(60, 1), sheet(60, 2), sheet(60, 3)];
  const build = (world: World) => world.add_body({ shape: level, position: [100, 0, 0] });
  const changes = {
    10: (world: World) =>
      [preloaded, made].map((shape, at) => world.add_body({ id: 50 + at, shape, position: [200, 0, 0] })),
    26: (world: World) => [world.get_body(51)?.remove(), world.add_body({ shape: sheet(90), position: [300, 0, 0] })],
  };
  const rig = Rig.of(await arena(changes, build));
  rig.run(20);
  const lacksOne = await rig.add({
    game: await arena(changes, (world) => [build(world), world.add_body({ id: 50, shape: preloaded }).remove()]),
  });
  const lacksBoth = await rig.add({ game: await arena(changes, build) });
  rig.run(100);
  expect(lacksBoth.down.counts.bytes / lacksOne.down.counts.bytes).toBeCloseTo(2, 0.6);
  expect([lacksOne.resyncs, lacksBoth.resyncs]).toEqual([1, 1]);
  rig.finish();
});

test('a reconnection at any moment of a join with geometry is got over', async () => {
  const changes = { 1: (world: World) => world.add_body({ shape: sheet(12), position: [50, 0, 10] }) };
  for (let frames = 1; frames < 30; frames += sized(4, 1)) {
    const rig = Rig.of(await arena(changes));
    const guest = await rig.add({ game: await arena(changes), reliable: frames % 2 === 0 });
    rig.run(frames);
    for (const wire of [guest.up, guest.down]) wire.cut();
    guest.peer.reconnect(guest.down.send);
    expect(guest.timeToPlay(rig, 3)).toBeLessThan(2);
  }
});

test('G6: a join to a big level is in step within 3 s at 1 Mbit/s, also after the host has changed it', async () => {
  const count = sized(2500, 50_000);
  const edit = (first: number, each: number) => (world: World) => {
    addBoxes(world, each, first);
    for (let id = first; id < first + each; id++) {
      (world.get_body(id) as Body).teleport([id, -50, 8]);
      (world.get_body(id + each) as Body).remove();
    }
  };
  const make = () => arena({ 200: edit(10, 50), 400: edit(200, 1000) }, (world) => addBoxes(world, count));
  const rig = Rig.of(await make());
  for (const tick of [0, 200, 400]) {
    rig.run(tick - rig.frames);
    const guest = await rig.add({ game: await make(), weather: SLOW, input: wander(tick, 10) });
    expect(guest.timeToPlay(rig, 10)).toBeLessThan(3);
    // A body has 360 bytes, of which most are zeros.
    expect(guest.down.counts.bytes).toBeLessThan(10_000 + 120 * [0, 100, 2100][tick / 200]);
  }
  rig.finish();
  expect(rig.desyncs).toEqual([]);
});

test.each<[string, (world: World) => unknown, RegExp]>([
  ['one more', (world) => addBoxes(world, 401), /has 402 static bodies, but the host's has 401/],
  ['one moved', (world) => [addBoxes(world, 399), addBoxes(world, 1, 9)], /401 static bodies, as .* not the same ones/],
])('a level with %s is refused by name, before its player appears', async (_, build, message) => {
  const rig = Rig.of(await arena({}, (world) => addBoxes(world, 400)));
  const { client } = await rig.add({ game: await arena({}, build) });
  rig.run(30);
  expect(client.error).toMatchObject({ code: 'level_differs', message: expect.stringMatching(message) });
  expect([rig.leaves, rig.events]).toEqual([[[1, 'level_differs']], []]);
});

test('a parcel gives back its bytes, and a damaged one is refused or harmless', () => {
  const random = new Random(3);
  for (let round = 0; round < 200; round++) {
    const share = random.between(0, 1.2);
    const bytes = Uint8Array.from({ length: random.below(90) }, () =>
      random.chance(share) ? 1 + random.below(255) : 0,
    );
    const parcel = wrap(ParcelKind.Supplies, bytes);
    const packed = 5 + Math.ceil(bytes.length / 8) + bytes.filter(Boolean).length;
    expect([unwrap(parcel), parcel.length]).toEqual([{ kind: 1, contents: bytes }, Math.min(packed, bytes.length + 1)]);
    if (parcel[0] === 1) continue;
    for (const damaged of [parcel.subarray(0, -1), Uint8Array.of(...parcel, 0), parcel.with(4, 1)])
      expect(() => unwrap(damaged)).toThrow(expect.objectContaining({ code: 'malformed_packet' }));
  }
});
