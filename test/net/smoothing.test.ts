import type { Body, Character, RenderPose } from 'surefoot';
import { create_follow_camera, create_pose_sync, create_world_view } from 'surefoot/three';
import { Object3D, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { sized } from '../tiers/size.js';
import { angle, createStage, distance, type StageOptions } from './stage.js';

const ACT = { buttons: { act: true } };
/** Of the capsule's centre over its ground. */
const HEIGHT = 1.2;

async function strafe(options: StageOptions, heading = 0, seconds = 0.6) {
  const stage = await createStage(options);
  const film = stage.film(stage.remote);
  for (let turn = 0; turn < 6; turn++) stage.run(seconds, { x: turn % 2 ? 1 : -1, yaw: heading }, film.shoot);
  return { ...stage, ...film };
}

function inSpaceOf({ position, rotation }: RenderPose, point: RenderPose['position']): Vector3 {
  return new Vector3().copy(point).sub(position).applyQuaternion(new Quaternion().copy(rotation).invert());
}

test.each(['z', 'y'] as const)(
  'G3: one who strafes at 6 m/s and reverses, 267 ms away, is drawn in steps of 0.7 m and on the deck (up: %s)',
  async (up) => {
    for (let draw = 0; draw < sized(3, 40); draw++) {
      const spin = [0.7, -1, 0.3, 0][draw % 4];
      // A packet that misses a frame at each end makes it 300 ms.
      const weather = { latency: (draw % 2 ? 8.1 : 8) / 60 };
      const { shots, longest } = await strafe({ up, spin, weather }, draw, 0.4 + 0.1 * (draw % 5));
      // Unsmoothed, it parts from its prediction at 12 m/s for all but the input delay.
      expect(longest('actual')).toBeGreaterThan((12 * (16 - 2)) / 60);
      expect(longest('drawn')).toBeLessThan(0.7);
      for (const { drawn } of shots) expect(drawn.position[up]).toBeCloseTo(HEIGHT, 2);
    }
  },
);

test.each([30, 60, 144])(
  'at %i frames a second and with jitter and loss, a step is a share of the correction',
  async (fps) => {
    for (let seed = 1; seed <= sized(1, 20); seed++) {
      const { longest } = await strafe({ fps, seed, weather: { latency: 0.13, jitter: 0.02, loss: 0.05 } }, seed);
      // Its own 6 m/s, and the deck's 0.7 rad/s at up to 7 m.
      expect(longest('drawn')).toBeLessThan((longest('actual') / 0.1 + 11) / fps);
    }
  },
);

test.each([0.1, 0.25, 0])('a correction shrinks evenly, and is gone after smoothing_seconds of %f', async (seconds) => {
  const { run, film, remote } = await createStage({ smoothing_seconds: seconds });
  const { shoot, errors } = film(remote);
  run(1, { x: 1 }, shoot);
  const seen = errors().filter((error) => error > 0);
  expect(seen).toHaveLength(60 * seconds);
  for (const [frame, error] of seen.entries()) expect(error).toBeCloseTo(seen[0] * (1 - frame / seen.length), 4);
});

test('an error turns with the deck while it fades', async () => {
  const { run, client, remote, deck } = await createStage({ spin: 3, smoothing_seconds: 0.5 });
  const errors: Vector3[] = [];
  run(1, { x: 0.3 }, (alpha) => {
    const space = deck().get_render_pose(alpha);
    const drawn = inSpaceOf(space, client.get_render_pose(remote(), alpha).position);
    errors.push(drawn.sub(inSpaceOf(space, remote().get_render_pose(alpha).position)));
  });
  const seen = errors.filter((error) => error.length() > 0.01);
  expect(seen.length).toBeGreaterThan(25);
  for (const error of seen) expect(error.angleTo(seen[0])).toBeLessThan(0.01);
});

test('a corrected deck glides, and its idle rider keeps its place and facing on it as drawn', async () => {
  const stage = await createStage({ act: (_, deck) => deck.set_velocity([4, 0, 3], [0, 0, -3]) });
  const [deck, rider] = [stage.film(stage.deck), stage.film(stage.remote)];
  stage.run(1, ACT, (alpha) => [rider, deck].map(({ shoot }) => shoot(alpha)));
  expect([deck.longest('actual') > 1.2, deck.longest('actual', angle) > 0.9]).toEqual([true, true]);
  expect([deck.longest('drawn') < 0.35, deck.longest('drawn', angle) < 0.25]).toEqual([true, true]);
  const places = deck.shots.map(({ drawn }, frame) => inSpaceOf(drawn, rider.shots[frame].drawn.position));
  const facings = deck.shots.map(({ drawn }, frame) => angle(drawn, rider.shots[frame].drawn));
  for (const place of places) expect(place.distanceTo(places[0])).toBeLessThan(1e-3);
  for (const facing of facings) expect(facing).toBeCloseTo(facings[0], 3);
});

test('a wrong facing is turned out the short way', async () => {
  const { run, film, remote } = await createStage({ spin: 0, act: (actor) => actor.set_facing(4) });
  const { shoot, longest } = film(remote);
  run(1, ACT, shoot);
  expect(longest('drawn', angle)).toBeCloseTo((2 * Math.PI - 4) / 7, 3);
});

test('leaving a deck and landing on it, while both are being corrected, does not pop', async () => {
  const stage = await createStage({ smoothing_seconds: 2, act: (_, deck) => deck.set_velocity([0, 3, 0], [0, 0, -1]) });
  const { shoot, longest, errors } = stage.film(stage.remote);
  const grounds = new Set<unknown>();
  const draw = (alpha: number): void => void [shoot(alpha), grounds.add(stage.remote().get_ground_body()?.id)];
  stage.run(0.5, { ...ACT, x: -0.5 }, draw);
  stage.run(3, { jump: true }, draw);
  expect([grounds.size, Math.max(...errors()) > 1, errors().at(-1)]).toEqual([2, true, 0]);
  // Jumping, carried and fading, it has under 9 m/s.
  expect(longest('drawn')).toBeLessThan(9 / 60);
});

test.each<[string, NonNullable<StageOptions['act']>]>([
  ['a teleport', (actor) => actor.teleport([3, 0, HEIGHT])],
  ['a revival', (actor) => actor.revive([3, 0, HEIGHT])],
  ['a teleport of its deck', (_, deck) => deck.teleport([1, 0, -0.5])],
  [
    'a new character with the same id',
    (actor, _, { world }) => [actor.remove(), world.add_character({ id: actor.id, position: [3, 0, HEIGHT] })],
  ],
])('%s snaps, however short it is', async (_, act) => {
  const { run, film, remote } = await createStage({ spin: 0, act });
  const { shoot, longest, errors } = film(remote);
  run(1, ACT, shoot);
  expect([longest('drawn'), Math.max(...errors())]).toEqual([expect.closeTo(1, 2), 0]);
});

test('a teleport that was foreseen ends a fade, and a correction just after it is still smoothed', async () => {
  const stage = await createStage({
    spin: 0,
    smoothing_seconds: 2,
    hook: (actor, tick) => tick === 180 && actor.teleport([-5, 0, HEIGHT]),
  });
  const { shoot, shots, errors } = stage.film(stage.remote);
  stage.run(0.9, { x: 1 }, shoot);
  stage.run(0.2, { x: 1 }, shoot);
  const frame = shots.findIndex(({ actual }) => actual.position.x < 0);
  expect([errors()[frame - 1] > 0.5, errors()[frame]]).toEqual([true, 0]);
  const after = stage.film(stage.remote);
  stage.run(0.5, { x: -1 }, after.shoot);
  expect([after.longest('actual') > 1, after.longest('drawn') < 0.2]).toEqual([true, true]);
});

test('a desync is faded out, and a state from after a gap snaps', async () => {
  const { run, film, remote, wires, client } = await createStage({ spin: 0 });
  const { shoot, longest } = film(remote);
  remote().add_velocity([8, 0, 0]);
  run(2, {}, shoot);
  expect(longest('actual')).toBeGreaterThan(1);
  expect(longest('drawn')).toBeLessThan(longest('actual') / 4);

  const gap = film(remote);
  for (const wire of wires) wire.weather = { latency: 0, loss: 1 };
  run(1, { y: 1 }, gap.shoot);
  run(11, {}, gap.shoot);
  for (const wire of wires) wire.weather = { latency: 0.1 };
  run(2, {}, gap.shoot);
  expect([client.status, remote().get_position().y]).toEqual(['playing', expect.closeTo(6, 1)]);
  expect([gap.longest('drawn'), Math.max(...gap.errors())]).toEqual([expect.closeTo(6, 1), 0]);
});

test('drawing changes nothing in the match', async () => {
  const [drawn, blind] = [await strafe({}), await createStage()];
  for (let turn = 0; turn < 6; turn++) blind.run(0.6, { x: turn % 2 ? 1 : -1 });
  expect(drawn.client.world.hash()).toBe(blind.client.world.hash());
});

test('a client and a host take handles and ids, fill an out, and refuse the rest by name', async () => {
  const stage = await createStage();
  const other = (await createStage()).remote();
  for (const end of [stage.client, stage.host]) {
    const [character, body] = [end.world.get_character(1) as Character, end.world.get_body(1) as Body];
    const out = { position: new Vector3(), rotation: new Quaternion() };
    expect(end.get_render_pose(character, 0.5, out)).toBe(out);
    expect(out.position).toMatchObject(character.get_render_pose(0.5).position);
    expect(end.get_render_pose(1, 0.5)).toEqual(character.get_render_pose(0.5));
    expect(end.get_render_pose({ character: 1 }, 0.5)).toEqual(character.get_render_pose(0.5));
    expect(end.get_render_pose({ body: 1 }, 0.5)).toEqual(body.get_render_pose(0.5));
    const calls: [unknown[], string][] = [
      [[7, 1], 'stale_handle'],
      [[{ body: 7 }, 1], 'stale_handle'],
      [[other, 1], 'foreign_handle'],
      [[undefined, 1], 'wrong_type'],
      [[{ body: 1, character: 1 }, 1], 'wrong_type'],
      [[1, 2], 'out_of_range'],
      [[1], 'wrong_type'],
      [[1, 1, {}], 'wrong_type'],
    ];
    for (const [given, code] of calls)
      expect(() => end.get_render_pose(...(given as [number, number]))).toThrow(expect.objectContaining({ code }));
  }
  await expect(createStage({ smoothing_seconds: -1 })).rejects.toMatchObject({ code: 'out_of_range' });
});

test('surefoot/three draws from a client', async () => {
  const { run, client, remote } = await createStage();
  const [model, camera] = [new Object3D(), new PerspectiveCamera()];
  const [sync, view] = [create_pose_sync(client), create_world_view(client)];
  const follower = create_follow_camera(client, camera, remote());
  sync.bind(model, remote());
  let [error, step] = [0, 0];
  const last = new Vector3();
  const draw = (alpha: number): void => {
    for (const part of [sync, view]) part.update(alpha);
    follower.update(1 / 60, alpha);
    const { position } = client.get_render_pose(remote(), alpha);
    expect([model.position, view.object.children[1].position]).toMatchObject([position, position]);
    error = Math.max(error, distance(position, remote().get_render_pose(alpha).position));
    if (last.length() > 0) step = Math.max(step, last.distanceTo(camera.position));
    last.copy(camera.position);
  };
  run(0.6, { x: -1 }, draw);
  run(0.6, { x: 1 }, draw);
  expect([error > 2, step < 0.7]).toEqual([true, true]);
});
