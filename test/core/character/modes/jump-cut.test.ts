import type { CharacterOptions } from 'surefoot';
import { expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import { deck, floor, moving, pairs, ride, standingAt } from '../../../support/fixtures.js';
import { fallDepth, GRAVITY, JUMP_SPEED, jumpHeight, STANDING, TICK } from '../../../support/formulas.js';

/** The height of a jump that is released after `held` steps. */
function cutHeight(tick: number, held: number, share = 0.5): number {
  const speed = JUMP_SPEED - GRAVITY * held * TICK;
  if (tick <= held || speed <= 0) return jumpHeight(tick);
  return Math.max(0, jumpHeight(held) + share * speed * (tick - held) * TICK - fallDepth(tick - held));
}

async function expectArc(settings: CharacterOptions, releases: number[], height: (tick: number) => number) {
  const { scene, rider } = await ride(floor(), standingAt(0, 0, settings));
  rider.jump();
  if (releases.includes(0)) rider.release_jump();
  scene.step(40, (tick) => {
    expectPosition(rider, [0, 0, STANDING + height(tick)], tick);
    if (releases.includes(tick)) rider.release_jump();
  });
}

test.each(pairs([0, 1, 8, 25], [undefined, 0.2, 1]))('a release after %d steps, with jump_cut %s', (held, jump_cut) =>
  expectArc({ jump_cut }, [held], (tick) => cutHeight(tick, held, jump_cut)),
);

test('a cut of 0 ends the rise at once', () => expectArc({ jump_cut: 0 }, [5], (tick) => cutHeight(tick, 5, 0)));

test('only the first release counts', () => expectArc({}, [2, 3, 4], (tick) => cutHeight(tick, 2)));

test('a release with no press does not cut the next jump, nor does that of the last jump', async () => {
  const { scene, rider } = await ride(floor());
  rider.release_jump();
  rider.jump();
  scene.step(40, (tick) => {
    expectPosition(rider, [0, 0, STANDING + jumpHeight(tick)], tick);
    if (tick === 30) rider.release_jump();
  });
  rider.jump();
  scene.step(40, (tick) => expectPosition(rider, [0, 0, STANDING + jumpHeight(tick)], tick));
});

test('a tap in the buffer gives a cut jump on landing', async () => {
  const { scene, rider } = await ride(floor(), { position: [0, 0, STANDING + 0.1] });
  scene.step(3);
  rider.jump();
  scene.step();
  rider.release_jump();
  scene.step(12);
  const [jumped] = scene.ticksOf('jumped');
  expectNear(rider.get_position().z, STANDING + cutHeight(16 - jumped + 1, 0));
});

test.each([10, -10])('on a lift at %d m/s it leaves the inherited speed whole', async (speed) => {
  const { scene, rider } = await ride({ ...deck('box', 3), motion: moving([3, 0, speed]) });
  rider.jump();
  scene.step(30, (tick) => {
    expectPosition(rider, [3 * tick * TICK, 0, STANDING + speed * tick * TICK + cutHeight(tick, 4)], tick);
    if (tick === 4) rider.release_jump();
  });
});

test('it does not cut a knock', async () => {
  const { scene, rider } = await ride(floor());
  rider.add_velocity([0, 0, JUMP_SPEED]);
  scene.step(30, (tick) => {
    expectPosition(rider, [0, 0, STANDING + jumpHeight(tick)], tick);
    rider.release_jump();
  });
  expect(scene.ticksOf('jumped')).toEqual([]);
});

test('the arc does not depend on the settings of leniency or of walking', () =>
  expectArc({ coyote_ticks: 0, jump_buffer_ticks: 30, acceleration: 1, walk_speed: 9, air_control: 0 }, [6], (tick) =>
    cutHeight(tick, 6),
  ));
