// Each station for a contact or a mode does what its hint says.
import { expect, test } from 'vitest';
import { bodyNamed } from '../../examples/playground/src/course/bodies.js';
import { FORWARD, visit } from './visit.js';

const [WALK_SPEED, GRAVITY, CENTER_HEIGHT] = [6, 22, 1];

test('a run into the wall is a hit at walking speed', async () => {
  const { world, player, events, run } = await visit('Hits');
  player.teleport([-39, 1, 12]);
  run(30, FORWARD);
  const hit = { type: 'hit', body: bodyNamed(world, 'wall').id, speed: expect.closeTo(WALK_SPEED, 2) };
  expect(events.filter(({ type }) => type === 'hit')).toMatchObject([hit]);
});

test('the bar throws as high as upward says', async () => {
  const { player, run, runUntil, set } = await visit('Knocks');
  set('knocks', { upward: 8 });
  run(45, FORWARD);
  runUntil(() => !player.is_grounded());
  runUntil(() => player.get_velocity().y < 0);
  expect(player.get_position().y - CENTER_HEIGHT).toBeCloseTo(8 ** 2 / (2 * GRAVITY), 0);
});

test('the spring throws a walker onto the trampoline, which gives back its share', async () => {
  const { world, player, events, runUntil } = await visit('Bounces');
  const trampoline = bodyNamed(world, 'trampoline').id;
  runUntil(() => !player.is_grounded(), FORWARD);
  expect(player.get_velocity().y).toBeGreaterThan(12.5);
  runUntil(() => events.at(-1)?.body === trampoline, FORWARD);
  const landing = events.findLast(({ type }) => type === 'landed');
  expect(player.get_velocity().y).toBeCloseTo(0.8 * landing.speed, 0);
});

test('on the rink a stop takes as far as the traction says', async () => {
  const { player, run, runUntil, ground } = await visit('Rink');
  runUntil(() => ground() === 'rink', FORWARD);
  const { z } = player.get_position();
  run(70);
  expect(z - player.get_position().z).toBeCloseTo(WALK_SPEED ** 2 / (2 * 60 * 0.1), 0);
});

test('a walker pushes a row of two at a third of its pace', async () => {
  const { player, run } = await visit('Pushing');
  run(150, FORWARD);
  expect(player.get_velocity().z).toBeCloseTo(-WALK_SPEED / 3, 1);
});

test('the steps lead onto the head of the porter, who carries a rider away', async () => {
  const { player, run, runUntil } = await visit('Towers');
  run(30);
  runUntil(() => player.get_position().z < -9.1, { y: 0.7 });
  runUntil(() => player.get_ground_character() !== undefined);
  runUntil(() => player.get_position().x > -54);
  expect(player.get_position().y).toBeGreaterThan(2.8);
});

test.each([
  [0, 'west deck'],
  [1, 'pillar 1'],
])('with %i air jumps, two presses end on the %s', async (air_jumps, name) => {
  const { run, set, ground } = await visit('Air jumps');
  set('air jumps', { air_jumps });
  run(50, FORWARD);
  for (const _ of [1, 2]) {
    run(19, { ...FORWARD, jump: true });
    run(1, FORWARD);
  }
  run(40);
  expect(ground()).toBe(name);
});

test('a swimmer dives, comes up, and climbs out on the far side', async () => {
  const { player, run, runUntil, ground } = await visit('Swimming');
  runUntil(() => player.get_mode() === 'swim', FORWARD);
  run(90, { crouch: true, rise: -1 });
  expect([player.get_position().y, player.is_crouching()]).toEqual([expect.closeTo(-3.5, 1), false]);
  runUntil(() => player.get_mode() === 'walk', FORWARD);
  run(5);
  expect([ground(), player.get_position().z < 6.5]).toEqual(['east deck', true]);
});

test('the ladder leads to the top of the keep', async () => {
  const { player, walkOnto } = await visit('Climbing');
  walkOnto('keep');
  expect(player.get_position().y).toBeCloseTo(6 + CENTER_HEIGHT);
});

test('one press takes off, another lands, and a respawn ends a flight', async () => {
  const { mode, player, run, runUntil } = await visit('Flying');
  const fly = { buttons: { fly: true } };
  run(30, { ...fly, jump: true, rise: 1 });
  expect([player.get_mode(), player.get_velocity().y]).toEqual(['fly', expect.closeTo(9)]);
  run(1);
  runUntil(() => player.is_grounded(), fly);
  run(1);
  run(2, fly);
  mode.goTo(0);
  run(2);
  expect([player.get_mode(), player.is_grounded()]).toEqual(['walk', true]);
});

test('a seat takes one who waits at the rail to the top, and a jump leaves it', async () => {
  const { player, run, runUntil, ground } = await visit('Seats');
  runUntil(() => player.get_mode() === 'attached', FORWARD);
  runUntil(() => player.get_position().y > 9.2);
  run(10, { jump: true });
  expect([player.get_mode(), player.get_position().y > 10]).toEqual(['walk', true]);
  runUntil(() => player.is_grounded());
  expect(ground()).toBe('east deck');
});

test('the plane holds a walker over the disc, until it leaves by an end', async () => {
  const { player, run, runUntil } = await visit('Side view');
  run(80, FORWARD);
  const { z } = player.get_position();
  run(20, { y: -1 });
  runUntil(() => player.get_position().x < 52, { x: -1 });
  expect(player.get_position().z).toBe(z);
  run(30, { x: -1 });
  run(20, { y: -1 });
  expect(player.get_position().z).toBeGreaterThan(z + 1);
});
