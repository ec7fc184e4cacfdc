import { create_client, create_host, type Game, type InputOptions, type Peer } from 'surefoot/net';
import { buildCourse, TICK_RATE } from '../course/bodies.js';
import type { Policies } from '../course/policies.js';
import { addPlayer, applyRules, sendToStation } from '../course/rules.js';
import { STATIONS } from '../course/stations.js';
import { steer } from '../steer.js';
import { ClientSeat } from './client-seat.js';
import type { Mode } from './mode.js';
import { type Conditions, Wire } from './wire.js';

/** Ticks that the second player spends on each side of its square, and between its jumps. */
const SIDE_TICKS = 45;
const JUMP_TICKS = 100;

/** One machine's copy of the course. The byte of `data` asks for a station: its number plus one. */
async function createGame(policies: Policies, start: number): Promise<Game<never, 'fly'>> {
  const world = await buildCourse(policies);
  return {
    world,
    input_bytes: 1,
    buttons: ['fly'],
    spawn: (player) => addPlayer(world, player, policies, start),
    steer(character, { input, previous }) {
      steer(character, input, previous, () => sendToStation(world, character, 0, policies));
      const station = input.data[0] - 1;
      if (STATIONS[station] && input.data[0] !== previous.data[0]) sendToStation(world, character, station, policies);
    },
    after_step: () => applyRules(world, policies),
  };
}

/** It keeps changing its mind, so that the other client keeps guessing wrong. */
function wander(tick: number): InputOptions {
  return {
    y: 0.6,
    yaw: (-Math.PI / 2) * (Math.floor(tick / SIDE_TICKS) % 4),
    jump: tick % JUMP_TICKS < JUMP_TICKS / 4,
  };
}

/** A host and two clients in one page. They share nothing but packets. The players begin at the station `start`. */
export async function playSplit(livePolicies: Policies, conditions: Conditions, start: number): Promise<Mode> {
  // A match's rules must not change under it.
  const policies = structuredClone(livePolicies);
  const [hostGame, ...clientGames] = await Promise.all([0, 1, 2].map(() => createGame(policies, start)));
  const host = create_host(hostGame);
  const wire = new Wire(conditions);
  const seats = clientGames.map((game) => {
    const client = create_client(game, { send: (packet) => wire.send(() => peer.receive(packet)) });
    const peer: Peer = host.join({ send: (packet) => wire.send(() => client.receive(packet)) });
    return new ClientSeat(client);
  });

  // The clients confirm ticks at their own pace, so both show the newest that both have been seen at.
  const histories = seats.map(() => new Map<number, string>());
  let sharedTick = 0;
  function noteHashes(): void {
    for (const [index, { client }] of seats.entries())
      histories[index].set(client.confirmed_tick, client.confirmed_hash);
    sharedTick = [...histories[0].keys()].findLast((tick) => histories[1].has(tick)) ?? sharedTick;
    for (const history of histories) for (const tick of history.keys()) if (tick < sharedTick) history.delete(tick);
  }
  for (const [index, seat] of seats.entries()) {
    seat.facts = () => ({
      ...seat.networkFacts(),
      'confirmed tick': String(sharedTick),
      'confirmed hash': histories[index].get(sharedTick) ?? '',
      'other client': histories[0].get(sharedTick) === histories[1].get(sharedTick) ? 'agrees' : 'DIFFERS',
    });
  }

  /** For each seat, the `data` of its next input. The second player comes along to every station. */
  let requests = [0, 0];
  function takeRequest(index: number): Uint8Array {
    const data = Uint8Array.of(requests[index]);
    requests[index] = 0;
    return data;
  }

  return {
    kind: 'split',
    seats,
    advance(seconds, readIntent) {
      for (const seat of seats) seat.events = [];
      // In slices of a tick at most, or a slow frame would count as latency.
      const slices = Math.ceil(seconds * TICK_RATE);
      for (let slice = 0; slice < slices; slice++) {
        wire.advance(seconds / slices);
        host.advance(seconds / slices);
        seats[0].advance(seconds / slices, () => ({ ...readIntent(), data: takeRequest(0) }));
        seats[1].advance(seconds / slices, (tick) => ({ ...wander(tick), data: takeRequest(1) }));
        noteHashes();
      }
    },
    goTo(station) {
      requests = [station + 1, station + 1];
    },
    close() {
      for (const { world } of [hostGame, ...clientGames]) world.dispose();
    },
  };
}
