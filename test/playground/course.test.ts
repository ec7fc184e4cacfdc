// The course's stations and live policies, played with no page.
import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { bodyNamed } from '../../examples/playground/src/course/bodies.js';
import { nearestStation, STATIONS } from '../../examples/playground/src/course/stations.js';
import { sized } from '../tiers/size.js';
import { FORWARD, visit } from './visit.js';

test.each(STATIONS)('a visitor to $name stands safely, and is told of that station', async (station) => {
  const { player, events, run, ground, frame } = await visit(station.name);
  run(sized(20, 600));
  expect(ground()).toMatch(station.frame ?? 'deck');
  expect(STATIONS[nearestStation(player.get_position(), frame())]).toBe(station);
  expect(events.filter(({ type }) => type !== 'landed')).toEqual([]);
});

test.each([0, 1])('a jump from the turntable keeps a share of %i', async (transfer) => {
  const { player, run, walkOnto, set } = await visit('Turntable');
  walkOnto('turntable');
  set('turntable', { transfer });
  const speed = player.get_velocity(new Vector3()).length();
  expect(speed).toBeGreaterThan(2);
  run(3, { jump: true });
  expect(player.get_velocity(new Vector3()).setY(0).length()).toBeCloseTo(transfer * speed, 1);
});

test('the conveyor follows its speed and carry', async () => {
  const { player, run, walkOnto, set } = await visit('Conveyor');
  walkOnto('conveyor');
  set('conveyor', { speed: 8, carry: 0.5 });
  run(2);
  expect(player.get_velocity().z).toBeCloseTo(-4);
});

test('a change of policy leaves the lift on its way, and its launch lands on the deck', async () => {
  const { world, player, run, runUntil, walkOnto, set, ground } = await visit('Lift');
  const lift = bodyNamed(world, 'lift');
  walkOnto('lift');
  run(20);
  const height = lift.get_position().y;
  set('lift', { exit: 'launch' });
  run(1);
  expect(lift.get_position().y).toBeGreaterThan(height);
  runUntil(() => player.get_position().y > 10);
  runUntil(() => player.is_grounded());
  expect(ground()).toMatch(/deck|ice/);
  expect(lift.get_position().y).toBeCloseTo(0.15);
});

test('the lift waits at the top while anyone is under it', async () => {
  const { world, player, events, run, runUntil, walkOnto } = await visit('Lift');
  const lift = bodyNamed(world, 'lift');
  walkOnto('lift');
  runUntil(() => lift.get_lift_state() === 'arrived');
  player.teleport([21.5, 1, 0]);
  run(20);
  expect(lift.get_lift_state()).toBe('arrived');
  runUntil(() => lift.get_lift_state() === 'waiting', { y: -1 });
  run(2);
  expect(events.filter(({ type }) => type === 'overlap')).toEqual([]);
});

test('the one-way ledges are climbed from below, and dropped through', async () => {
  const { player, run, runUntil, ground } = await visit('Lift');
  player.teleport([24.2, 1, -5.55]);
  for (const level of [1, 2, 3, 4, 5]) {
    run(2);
    run(45, { jump: true });
    expect(ground()).toBe(`one-way ledge ${level}`);
  }
  run(2, { drop: true });
  runUntil(() => player.is_grounded());
  expect(ground()).toBe('one-way ledge 4');
});

test('the stairs lead to the landing, and only a crouch goes through the tunnel', async () => {
  const { player, run, walkOnto } = await visit('Steps');
  const start = player.get_position(new Vector3());
  walkOnto('ramps');
  expect(player.get_position().y).toBeCloseTo(2.8);
  player.teleport(start.setX(25));
  run(120, FORWARD);
  expect(player.get_position().z).toBeGreaterThan(20);
  run(180, { ...FORWARD, crouch: true });
  expect(player.get_position().z).toBeLessThan(16);
});

test.each(['ship', 'planet'])('a gate leads to the %s, and walking ahead there leads back', async (name) => {
  const { world, player, run, runUntil, frame, ground } = await visit('Start');
  player.teleport(bodyNamed(world, `${name} gate`).get_position(new Vector3()).add({ x: 0, y: 0, z: 3 }));
  runUntil(() => frame() === name, FORWARD);
  runUntil(() => frame() === undefined, FORWARD);
  run(2);
  expect(ground()).toBe('deck');
});

test('the ship holds its rider upside down, but only with local gravity', async () => {
  const { world, player, run, runUntil, set, ground, frame } = await visit('Ship');
  set('ship', { tumble: 1 });
  runUntil(() => player.get_up().y < -0.3);
  expect(ground()).toBe('ship');
  const turn = bodyNamed(world, 'ship').get_rotation(new Quaternion());
  expect(player.get_up(new Vector3()).applyQuaternion(turn.invert()).y).toBeCloseTo(1);
  set('ship', { tumble: 0, local_gravity: false });
  runUntil(() => frame() === undefined);
  run(2);
  expect(ground()).toBe('deck');
});

test('a fall from the deck ends at the start', async () => {
  const { player, run, runUntil } = await visit('Steps');
  runUntil(() => player.get_position().y < -20, { y: -1 });
  run(60);
  expect(player.get_position(new Vector3()).distanceTo({ x: 0, y: 1, z: 10 })).toBeLessThan(0.01);
});

test('the warning of a press is as long as the panel says', async () => {
  const { world, player, events, runUntil, set } = await visit('Presses');
  set('presses', { warning_ticks: 150 });
  player.teleport(bodyNamed(world, 'kill anvil').get_position(new Vector3()).setY(1.04));
  runUntil(() => !player.is_alive());
  const [warned, killed] = ['crush_warning', 'killed'].map((kind) => events.find(({ type }) => type === kind)?.tick);
  expect(Number(killed) - Number(warned)).toBeGreaterThanOrEqual(150);
  runUntil(() => player.is_alive(), { jump: true });
  expect(player.get_position().z).toBeCloseTo(10);
});
