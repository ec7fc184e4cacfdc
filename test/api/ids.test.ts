import { create_world } from 'surefoot';
import { create_host } from 'surefoot/net';
import { create_follow_camera, create_pose_sync } from 'surefoot/three';
import { Object3D, PerspectiveCamera } from 'three';
import { expect, test } from 'vitest';
import { X, ZERO } from '../support/vectors.js';
import { expectRefusal } from './refusals.js';

// Wherever a call takes a body or a character, it takes an id too.

/** A body and a character that both have the id 1. */
async function createPair() {
  const world = await create_world();
  const body = world.add_body({ shape: { type: 'sphere', radius: 1 }, position: [3, 0, 0] });
  return { world, body, character: world.add_character({ position: [6, 0, 0] }) };
}

test('set_reference_frame', async () => {
  const { body, character } = await createPair();
  character.set_reference_frame(body.id);
  expect(character.get_reference_frame()).toBe(body);
});

test('ignore, where the key tells a body from a character, so that a hit fits', async () => {
  const { world } = await createPair();
  const cast = (...ignore: object[]) => world.raycast(ZERO, X, { characters: true, ignore });
  const first = cast({ character: 1 });
  const second = cast({ ...first });
  expect([first?.body, second?.character, cast({ ...first }, { ...second })]).toEqual([1, 1, undefined]);
  expectRefusal(() => cast(1 as never), 'wrong_type', '{ body: id } or { character: id }');
  expectRefusal(() => cast({ body: 1, character: 1 }), 'wrong_type', 'ignore[0]');
  expectRefusal(() => cast({ body: 2 }), 'stale_handle', 'no body 2');
  expectRefusal(() => cast({ body: 0.5 }), 'out_of_range', 'ignore[0].body');
});

test("a game's spawn", async () => {
  const { world, character } = await createPair();
  const host = create_host({ world, spawn: () => character.id });
  host.join({ local: true });
  host.advance(0.1);
  expect(host.players[0].character).toBe(character.id);
});

test('the pose sync and the camera', async () => {
  const { world } = await createPair();
  const objects = [new Object3D(), new Object3D(), new Object3D()];
  const poses = create_pose_sync(world);
  for (const [index, target] of [{ body: 1 }, { character: 1 }, 1].entries()) poses.bind(objects[index], target);
  poses.update(1);
  expect(objects.map(({ position }) => position.x)).toEqual([3, 6, 6]);
  expectRefusal(() => create_pose_sync().bind(objects[0], { body: 1 }), 'wrong_type', 'create_pose_sync(world)');
  const [byId, byHandle] = [1, world.get_characters()[0]].map((character) => {
    const camera = new PerspectiveCamera();
    create_follow_camera(world, camera, character).update(0.1, 1);
    return camera.position.toArray();
  });
  expect(byId).toEqual(byHandle);
});
