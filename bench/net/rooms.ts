import { create_host } from 'surefoot/net';
import { createGame } from '../../examples/server/game.js';
import { DifferentJobsError } from '../same-job.js';
import { formatTable } from '../table.js';
import { LocalMatch, PLAYERS, TICK, TICK_RATE } from './local-match.js';
import { cpuSeconds, kibibytes, settledMemory } from './usage.js';

const ROOMS = 1000;
const LEAD_IN_TICKS = 120;
const TIMED_TICKS = 120;
/** Ticks, one way: a round trip of 100 ms. */
const LATENCY = 3;

/** The packets that reach the host before each tick, and the hash that they lead to. */
interface Tape {
  ticks: [player: number, packet: Uint8Array][][];
  hash: string;
}

/** Real clients play once. Every room then gets their packets, so that only the hosts' work is timed. */
async function recordPackets(): Promise<Tape> {
  const match = await LocalMatch.create(LATENCY);
  for (let player = 0; player < PLAYERS; player++) await match.add({});
  const ticks: Tape['ticks'] = [];
  match.onPacket = (player, packet) => ticks.at(-1)?.push([player, packet]);
  while (ticks.length < LEAD_IN_TICKS + TIMED_TICKS) {
    ticks.push([]);
    match.frame();
  }
  return { ticks, hash: match.host.world.hash() };
}

export async function measureRooms(isRecorded: boolean): Promise<string> {
  const tape = await recordPackets();
  const before = await settledMemory();
  let sentBytes = 0;
  const send = (packet: Uint8Array): void => {
    sentBytes += packet.length;
  };
  const hosts = await Promise.all(Array.from({ length: ROOMS }, async () => create_host(await createGame())));
  const rooms = hosts.map((host) => ({
    host,
    peers: Array.from({ length: PLAYERS }, () => host.join({ send, reliable: true })),
    recorder: isRecorded ? host.world.record({ rollback_ticks: 0 }) : undefined,
  }));
  const play = (first: number, end: number): void => {
    for (let tick = first; tick < end; tick++) {
      for (const [index, { host, peers, recorder }] of rooms.entries()) {
        for (const [player, packet] of tape.ticks[tick]) peers[player - 1].receive(packet);
        host.advance(TICK);
        if ((tick + index) % TICK_RATE === 0) recorder?.take();
      }
    }
  };
  play(0, LEAD_IN_TICKS);
  sentBytes = 0;
  const start = cpuSeconds();
  play(LEAD_IN_TICKS, tape.ticks.length);
  const perTick = (cpuSeconds() - start) / (ROOMS * TIMED_TICKS);
  const after = await settledMemory();
  if (rooms.some(({ host }) => host.world.hash() !== tape.hash || host.players.length !== PLAYERS))
    throw new DifferentJobsError(['a room did not end as the recorded match did']);
  const row = [
    isRecorded ? 'with replays' : 'without replays',
    (1e6 * perTick).toFixed(1),
    String(Math.floor(TICK / perTick)),
    kibibytes((after.resident - before.resident) / ROOMS),
    (sentBytes / (ROOMS * PLAYERS * TIMED_TICKS * TICK)).toFixed(0),
  ];
  const header = ['rooms', 'µs a room-tick', 'rooms a core', 'KiB a room', 'bytes/s to a client'];
  return `rooms: ${ROOMS} hosts of ${PLAYERS} players at ${TICK_RATE} Hz in one process, with packets but no sockets\n\n${formatTable(header, [row])}`;
}
