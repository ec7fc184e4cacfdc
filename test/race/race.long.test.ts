import { create_host, verify_match } from 'surefoot/net';
import { check_game } from 'surefoot/testing';
import { expect, test } from 'vitest';
import { addBots } from '../../examples/race/rules/bots.js';
import { loadCourse } from '../../examples/race/rules/course.js';
import { createRace, getPhase } from '../../examples/race/rules/game.js';
import { COURSE } from './runs.js';

const create = async () => createRace(await loadCourse(COURSE));

test('eight bots swim, climb, ride the ship and finish, and the replay gives their times', async () => {
  const course = await loadCourse(COURSE);
  expect(course.level.notes).toEqual([]);
  const { world } = course;
  const host = create_host(createRace(course));
  const recorder = host.record();
  addBots(host, course, 8);
  const seen = new Set();
  while (getPhase(world) !== 'over') {
    host.advance(1 / 60);
    for (const racer of world.get_characters()) seen.add(racer.get_up().y < -0.9 ? 'upside down' : racer.get_mode());
  }
  expect([...seen].sort()).toEqual(['climb', 'swim', 'upside down', 'walk']);
  const times = world.get_characters().map(({ data }) => data.time);
  // The finish is 201 m away, and bots do not dash.
  for (const time of times) expect(time / 60).toBeGreaterThan(201 / 7);
  const { ok, events } = await verify_match(recorder.finish(), create, { trust_host: true });
  expect(ok).toBe(true);
  expect(events.flatMap((event) => (event.type === 'finished' ? [event.time] : []))).toEqual(
    times.sort((a, b) => a - b),
  );
});

test('the rules pass check_game, with racers who get past the start', async () => {
  const buttons = { ready: true };
  const inputs = [
    { y: 1, buttons },
    { y: 1, jump: true, buttons },
    { x: 1, y: 1, buttons: { ready: true, dash: true } },
  ];
  let furthest = 0;
  const invariant = ({ world }) => {
    for (const racer of world.get_characters()) furthest = Math.max(furthest, -racer.get_position().z);
  };
  await check_game(create, { runs: 3, ticks: 500, inputs, invariant });
  expect(furthest).toBeGreaterThan(6);
});
