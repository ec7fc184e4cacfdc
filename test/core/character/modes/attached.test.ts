import type { BodyOptions, Crush } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { judgeTick } from '../../../support/checker.js';
import { expectNear, expectPosition } from '../../../support/expect.js';
import { block, PIVOT } from '../../../support/fixtures.js';
import { JUMP_SPEED, STANDING } from '../../../support/formulas.js';
import { positionOf, RADIUS, WARNING_TICKS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { toVec, type Vec } from '../../../support/vectors.js';
import { moved } from '../../../support/view.js';
import { between } from '../../movement/scenery.js';
import { atLeast, atMost, EVERY_VESSEL, grid, near, sweep } from '../../movement/sweep.js';

// The scene's checker holds every sitter to its place, within a micrometre, in every tick.

const CART = { type: 'box', half_extents: [0.2, 0.2, 0.2] } as const;
const driving = (linear: Vec, angular?: Vec) => ({ motion: { type: 'velocity', linear, angular } }) as const;

async function seated(options: Partial<BodyOptions>, position: Vec = [0, 0, 0]) {
  const scene = await createScene();
  const seat = scene.add_body({ shape: CART, ...options });
  const sitter = scene.add_character();
  scene.attach(sitter, seat, position);
  return { scene, seat, sitter };
}

describe('a seat', () => {
  test('keeps its sitter in place as it tumbles, through input, knocks, crouches, sizes, frames and teleports', async () => {
    const { scene, seat, sitter } = await seated(driving([3, 1, 2], [1, 2, 3]), [2, -1, 0.5]);
    const planet = scene.add_body({ ...PIVOT, position: [0, 0, -30], up_field: 'radial' });
    const changes = [
      () => sitter.set_move(1, 1),
      () => sitter.jump(),
      () => sitter.add_velocity([5, 0, 5]),
      () => sitter.set_crouch(true),
      () => sitter.set_reference_frame(seat, true),
      () => sitter.set_crouch(false),
      () => scene.configureCharacter(sitter, { radius: 0.7, half_height: 0.1 }),
      () => seat.teleport([9, 9, 9], [0, 1, 0, 0]),
      () => sitter.set_reference_frame(planet),
      () => planet.teleport([20, 0, 0]),
      () => planet.remove(),
    ];
    for (const change of changes) {
      change();
      scene.step(8);
      expectNear(sitter.get_velocity(), seat.get_point_velocity(sitter.get_position()));
    }
    expect(scene.events).toEqual([
      { type: 'mode_changed', tick: 1, character: 1, mode: 'attached', previous: 'walk', body: seat.id },
    ]);
  });

  test('is seen by the checker to have lost its sitter', async () => {
    const { scene } = await seated({});
    const view = scene.view();
    const characters = new Map([...view.characters].map(([id, one]) => [id, moved(one, [0, 1e-5, 0])]));
    expect(judgeTick(view, { ...view, characters }, []).violations).toMatchObject([{ kind: 'unseated' }]);
  });

  test('turns the facing of its sitter', async () => {
    const { scene, sitter } = await seated(driving([0, 0, 0], [0, 0, 1]));
    scene.step(60);
    expectNear(sitter.get_facing(), 1, 1e-5);
  });

  test('stops where its sitter meets a wall', () =>
    sweep(
      (rig, { speed }) => {
        rig.addBlock(between([3, -5, -5], [3.05, 5, 5]));
        const seat = rig.addBody({ shape: CART, ...driving([speed, 0, 0]) });
        const sitter = rig.addCharacter([0, 0, 0]);
        sitter.attach(seat, [0, 0, 0]);
        rig.run(3 / speed + 0.2);
        const [x] = rig.placeOf(sitter);
        return [
          atMost('x', x, 3 - RADIUS + 1e-3),
          // Without a frame, the ship's heel brings an end of the capsule 4 cm nearer.
          atLeast('x', x, 3 - RADIUS - speed * rig.tick - 0.04),
          near('seat', rig.placeOf(seat)[0], x, 1e-5),
          atLeast('crushes', rig.count('crush'), 1),
          atMost('overlaps', rig.count('overlap', 'limit_reached'), 0),
        ];
      },
      grid({ speed: [2, 7, 200] }),
      EVERY_VESSEL,
    ));

  async function drivenAtWall(crush: Crush) {
    const ride = await seated({ ...driving([3, 0, 0]), crush });
    const wall = ride.scene.add_body(block('box', [3.01, -5, -5], [4, 5, 5]));
    ride.scene.step(100);
    // The first tick in which the capsule would be in the wall.
    return { ...ride, wall, contact: Math.ceil(((3.01 - RADIUS) / 3) * 60) };
  }

  test('that kills warns ahead of the wall', async () => {
    const { scene, seat, sitter, contact } = await drivenAtWall({ response: 'kill' });
    expect(scene.eventsOf('killed')).toMatchObject([{ tick: contact, body: seat.id }]);
    expect(scene.ticksOf('crush_warning')[0]).toBeLessThanOrEqual(contact - WARNING_TICKS);
    expect(sitter.get_mode()).toBe('walk');
  });

  test('that reports takes its sitter through the wall, and tells of it in every tick', async () => {
    const { scene, sitter, wall, contact } = await drivenAtWall({ response: 'report' });
    const through = Math.floor(((4 + RADIUS) / 3) * 60 - 0.1);
    expect(scene.eventsOf('overlap').map(({ tick, body }) => [tick, body])).toEqual(
      Array.from({ length: through - contact + 1 }, (_, index) => [contact + index, wall.id]),
    );
    expectPosition(sitter, [5, 0, 0], 100, 1e-5);
  });

  test('still stops at a wall while its sitter is in the road', async () => {
    const { scene, seat } = await seated(driving([3, 0, 0]));
    scene.add_body(block('box', [-9, -9, -2], [9, 9, -1]));
    scene.add_body(block('box', [3, -5, -5], [4, 5, 5]));
    scene.step(80);
    expect(seat.is_held()).toBe(true);
    expect(scene.ticksOf('overlap')).toHaveLength(80);
  });

  test('makes a door that closes on its sitter hold', async () => {
    const { scene } = await seated({});
    const door = scene.add_body({ shape: CART, position: [-2, 0, 0.7], ...driving([2, 0, 0]) });
    scene.step(60);
    expectNear(positionOf(door)[0], -0.2 - RADIUS, 1e-3);
    expect(scene.eventsOf('crush')[0]).toMatchObject({ body: door.id, bodies: [1, door.id] });
  });

  test('may be inside its vehicle, but a ship that it only runs about in is solid', async () => {
    const scene = await createScene();
    const hull = scene.add_body({ ...block('box', [-2, -2, -1], [2, 2, 0]), ...driving([1, 0, 0]) });
    scene.add_body({ ...block('box', [-1, -1, 0], [1, 1, 1]), parent: hull });
    const turret = scene.add_body({ shape: CART, parent: hull, ...driving([0, 0, 0], [0, 0, 1]) });
    const cart = scene.add_body({ shape: CART, parent: hull, position: [-5, 0, 0], ...driving([2, 0, 0]) });
    for (const seat of [turret, cart]) scene.attach(scene.add_character(), seat, [0, 0, 0]);
    scene.step(100);
    expect([hull, turret, cart].map((body) => body.is_held())).toEqual([false, false, true]);
    expect(scene.eventsOf('overlap')).toEqual([]);
  });

  test('has a sitter whom others cannot move, and who moves them', async () => {
    const { scene, sitter } = await seated({ position: [0, 0, 4], ...driving([1, 0, 0]) }, [0, 0, STANDING - 3.99]);
    scene.add_body(block('box', [-9, -9, -1], [9, 9, 0]));
    const walker = scene.add_character({ position: [2, 0, STANDING] });
    walker.set_move(-1, 0);
    scene.step(120);
    expectNear(positionOf(walker)[0] - positionOf(sitter)[0], 2 * RADIUS, 1e-3);
    expect(scene.eventsOf('overlap')).toEqual([]);
  });
});

describe('leaving a seat', () => {
  const ABOVE: Vec = [0, 0, 3];

  test.each(['detach', 'set_mode', 'remove'])('by %s keeps what its transfer gives', async (way) => {
    const { scene, seat, sitter } = await seated({ ...driving([4, 0, 2]), transfer: { horizontal: 0.5 } }, ABOVE);
    scene.step(5);
    if (way === 'detach') sitter.detach();
    else if (way === 'set_mode') sitter.set_mode('walk');
    else seat.remove();
    expectNear(sitter.get_velocity(), [2, 0, 2], 1e-5);
    expect(scene.step(1)).toMatchObject([{ type: 'mode_changed', mode: 'walk', previous: 'attached' }]);
  });

  test('by a teleport keeps nothing', async () => {
    const { scene, sitter } = await seated(driving([4, 0, 2]), ABOVE);
    scene.step(5);
    sitter.teleport([0, 9, 0]);
    expect([sitter.get_mode(), toVec(sitter.get_velocity())]).toEqual(['walk', [0, 0, 0]]);
  });

  test('lets it jump at once', async () => {
    const { scene, sitter } = await seated({}, ABOVE);
    scene.step(5);
    sitter.detach();
    sitter.jump();
    scene.step(1);
    expectNear(sitter.get_velocity().z, JUMP_SPEED - 18 / 60, 1e-5);
  });

  test.each(['box', 'mesh'] as const)('from inside a %s is told', async (kind) => {
    const { scene, seat, sitter } = await seated(block(kind, [-2, -2, -2], [2, 2, 2]));
    scene.step(5);
    sitter.detach();
    expect(scene.step(1)[0]).toMatchObject({ type: 'overlap', body: seat.id });
    if (kind === 'box') expect(scene.gap(sitter)).toBeGreaterThan(-1e-3);
  });
});

test('attach takes an id, and a bad call changes nothing', async () => {
  const { scene, seat, sitter } = await seated({});
  const hash = scene.world.hash();
  expect(() => sitter.attach(99, [0, 0, 0])).toThrow('no body with that id');
  expect(() => sitter.attach(seat, [0, 0, 1e6])).toThrow('position');
  expect(() => sitter.set_mode('attached' as 'fly')).toThrow('mode');
  expect(scene.world.hash()).toBe(hash);
  sitter.attach(seat.id, [1, 2, 3]);
  expectPosition(sitter, [1, 2, 3], 0);
});
