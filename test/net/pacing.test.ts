import { expect, test } from 'vitest';
import { ByteWriter } from '../../src/bytes/writer.js';
import { packetReader, readKind, startPacket } from '../../src/net/packet.js';
import { PacketKind } from '../../src/net/protocol.js';
import { IncomingState, OutgoingState, readReceipt } from '../../src/net/transfer.js';
import { sized } from '../tiers/size.js';
import { type Weather, Wire } from './wire.js';

// The transfer alone, with no match around it, so that many links can be tried.

const MEGABYTE = Uint8Array.from({ length: 1e6 }, (_, index) => index % 251);
const SEEDS = Array.from({ length: sized(1, 10) }, (_, index) => index + 1);

function transfer(bytes: Uint8Array, weather: Weather, seed: number) {
  const [down, up] = [new Wire(weather, seed, 1), new Wire(weather, seed, 2)];
  const [outgoing, incoming] = [new OutgoingState(1, 1, bytes, 60, 1), new IncomingState(1)];
  let [beat, heard, sent] = [0, 0, 0];
  while (!incoming.isWhole && ++beat < 60 * 300) {
    up.deliver(beat / 60, (packet) => outgoing.acknowledge(readReceipt(packetReader(packet))));
    down.deliver(beat / 60, (packet) => {
      const reader = packetReader(packet);
      if (readKind(reader) === PacketKind.Piece) incoming.read(reader);
      else heard = Math.max(heard, reader.varint());
    });
    const { bytes: before } = down.counts;
    outgoing.send(down.send, beat, weather.isStream === true);
    sent += down.counts.bytes - before;
    down.send(startPacket(PacketKind.Frames).addVarint(beat).take());
    up.send(incoming.writeReceipt(new ByteWriter(), heard).take());
  }
  expect(Buffer.compare(incoming.bytes, bytes)).toBe(0);
  return { seconds: beat / 60, copies: sent / bytes.length, wait: down.longestWait, receipt: up.counts.largest };
}

const DELAYS = [
  { latency: 0.005, jitter: 0 },
  { latency: 0.05, jitter: 0.005 },
  { latency: 0.2, jitter: 0.04 },
];

test.each([
  { link: 'a queue of six packets', queue: 8000, loss: 0.01, copies: 1.25 },
  { link: 'a queue of half a second', queue: 64_000, loss: 0.01, copies: 1.12 },
  { link: 'an endless queue', queue: Infinity, loss: 0.01, copies: 1.08 },
  { link: 'a tenth lost, and duplicates', queue: 32_000, loss: 0.1, duplicates: 0.05, copies: 1.3 },
  { link: 'a stream', queue: Infinity, loss: 0.01, isStream: true, copies: 1.01 },
])('G6: a megabyte takes at most twice its 8 s at 1 Mbit/s, with $link', ({ link: _, copies, ...weather }) => {
  for (const delay of DELAYS)
    for (const seed of SEEDS) {
      const result = transfer(MEGABYTE, { ...weather, ...delay, bandwidth: 1e6 }, seed);
      expect(result.seconds).toBeGreaterThan(8);
      expect(result.seconds).toBeLessThan(16);
      expect(result.copies).toBeLessThan(copies);
      expect(result.wait).toBeLessThan(2);
    }
});

test.each([1e7, 1e8])('at %d bit/s it takes little more than the round trips that doubling needs', (bandwidth) => {
  for (const delay of DELAYS)
    for (const seed of SEEDS) {
      const { seconds } = transfer(MEGABYTE, { ...delay, bandwidth, queue: bandwidth / 80, loss: 0.01 }, seed);
      // Five doublings, then the last loss is noticed and mended, perhaps twice. A frame passes at each end.
      expect(seconds).toBeLessThan(8e6 / bandwidth + 12 * 2 * (delay.latency + 1 / 60));
    }
});

test('a link of 64 kbit/s, or one that loses a third, still gets there', () => {
  const bytes = MEGABYTE.subarray(0, 200_000);
  for (const seed of SEEDS) {
    expect(transfer(bytes, { latency: 0.05, bandwidth: 64_000, queue: 16_000 }, seed).seconds).toBeLessThan(50);
    expect(transfer(bytes, { latency: 0.05, bandwidth: 1e6, queue: 32_000, loss: 0.33 }, seed).seconds).toBeLessThan(
      20,
    );
  }
});

test('the longest receipt fits a packet', () => {
  const length = 2 ** 23;
  const last = Math.floor(length / 1140);
  const piece = new ByteWriter()
    .addVarint(1)
    .addVarint(2 ** 40)
    .addVarint(length)
    .addVarint(last);
  const incoming = new IncomingState(1);
  incoming.read(packetReader(piece.append(new Uint8Array(length % 1140)).take()));
  const { length: bytes } = incoming.writeReceipt(startPacket(PacketKind.Receipt), 2 ** 40);
  expect([bytes > last / 8, bytes <= 1200]).toEqual([true, true]);
});
