import { PerspectiveCamera, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Cutaway } from '../../examples/playground/src/draw/cutaway.js';

/** A camera that has been given this place, looking at a character whose centre is the origin. */
function place(y: number, z: number, wanted = 8) {
  const [camera, cutaway] = [new PerspectiveCamera(), new Cutaway()];
  camera.position.set(0, y, z);
  camera.lookAt(0, 0, 0);
  cutaway.drawBack(camera, new Vector3(), new Vector3(0, 1, 0), wanted);
  const isCut = (...point) => cutaway.planes.every((plane) => plane.distanceToPoint(new Vector3(...point)) < 0);
  return { distance: camera.position.length(), isCut };
}

test('a camera that a wall has brought near goes through it, and only what is behind is cut away', () => {
  const { distance, isCut } = place(0.3, 1);
  expect(distance).toBeCloseTo(6.5);
  expect({ wall: isCut(2, 1, 1.3), floor: isCut(0, -1, 3), ahead: isCut(0, 1, -2) }).toEqual({
    wall: true,
    floor: false,
    ahead: false,
  });
});

test.each([
  ['has room', 0, 8, 8],
  ['the player has zoomed in', 0, 2, 2],
  ['looks up from the floor', -0.6, 0.8, 8],
])('a camera that %s stays, and nothing is cut', (_, y, z, wanted) => {
  const { distance, isCut } = place(y, z, wanted);
  expect([distance, isCut(0, 1, 20)]).toEqual([expect.closeTo(Math.hypot(y, z)), false]);
});
