import { expect, test } from 'vitest';
import { packetReader } from '../../src/net/packet.js';
import { wander } from './arena.js';
import { heavyStart, pad, requester, SLOW } from './heavy-state.js';
import { number } from './packets.js';
import { Rig } from './rig.js';

test('a link too slow for the state is refused by name', async () => {
  const { rig, guest } = await heavyStart(3e6, { latency: 0.04, bandwidth: 64_000, queue: 16_000 });
  rig.run(60 * 299);
  expect(guest.client.status).toBe('joining');
  rig.run(60 * 5);
  expect(guest.client.error).toMatchObject({ code: 'timed_out', message: expect.stringMatching(/too slow.*300 s/) });
});

test('a stranger who asks for state after state gets 128 KiB a second, after 8 MiB', async () => {
  const rig = await Rig.create();
  pad(rig.game, 2e6, (tick) => tick % 6 === 0 && asked > answered);
  const request = await requester();
  let [asked, answered, bytes, tick, pieces, beat] = [0, 0, 0, 0, 0, 0];
  const peer = rig.host.join({
    send(packet) {
      const reader = packetReader(packet.subarray(2));
      const fields = Array.from({ length: packet[1] === 3 ? 5 : 4 }, () => reader.varint());
      if (packet[1] === 3) beat = fields[4];
      else [answered, tick, pieces, bytes] = [fields[0], fields[1], fields[3] + 1, bytes + packet.length];
    },
  });
  for (let frame = 0; frame < 30 * 10; frame++) {
    if (asked === answered && (asked === 0 || pieces * 1140 > 2e6)) peer.receive(request(++asked));
    else peer.receive(Uint8Array.from([2, 5, ...[answered, tick, beat, pieces].flatMap(number)]));
    rig.host.advance(0.1);
  }
  expect([peer.is_closed, bytes > 2 ** 23]).toEqual([false, true]);
  expect(bytes).toBeLessThan(2 ** 23 + 30 * 2 ** 17 + 2.1e6);
});

test('eight busy players do not fill a slow link with repeats of their frames', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ mode: 'lockstep', weather: { ...SLOW, latency: 0.15, bandwidth: 256_000 } });
  for (let seed = 2; seed <= 8; seed++) await rig.add({ input: wander(seed, 1), mode: 'lockstep' });
  rig.run(240);
  expect([guest.client.status, guest.down.counts.dropped, guest.down.longestWait < 0.3]).toEqual(['playing', 0, true]);
  expect(rig.host.world.tick - guest.client.confirmed_tick).toBeLessThan(20);
});
