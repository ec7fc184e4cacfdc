import { create_client, type HostOptions } from 'surefoot/net';
import { type Arena, createArena, wander } from './arena.js';
import { number } from './packets.js';
import { Rig } from './rig.js';
import type { Weather } from './wire.js';

export const SLOW: Weather = { latency: 0.04, jitter: 0.005, loss: 0.01, bandwidth: 1e6, queue: 32_000 };

/** Pads the game's own state on the ticks that are `isHeavy`. Hashing it on every tick would be most of a test's time. */
export function pad(game: Arena, bytes: number, isHeavy: (tick: number) => boolean): Arena {
  // Zeros would be packed away.
  const state = new Uint8Array(bytes).fill(1);
  return Object.assign<Arena, Partial<Arena>>(game, {
    save: () => (isHeavy(game.world.tick) ? state.fill(game.shots[0], 0, 1) : game.shots),
    restore: (saved) => game.shots.fill(saved[0]),
  });
}

/** A client's first packet, with another number for its request. */
export async function requester(): Promise<(request: number) => Uint8Array> {
  const sent: Uint8Array[] = [];
  create_client(await createArena(), { send: (packet) => sent.push(packet) }).advance(0);
  return (request) => Uint8Array.from([...sent[0].subarray(0, -3), ...number(request), 0, 0]);
}

/** A match whose state has `bytes` on tick 1, and a guest who has asked for that one. */
export async function heavyStart(bytes: number, weather: Weather, options: HostOptions = {}) {
  const rig = await Rig.create(options);
  const [, game] = [rig.game, await createArena()].map((arena) => pad(arena, bytes, (tick) => tick === 1));
  const guest = await rig.add({ game, weather, reliable: weather.isStream, input: wander(1, 10) });
  guest.peer.receive((await requester())(1));
  return { rig, guest };
}
