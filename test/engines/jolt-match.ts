// What each engine and each build of Jolt is asked to do with one match replay.
import { create_host, load_match, verify_match } from 'surefoot/net';
import type { Module } from '../../src/jolt/module.js';
import { createCrates, romp } from '../jolt/crates.js';

export const JOLT_TICKS = 600;
/** Back over bodies that were made and destroyed, and on to the end. */
const SEEKS = [300, 270, JOLT_TICKS];

export async function recordCrates(jolt: Module): Promise<{ replay: Uint8Array; hash: string; goals: number }> {
  const game = await createCrates(jolt);
  const host = create_host(game);
  const recorder = host.record();
  for (const input of [1, 2, 3, 4].map(romp))
    host.join({ local: true, before_input: (tick, peer) => peer.set_input(input(tick)) });
  let goals = 0;
  for (let tick = 0; tick < JOLT_TICKS; tick++)
    goals += host.advance(1 / 60).events.filter(({ type }) => type === 'goal').length;
  const hash = host.world.hash();
  game.dispose?.();
  return { replay: recorder.finish(), hash, goals };
}

/** `weaker` is of a game whose characters push with a little less, which must not verify. */
export async function judgeCrates(jolt: Module, replay: Uint8Array): Promise<object> {
  const { ok, ticks, hash, events } = await verify_match(replay, () => createCrates(jolt));
  const weaker = await verify_match(replay, () => createCrates(jolt, { strength: 499.99 }));
  if (!ok) return { ok, ticks };
  const playback = await load_match(replay, () => createCrates(jolt));
  for (const position of SEEKS) playback.seek(position);
  const sought = playback.world.hash();
  playback.game.dispose?.();
  return { ok, ticks, hash, goals: events.length, sought, weaker: weaker.ok };
}
