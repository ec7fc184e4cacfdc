import { type BodyOptions, type Character, create_world, rotation_about } from 'surefoot';
import { create_follow_camera, type FollowCameraOptions } from 'surefoot/three';
import { PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../api/refusals.js';
import { expectNear } from './support.js';

/** Seconds: no multiple of a tick, so frames fall at every alpha. */
const FRAME = 1 / 97;

async function stage(options: FollowCameraOptions = {}, up: 'y' | 'z' = 'y') {
  const world = await create_world({ up });
  const player = world.add_character({ gravity: 0 });
  const camera = new PerspectiveCamera();
  const follow = create_follow_camera(world, camera, player, { pitch: 0, ...options });
  const axis = (x: number, y: number, z: number): Vector3 => new Vector3(x, y, z).applyQuaternion(camera.quaternion);
  const run = (frames: number, check: (alpha: number) => void = () => {}): void => {
    for (let frame = 0; frame < frames; frame++) {
      const { alpha } = world.advance(FRAME);
      follow.update(FRAME, alpha);
      check(alpha);
    }
  };
  return { world, player, camera, follow, axis, run };
}

function drawnUp(player: Character, alpha: number, up: 'y' | 'z'): Vector3 {
  const { rotation } = player.get_render_pose(alpha, { position: new Vector3(), rotation: new Quaternion() });
  return new Vector3(0, Number(up === 'y'), Number(up === 'z')).applyQuaternion(rotation);
}

const wall = (position: number[]): BodyOptions => ({ shape: { type: 'box', half_extents: [9, 9, 0.5] }, position });

describe.each(['y', 'z'] as const)('with %s up', (up) => {
  test('it starts behind the head, and turns left and up', async () => {
    const { camera, follow, axis } = await stage({ distance: 5, height: 0.3 }, up);
    follow.update(0, 1);
    expectNear(camera.position, up === 'y' ? [0, 1.5, 5] : [0, -5, 1.5]);
    follow.turn(Math.PI / 2, 0);
    follow.update(0, 1);
    expectNear(axis(0, 0, -1), [-1, 0, 0]);
    follow.turn(0, 9);
    follow.update(0, 1);
    expect(axis(0, 0, -1)[up]).toBeCloseTo(Math.sin(1.52));
  });

  test.each([null, 'radial'] as const)(
    'in a tumbling frame with up_field %s, up and forward are those of the view',
    async (up_field) => {
      const { world, player, follow, axis, run } = await stage({ yaw: 0.7, smoothing: 0 }, up);
      const frame = world.add_body({
        shape: { type: 'sphere', radius: 4 },
        position: [-3, -3, -3],
        motion: { type: 'velocity', linear: [30, 0, 0], angular: [1, 2, 0.5] },
        up_field,
      });
      player.set_reference_frame(frame, true);
      player.configure({ gravity: up_field ? 18 : 0 });
      run(700, (alpha) => {
        expectNear(axis(0, 1, 0), drawnUp(player, alpha, up).toArray());
        follow.update(0, 1);
        expectNear(axis(0, 1, 0), player.get_up(new Vector3()).toArray());
        player.set_facing(world.tick);
        player.set_move(0, 1, follow.get_yaw());
        expectNear(axis(0, 0, -4), player.get_world_move_velocity(new Vector3()).toArray(), 3);
      });
    },
  );

  test('a new frame keeps the heading, and the view rolls over with no jump', async () => {
    const { world, player, camera, axis, run } = await stage({ yaw: Math.PI / 2 }, up);
    const upright = up === 'y' ? [0, 1, 0] : [0, 0, 1];
    const rolled = new Quaternion().copy(rotation_about([1, 0, 0], 2));
    const rotation = rolled.clone().multiply(new Quaternion().copy(rotation_about(upright, 1)));
    const ship = world.add_body({ ...wall([99, 0, 0]), rotation });
    run(1);
    player.set_reference_frame(ship, true);
    const last = camera.quaternion.clone();
    run(400, () => {
      expect(camera.quaternion.angleTo(last)).toBeLessThan(0.11);
      expectNear(axis(0, 0, -1), [-1, 0, 0]);
      last.copy(camera.quaternion);
    });
    expectNear(axis(0, 1, 0), new Vector3(...upright).applyQuaternion(rolled).toArray());
  });
});

test('it is glued to a tumbling ship between ticks', async () => {
  const { world, player, camera, run } = await stage();
  const ship = world.add_body({
    ...wall([0, 0, 4]),
    motion: { type: 'velocity', linear: [0, 0, -600], angular: [2, 3, 1] },
  });
  player.set_reference_frame(ship, true);
  run(3);
  run(200, (alpha) => {
    const { position, rotation } = ship.get_render_pose(alpha, { position: new Vector3(), rotation: new Quaternion() });
    // The ship is a wall behind the character, drawn up to 10 m from where queries find it.
    expectNear(camera.position.clone().sub(position).applyQuaternion(rotation.invert()), [0, 1.2, -0.8], 3);
  });
});

test('it keeps its radius from a fast wall as that is drawn, and eases back out', async () => {
  const { world, camera, run } = await stage();
  const piston = world.add_body({ ...wall([0, 0, 5]), motion: { type: 'oscillate', offset: [0, 0, 3], period: 0.5 } });
  let nearest = Infinity;
  run(200, (alpha) => {
    nearest = Math.min(nearest, piston.get_render_pose(alpha).position.z - 0.5 - camera.position.z);
  });
  expect(nearest).toBeCloseTo(0.3, 3);
  piston.remove();
  const start = camera.position.z;
  run(1);
  expect(camera.position.z - start).toBeCloseTo((6 - start) * (1 - Math.exp(-FRAME / 0.2)));
  run(300);
  expect(camera.position.z).toBeCloseTo(6);
});

test('it stays under a low ceiling, and before a still wall that a mover is behind', async () => {
  const { world, camera, run } = await stage({ height: 2 });
  world.add_body({ shape: { type: 'box', half_extents: [9, 0.1, 9] }, position: [0, 1.6, 0] });
  world.add_body(wall([0, 0, 3]));
  world.add_body({ ...wall([0, 0, 5]), motion: { type: 'velocity', linear: [1, 0, 0] } });
  run(5);
  // Its radius and a centimetre below the ceiling.
  expectNear(camera.position, [0, 1.19, 2.2], 3);
});

test('it ducks under a sinking roof and keeps its distance, then looks down again', async () => {
  const { world, camera, axis, run } = await stage({ pitch: -0.3 });
  const roof = world.add_body({
    shape: { type: 'box', half_extents: [2, 0.5, 2] },
    position: [0, 4, 0],
    motion: { type: 'path', points: [{ position: [0, 1.8, 0], seconds: 1 }] },
  });
  run(120, (alpha) => {
    expect(camera.position.z).toBeGreaterThan(5.7);
    const heightAtEdge = camera.position.y - ((camera.position.z - 2) * axis(0, 0, 1).y) / axis(0, 0, 1).z;
    expect(roof.get_render_pose(alpha).position.y - 0.5 - heightAtEdge).toBeGreaterThan(0.299);
  });
  expect(axis(0, 0, -1).y).toBeCloseTo(0, 1);
  roof.remove();
  run(300);
  expect(axis(0, 0, -1).y).toBeCloseTo(Math.sin(-0.3));
});

test('it sinks smoothly with a crouch', async () => {
  const { player, camera, run } = await stage();
  run(1);
  player.set_crouch(true);
  let last = camera.position.y;
  run(200, () => {
    expect(last - camera.position.y).toBeGreaterThanOrEqual(-1e-6);
    expect(last - camera.position.y).toBeLessThan(0.06);
    last = camera.position.y;
  });
  expect(last).toBeCloseTo(0.2);
});

test('characters, triggers, other layers and a floor that it is passing through are not in the way', async () => {
  const { world, camera, run } = await stage({ mask: 1 });
  world.add_character({ position: [0, 1, 2], gravity: 0 });
  world.add_body({ ...wall([0, 0, 3]), trigger: true });
  world.add_body({ ...wall([0, 0, 4]), layers: 2 });
  world.add_body({ shape: { type: 'box', half_extents: [9, 0.1, 9] }, one_way: true });
  run(5);
  expectNear(camera.position, [0, 1.2, 6], 3);
});

test('bad calls are refused, and change nothing', async () => {
  const { world, player, camera, follow } = await stage();
  const other = await stage();
  expectRefusal(() => create_follow_camera(world, {} as never, player), 'wrong_type', 'camera');
  expectRefusal(() => create_follow_camera(world, camera, '1' as never), 'wrong_type', 'a Character');
  expectRefusal(() => create_follow_camera(world, camera, 99), 'stale_handle', 'no character 99');
  expectRefusal(() => create_follow_camera(world, camera, other.player), 'foreign_handle', 'another world');
  expectRefusal(() => follow.configure({ distanse: 1 } as never), 'unknown_option', "'distance'");
  expectRefusal(() => follow.configure({ yaw: 1, distance: -1 }), 'out_of_range', 'distance');
  expectRefusal(() => follow.turn(1, Number.NaN), 'not_finite', 'pitch');
  expectRefusal(() => follow.update(-1, 0), 'out_of_range', 'seconds');
  expect(follow.get_yaw()).toBe(0);
  player.remove();
  expectRefusal(() => follow.update(0, 0), 'stale_handle', 'character 1');
});
