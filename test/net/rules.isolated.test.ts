import { create_client, create_host } from 'surefoot/net';
import { expect, test, vi } from 'vitest';
import { createArena } from './arena.js';

// This build is given rules that no release has, so the tests hold whichever number is today's.
vi.mock('../../src/generated/layout.js', async (original) => ({ ...(await original<object>()), RULES_VERSION: 77 }));

const text = (words: string): number[] => [...new TextEncoder().encode(words)];
const refusal = (client: number, host: number): string =>
  `The client's rules version is ${client}, but the host's is ${host}.`;
/** The first packet of release 0.1.0's client in the arena, and how that release's host begins a refusal of rules. */
const RELEASED_REQUEST = Uint8Array.of(1, 1, 1, 60, 1, 0xc5, 0x9d, 0x1c, 0x81, 1, 0, 0, 0);
const RELEASED_CLOSE = [1, 0, 3];

test.each([
  ['release 0.1.0', RELEASED_REQUEST, 1],
  ['a later protocol', Uint8Array.of(9, 1, 78, 0xff), 78],
])('a host tells a client of %s both rules, and its own game too', async (_, request, rules) => {
  const sent: number[][] = [];
  const on_leave = vi.fn();
  const host = create_host(await createArena(), { on_leave });
  host.join({ send: (packet) => sent.push([...packet]) }).receive(request);
  const message = refusal(rules, 77);
  expect(on_leave.mock.calls).toMatchObject([[1, { code: 'unsupported_version', message }]]);
  // Every release reads a Close, whatever protocol its first byte names.
  expect(sent).toEqual([[...RELEASED_CLOSE.with(0, 2), ...text(message)]]);
});

test("a client gives its rules where release 0.1.0's host reads them, and shows that host's refusal", async () => {
  const sent: Uint8Array[] = [];
  const client = create_client(await createArena(), { send: (packet) => sent.push(packet) });
  client.advance(0);
  expect([...sent[0].subarray(0, 3)]).toEqual([2, 1, 77]);
  client.receive(Uint8Array.from([...RELEASED_CLOSE, ...text(refusal(77, 1))]));
  client.advance(0);
  expect(client.error).toMatchObject({ code: 'unsupported_version', message: refusal(77, 1) });
});
