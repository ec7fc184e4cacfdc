import { create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { floor } from '../../support/fixtures.js';
import { HEAD_HEIGHT, STANDING, standingOnSlope } from '../../support/formulas.js';
import { MeshBuilder } from '../../support/mesh-builder.js';
import { RADIUS } from '../../support/readings.js';
import { MAX_HOVER } from '../../support/tolerances.js';
import { addScaled, radians, scale, type Vec, X, Y, Z, ZERO } from '../../support/vectors.js';
import { lastOf, type Rig, solesOf } from './rig.js';
import { between, incline, LEVEL } from './scenery.js';
import { atMost, check, EVERY_VESSEL, grid, near, sweep } from './sweep.js';

describe('a centre placed just under the ground', () => {
  function comesOutOnTop(rig: Rig, variant: { depth: number; degrees: number; isTeleported: boolean }) {
    const slope = radians(variant.degrees);
    rig.addGround(incline(slope));
    const centre: Vec = [0, 0.3, -variant.depth];
    const character = rig.addCharacter(variant.isTeleported ? [0, 0, 5] : centre);
    if (variant.isTeleported) {
      rig.step();
      rig.teleport(character, centre);
    }
    const [x, , z] = lastOf(rig.follow(character, 0.5)).position;
    // With no frame, the ship's tilt adds to the slope.
    const tolerance = rig.setting.vessel === 'frameless ship' ? 0.03 : MAX_HOVER;
    return [near('height over the ground', z - x * Math.tan(slope) - standingOnSlope(slope), 0, tolerance)];
  }

  /** The centre is `share` of half the capsule's height under the top. Up to a third, up is at most twice as far as down. */
  function leavesThinFloor(rig: Rig, { half_height, share }: { half_height: number; share: number }) {
    rig.addBlock(between([-5, -5, -0.02], [5, 5, 0]));
    const character = rig.addCharacter([0.2, 0.3, -share * (half_height + RADIUS)], { half_height });
    return [near('final height', lastOf(rig.follow(character, 0.3)).position[2], half_height + RADIUS, MAX_HOVER)];
  }

  function staysUnder(rig: Rig, { poke }: { poke: number }) {
    rig.addGround(LEVEL);
    rig.addBlock(between([-5, -5, 4], [5, 5, 4.02]));
    const character = rig.addCharacter([0, 0, 4 + poke - STANDING]);
    return [near('final height', solesOf(lastOf(rig.follow(character, 0.7))), 0, MAX_HOVER)];
  }

  test.each(['heightfield', 'mesh'] as const)('comes out on top of a flat %s, from 1 cm under', (kind) =>
    check(comesOutOnTop, { depth: 0.01, degrees: 0, isTeleported: false }, kind),
  );
  test('comes out on top, added or teleported, on the level or a slope', () =>
    sweep(comesOutOnTop, grid({ depth: [0, 0.01, 0.1], degrees: [0, 25], isTeleported: [false, true] }), EVERY_VESSEL));
  test('comes out on top of a thin floor, whatever its size', () =>
    sweep(leavesThinFloor, grid({ half_height: [0, 0.05, 0.8], share: [0.02, 0.25] })));
  test('is unlike a head in a thin ceiling, which comes out below', () =>
    sweep(staysUnder, grid({ poke: [0.01, 0.2, 0.5] })));
});

describe('a closed mesh', () => {
  /** Reversing the indices turns every triangle over. */
  function closedMesh(halfExtents: Vec, isReversed: boolean) {
    const shape = new MeshBuilder().box(ZERO, halfExtents).shape();
    if (isReversed) shape.indices.reverse();
    return shape;
  }

  function isNotSilent(rig: Rig, { half, offset }: { half: number; offset: number }) {
    rig.addGround(LEVEL);
    const character = rig.addStanding(offset, 0);
    rig.run(0.1);
    const top = HEAD_HEIGHT + 0.6;
    rig.addBody({ shape: closedMesh([half, half, top], false) });
    let silentTicks = 0;
    rig.run(0.5, (_, events) => {
      const [x, y, z] = rig.placeOf(character).map(Math.abs);
      if (x < half && y < half && z < top && !events.some(({ type }) => type === 'overlap')) silentTicks++;
    });
    return [atMost('ticks inside with no overlap event', silentTicks, 0)];
  }

  function isRoom(
    rig: Rig,
    { half, isReversed, isRoomFirst }: { half: number; isReversed: boolean; isRoomFirst: boolean },
  ) {
    const addRoom = () => rig.addBody({ shape: closedMesh([half, half, 2], isReversed), position: [0, 0, 2] });
    if (isRoomFirst) addRoom();
    const walker = rig.addStanding(half - 1.5, 0);
    if (!isRoomFirst) addRoom();
    walker.set_move(1, 0);
    const end = lastOf(rig.follow(walker, 0.5));
    return [
      near('X at the wall', end.position[0], half - RADIUS, MAX_HOVER),
      near('height', solesOf(end), 0, MAX_HOVER),
      atMost('overlaps', rig.count('overlap'), 0),
    ];
  }

  function leavesWall(rig: Rig, { thickness, share }: { thickness: number; share: number }) {
    rig.addGround(LEVEL);
    rig.addBody({ shape: closedMesh([thickness / 2, 4, 2], false), position: [0, 0, 2] });
    const end = lastOf(rig.follow(rig.addStanding((share * thickness) / 2, 0), 0.2));
    return [
      near('X', end.position[0], Math.sign(share) * (thickness / 2 + RADIUS), RADIUS / 2),
      near('height', solesOf(end), 0, MAX_HOVER),
      near('overlaps', rig.count('overlap'), 1, 0),
    ];
  }

  test('with no room for the capsule is a wall, and one placed in it leaves by the nearer face', async () => {
    await check(leavesWall, { thickness: 0.3, share: 0.9 });
    await sweep(leavesWall, grid({ thickness: [0.3, 0.7], share: [-0.8, 0.9] }), { kinds: ['box', 'heightfield'] });
  });
  test('that is added over a character moves it out or tells it', () => check(isNotSilent, { half: 1, offset: 0 }));
  test('of any size, added over a character, moves it out or tells it', () =>
    sweep(isNotSilent, grid({ half: [0.7, 1, 3], offset: [0, 0.25] }), {
      ...EVERY_VESSEL,
      kinds: ['box', 'heightfield'],
    }));
  test('that is the level is a room, however it is wound and whichever is added before the first tick', () =>
    sweep(isRoom, grid({ half: [2, 20], isReversed: [false, true], isRoomFirst: [true, false] }), { kinds: ['mesh'] }));

  const HALF = 3;
  const ROCK = { shape: closedMesh([HALF, HALF, HALF], false) };
  const FAR: Vec = [50, 0, 0];

  async function standingAlone() {
    const world = await create_world();
    world.add_body(floor());
    const character = world.add_character({ position: [0, 0, STANDING] });
    world.step();
    const overlaps = () => world.step().filter((event) => event.type === 'overlap');
    return { world, character, overlaps };
  }

  test('that has come around a character is named, with the shortest way out, also after a restore', async () => {
    const { world, overlaps } = await standingAlone();
    const { id } = world.add_body(ROCK);
    const told = [{ body: id, depth: expect.closeTo(HALF - STANDING + RADIUS, 3) }];
    for (let tick = 0; tick < 2; tick++) {
      const saved = world.save();
      expect(overlaps()).toMatchObject(told);
      world.restore(saved);
      expect(overlaps()).toMatchObject(told);
    }
  });

  test.each(['teleport', 'shape', 'solidity'] as const)('can come by a change of %s', async (change) => {
    const { world, overlaps } = await standingAlone();
    const before = {
      teleport: { position: FAR },
      shape: { shape: floor().shape, position: [0, 0, -1.5] as Vec },
      solidity: { trigger: true },
    };
    const rock = world.add_body({ ...ROCK, ...before[change] });
    expect(overlaps()).toEqual([]);
    if (change === 'teleport') rock.teleport(ZERO);
    else rock.configure({ ...ROCK, trigger: false });
    expect(overlaps()).toMatchObject([{ body: rock.id }]);
  });

  test.each(['is removed', 'is taken away', 'has the character put in it'])(
    'is told no more once it %s',
    async (end) => {
      const { world, character, overlaps } = await standingAlone();
      const rock = world.add_body(ROCK);
      expect(overlaps()).toHaveLength(1);
      if (end === 'is removed') rock.remove();
      else if (end === 'is taken away') rock.teleport(FAR);
      else character.teleport([1, 0, STANDING]);
      expect([...overlaps(), ...overlaps()]).toEqual([]);
    },
  );

  test('that a character was put into stays a room when it is moved, reshaped or joined by others', async () => {
    const { world, character, overlaps } = await standingAlone();
    const room = world.add_body(ROCK);
    character.teleport([1, 0, STANDING]);
    world.step();
    room.teleport([0.5, 0, 0]);
    room.configure({ shape: closedMesh([4, 4, 4], false) });
    world.add_body({ ...ROCK, position: FAR });
    expect(overlaps()).toEqual([]);
  });

  test('is not what a house of solid walls is, however it comes', async () => {
    const { world, overlaps } = await standingAlone();
    const walls = [X, Y, Z].flatMap((axis) =>
      [4, -4].map((side) => ({ position: scale(axis, side), halfExtents: addScaled([4, 4, 4], axis, -3.9) })),
    );
    const mesh = walls.reduce((builder, wall) => builder.box(wall.position, wall.halfExtents), new MeshBuilder());
    const children = walls.map(({ position, halfExtents }) => ({
      position,
      shape: { type: 'box', half_extents: halfExtents } as const,
    }));
    world.add_body({ shape: mesh.shape() });
    world.add_body({ shape: { type: 'compound', children } });
    expect(overlaps()).toEqual([]);
  });

  test('that faces a character that it comes around is a room, and a rock in it is still told', async () => {
    const { world, overlaps } = await standingAlone();
    const room = { shape: closedMesh([9, 9, 4], true), position: [0, 0, 3] as Vec };
    world.add_body(room);
    expect(overlaps()).toEqual([]);
    const { id } = world.add_body(ROCK);
    world.add_body(room);
    expect(overlaps()).toMatchObject([{ body: id }]);
  });
});
