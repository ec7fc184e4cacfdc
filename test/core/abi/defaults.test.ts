import { create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { bareWorld, box, command, constants, enums, given, metres, record, records, vector } from './bare.js';

const { MotionKind, Response, EventKind } = enums;
const CUBE = { type: 'box', half_extents: [1, 1, 1] } as const;

/** Holds the two to one hash, now and after some steps. */
function expectSame(bare, world) {
  expect(bare.hash()).toBe(world.hash());
  for (let tick = 0; tick < 5; tick++) expect(bare.core.step(0)).toBe(world.step().length);
  expect(bare.hash()).toBe(world.hash());
}

const both = async () => [await bareWorld(), await create_world()] as const;

const characterWith = (settings, place = {}) =>
  command(
    'AddCharacter',
    0,
    record('CharacterCommand', { ...place, given: given('CharacterSettings', settings) }),
    record('CharacterSettings', settings),
  );

const bodyWith = (policies, ...rest) =>
  command(
    'AddBody',
    0,
    record('BodyCommand', { policiesGiven: given('Policies', policies) }),
    record('BodySettings'),
    record('Policies', policies),
    ...rest,
  );

test('commands that give only what differs make the world that the facade makes', async () => {
  const [bare, world] = await both();
  expect(bare.hash()).toBe(world.hash());
  bare.apply(characterWith({}));
  world.add_character();
  bare.apply(characterWith({ walkSpeed: metres(6) }, vector('', [5, 0, 0])));
  world.add_character({ walk_speed: 6, position: [5, 0, 0] });
  bare.apply(bodyWith({}, box(1, 1, 1)));
  world.add_body({ shape: CUBE });
  bare.apply(bodyWith({ isWater: 1 }, box(1, 1, 1)));
  world.add_body({ shape: CUBE, water: {} });
  expectSame(bare, world);
  world.add_character({ walk_speed: 6 });
  bare.apply(characterWith({}));
  expect(bare.hash()).not.toBe(world.hash());
});

test("so do copies of the core's defaults", async () => {
  const [bare, world] = await both();
  const parts = { CharacterCommand: {}, CharacterSettings: { radius: metres(0.5) }, RareSettings: { airJumps: 2 } };
  bare.apply(Buffer.concat(bare.defaults('Character', parts)));
  world.add_character({ radius: 0.5, air_jumps: 2 });
  for (const [policies, options] of [
    [{}, {}],
    [{ response: Response.Kill }, { crush: { response: 'kill' } }],
    [{ isWater: 1 }, { water: {} }],
  ] as const) {
    bare.addBody({ policies }, box(1, 1, 1));
    world.add_body({ shape: CUBE, ...options });
  }
  bare.addBody({ settings: vector('centerOfMass', [1, 0, 0]) }, box(1, 1, 1));
  world.add_body({ shape: CUBE, center_of_mass: [1, 0, 0] });
  expectSame(bare, world);
});

test('and those of props and joints', async () => {
  const [bare, world] = await both();
  const dynamic = { settings: { motion: MotionKind.Dynamic } };
  // Its centre of mass is not its origin.
  const child = record('ChildSource', { ...vector('position', [0, 0, 3]), rotationW: constants.ONE });
  const compound = [record('ShapeSource', { kind: enums.ShapeKind.Compound, first: 1 }), child, box(1, 1, 1)];
  bare.addBody(dynamic, ...bare.defaults('DynamicMotion', { DynamicMotion: {} }), ...compound);
  const children = [{ shape: CUBE, position: [0, 0, 3] }];
  world.add_body({ shape: { type: 'compound', children }, motion: { type: 'dynamic' } });
  bare.addBody(dynamic, ...bare.defaults('DynamicMotion', { DynamicMotion: { mass: metres(9) } }), box(1, 1, 1));
  world.add_body({ shape: CUBE, motion: { type: 'dynamic', mass: 9 } });
  bare.apply(Buffer.concat(bare.defaults('Joint', { JointCommand: { bodyId: 1 }, JointSettings: {} })));
  world.add_joint({ type: 'hinge', body: 1, axis: [1, 0, 0] });
  const rope = { JointCommand: { bodyId: 2, toId: 1 }, JointSettings: { upperLimit: metres(2) } };
  bare.apply(Buffer.concat(bare.defaults('Rope', rope)));
  world.add_joint({ type: 'rope', body: 2, to: 1, length: 2 });
  bare.addBody(
    { ...dynamic, pose: vector('', [3, 4, 0]) },
    ...bare.defaults('DynamicMotion', { DynamicMotion: {} }),
    box(1, 1, 1),
  );
  world.add_body({ shape: CUBE, position: [3, 4, 0], motion: { type: 'dynamic' } });
  bare.apply(Buffer.concat(bare.defaults('Rope', { JointCommand: { bodyId: 3, toId: 2 }, JointSettings: {} })));
  world.add_joint({ type: 'rope', body: 3, to: 2, anchor: [3, 4, 0], to_anchor: [0, 0, 0], length: 5 });
  const sprung = { JointCommand: { bodyId: 3 }, JointSettings: { springFrequency: metres(2) } };
  bare.apply(Buffer.concat(bare.defaults('Joint', sprung)));
  world.add_joint({ type: 'hinge', body: 3, anchor: [3, 4, 0], axis: [1, 0, 0], spring: { frequency: 2, damping: 1 } });
  expectSame(bare, world);
});

test('and those of queries, whose finds come in order of id', async () => {
  const bare = await bareWorld();
  const { core, memory } = bare;
  for (const x of [3, -3, 0, 2, -2]) bare.addBody({ pose: vector('', [x, 0, 0]) }, box(0.4, 1, 1));
  for (const x of [1, -1]) bare.apply(characterWith({}, vector('', [x, 0, 0])));
  const field = (name) => memory(core.queryAddress() + records.Query.fields[name].offset);
  const found = (count) => [...new Uint32Array(core.memory.buffer, field('foundStart').readUInt32LE(), 2 * count)];

  bare.defaults('Overlap', { Query: { radius: metres(9) } })[0].copy(memory(core.queryAddress()));
  expect(found(core.overlap(0))).toEqual([1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 1, 1, 2, 1]);
  // It passes the character at x = 1.
  const ray = { originX: metres(0.5), directionX: 1 };
  bare.defaults('Cast', { Query: ray })[0].copy(memory(core.queryAddress()));
  expect(found(core.cast(0))).toEqual([4, 0]);
  expect(field('distance').readInt32LE() / constants.METRE).toBeCloseTo(1.1, 5);
});

test("the core gives each character's events together, in order of id and then as they happened", async () => {
  const bare = await bareWorld();
  const { core, memory } = bare;
  const ids = Array.from({ length: 20 }, (_, index) => index + 1);
  bare.addBody({ pose: vector('', [0, 0, -1]) }, box(99, 9, 1));
  bare.addBody({ policies: { isTrigger: 1 } }, box(99, 9, 9));
  for (const id of ids) bare.apply(characterWith({}, vector('', [3 * id, 0, 1.2])));
  core.step(0);
  // The exits of those who are removed are told first of all.
  for (const id of ids) bare.apply(command(id % 2 ? 'Jump' : 'RemoveCharacter', id, record('Command')));
  const events = Array.from({ length: core.step(0) }, (_, index) => {
    const event = memory(core.eventsAddress() + index * records.EventRecord.size);
    return [event.readUInt32LE(4), event.readUInt32LE(0)];
  });
  const { Jumped, LeftGround, TriggerExit } = EventKind;
  expect(events).toEqual(
    ids.flatMap((id) => (id % 2 ? [Jumped, LeftGround] : [TriggerExit]).map((kind) => [id, kind])),
  );
});
