import { create_client, create_host, default_steer, type Input, type InputOptions, verify_match } from 'surefoot/net';
import { describe, expect, test } from 'vitest';
import { Random } from '../support/random.js';
import { createArena } from './arena.js';
import { inputsPacket } from './packets.js';
import { type Adapt, Rig, TICK } from './rig.js';
import { STORM, type Weather } from './wire.js';

const SIXTEEN = Array.from({ length: 16 }, (_, index) => `button ${index}`);
const NAMES = ['dash', 'jump', 'drop'] as const;
type Name = (typeof NAMES)[number];

const holding = (name: Name): InputOptions => (name === 'dash' ? { buttons: { dash: true } } : { [name]: true });
const isDown = (input: Input, name: Name): boolean => (name === 'dash' ? input.buttons.dash : input[name]);

/** A match whose host counts each button's presses, by its own memory of the tick before. */
async function createCounter(adapt?: Adapt) {
  const rig = await Rig.create({}, {}, (game) => ({ buttons: ['fire', 'dash'], ...adapt?.(game) }));
  const presses = { dash: 0, jump: 0, drop: 0 };
  const seen: Input[] = [];
  rig.game.after_step = (_, [player]) => {
    if (!player) return;
    const last = seen.at(-1) ?? player.previous;
    expect(player.previous).toEqual(last);
    for (const name of NAMES) if (isDown(player.input, name) && !isDown(last, name)) presses[name]++;
    seen.push(player.input);
  };
  return { rig, presses, seen };
}

async function seat(rig: Rig, link: 'local' | Weather): Promise<{ set_input(input: InputOptions): void }> {
  const player = link === 'local' ? rig.host.join({ local: true }) : (await rig.add({ weather: link })).client;
  rig.run(link === 'local' ? 1 : 90);
  return player;
}

describe.each<[string, 'local' | Weather]>([
  ['a local player', 'local'],
  ['a client', { latency: 3 * TICK }],
  ['a client in a storm', { ...STORM, loss: 0.3 }],
])('G2: 15 taps, each between two ticks, are 15 presses of %s', (_, link) => {
  test.each([
    { gap: 5, when: 'apart' },
    { gap: 1, when: 'on consecutive ticks' },
    { gap: 0, when: 'all at once' },
  ])('$when', async ({ gap }) => {
    const { rig, presses } = await createCounter();
    const player = await seat(rig, link);
    for (let tap = 0; tap < 15; tap++) {
      for (const name of NAMES) player.set_input(holding(name));
      player.set_input({});
      rig.run(gap);
    }
    rig.run(90);
    expect(presses).toEqual({ dash: 15, jump: 15, drop: 15 });
    expect(rig.host.players[0].input).toMatchObject({ jump: false, drop: false, buttons: { dash: false } });
  });
});

test.each([
  { period: 8, inputBytes: 1 },
  { period: 2, inputBytes: 32 },
])('taps every $period ticks outlast 4 s in which no input gets through', async ({ period, inputBytes }) => {
  const { rig, presses } = await createCounter(() => ({ input_bytes: inputBytes }));
  const guest = await rig.add();
  rig.run(60);
  guest.up.weather = { latency: 0, loss: 1 };
  // The mouse moves on every tick, so one packet cannot hold all that the host lacks.
  for (let tick = 0; tick < 240; tick++) {
    guest.client.set_input({ yaw: tick / 100, buttons: { dash: tick % period === 0 } });
    rig.run(1);
  }
  guest.up.weather = { latency: 3 * TICK };
  rig.run(300);
  expect([presses.dash, guest.up.counts.largest <= 1200]).toEqual([240 / period, true]);
  expect(rig.host.players[0].input.yaw).toBeCloseTo(2.39, 3);
  rig.finish();
});

test('an honest match verifies, though late presses move a player until just before its silence', async () => {
  // Each press must then be shown with the move that it was made with.
  const check_input = ({ x, jump }) => jump === x > 0;
  const rig = await Rig.create({}, {}, () => ({ check_input }));
  const recorder = rig.host.record();
  const guest = await rig.add();
  rig.run(60);
  guest.up.weather = { latency: 0, loss: 1 };
  for (let tick = 0; tick < 100; tick++)
    rig.run(1, () => guest.client.set_input({ jump: !(tick % 2), x: 1 - (tick % 2) }));
  rig.run(5);
  guest.up.weather = { latency: 0 };
  rig.run(15);
  guest.up.weather = { latency: 0, loss: 1 };
  rig.run(150);
  expect(rig.host.players[0].is_silent).toBe(true);
  expect((await verify_match(recorder.finish(), rig.createGame)).ok).toBe(true);
});

test('late presses are all shown, though their sender falls silent', async () => {
  const { rig, presses } = await createCounter();
  const guest = await rig.add();
  rig.run(60);
  guest.up.weather = { latency: 0, loss: 1 };
  for (let tick = 0; tick < 100; tick++) rig.run(1, () => guest.client.set_input({ jump: tick % 2 === 0 }));
  rig.run(5);
  guest.up.weather = { latency: 0 };
  rig.run(15);
  guest.up.weather = { latency: 0, loss: 1 };
  rig.run(150);
  expect([presses.jump, rig.host.players[0].is_silent]).toEqual([50, true]);
});

test('movement does not wait behind presses, and a held button stays down', async () => {
  const { rig, presses } = await createCounter();
  const player = await seat(rig, 'local');
  for (let tap = 0; tap < 20; tap++) player.set_input({ buttons: { dash: tap % 2 === 0 } });
  player.set_input({ x: 1, buttons: { dash: true } });
  rig.run(1);
  expect(rig.host.players[0].input.x).toBe(1);
  rig.run(40);
  expect([presses.dash, rig.host.players[0].input.buttons]).toEqual([11, { fire: false, dash: true }]);
});

test.each<'local' | Weather>(['local', STORM])(
  'taps are never mixed into an input that the game forbids',
  async (link) => {
    const isAllowed = ({ jump, crouch, buttons }: Input): boolean => !(jump && (crouch || buttons.dash));
    const { rig, presses, seen } = await createCounter(() => ({ check_input: isAllowed }));
    const player = await seat(rig, link);
    const random = new Random(3);
    for (let round = 0; round < 40; round++) {
      for (const input of [holding('jump'), holding('dash'), { crouch: true }]) player.set_input(input);
      rig.run(random.below(8));
    }
    rig.run(200);
    expect([rig.leaves, seen.filter((input) => !isAllowed(input))]).toEqual([[], []]);
    expect(presses).toEqual({ dash: 40, jump: 40, drop: 0 });
  },
);

test('each of 16 buttons reaches every machine as itself, beside the data', async () => {
  const rig = await Rig.create({}, {}, () => ({ buttons: SIXTEEN }));
  const [sender, other] = [await rig.add(), await rig.add()];
  rig.run(30);
  for (const name of SIXTEEN) {
    sender.client.set_input({ buttons: { [name]: true }, data: Uint8Array.of(255) });
    rig.run(20);
    const buttons = Object.fromEntries(SIXTEEN.map((each) => [each, each === name]));
    const input = {
      x: 0,
      y: 0,
      yaw: 0,
      rise: 0,
      jump: false,
      crouch: false,
      drop: false,
      buttons,
      data: Uint8Array.of(255),
    };
    expect([rig.host.players[0].input, other.client.players[0].input]).toEqual([input, input]);
  }
  rig.finish();
});

test('a button that the game has not declared drops its sender', async () => {
  const rig = await Rig.create({}, {}, () => ({ buttons: ['fire', 'dash'] }));
  const [honest, bad] = [await rig.add(), await rig.add()];
  rig.run(30);
  honest.peer.receive(inputsPacket(40, 20, [0, 0, 0, 0, 0, 0, 0, 0, 0b010, 0]));
  bad.peer.receive(inputsPacket(40, 20, [0, 0, 0, 0, 0, 0, 0, 0, 0b100, 0]));
  rig.run(15);
  expect([rig.leaves, rig.host.players[0].input.buttons.dash]).toEqual([[[2, 'malformed_packet']], true]);
});

test('a rise reaches every machine, rounded to 1/64, and steers a flyer', async () => {
  const rig = await Rig.create({}, {}, () => ({
    steer(character, player) {
      character.set_mode('fly');
      default_steer(character, player);
    },
  }));
  const [guest, other] = [await rig.add(), await rig.add()];
  rig.run(30);
  guest.client.set_input({ rise: 0.51 });
  rig.run(30);
  for (const { world, players } of [rig.host, other.client]) {
    expect(players[0].input.rise).toBe(33 / 64);
    expect(world.get_characters()[0].get_velocity().z).toBeCloseTo((6 * 33) / 64, 5);
  }
  rig.finish();
});

test('a client with other buttons is told which', async () => {
  const rig = await Rig.create({}, {}, () => ({ buttons: ['fire', 'dash'] }));
  for (const buttons of [undefined, ['fire', 'roll'], ['dash', 'fire'], ['fire', 'dash', 'use']])
    await rig.add({ game: Object.assign(await createArena(), { buttons }) });
  rig.run(30);
  expect(rig.guests.map(({ client }) => `${client.error?.code}: ${client.error?.message}`)).toEqual([
    "game_differs: The client's buttons[0] is missing, but the host's is 'fire'.",
    "game_differs: The client's buttons[1] is 'roll', but the host's is 'dash'.",
    "game_differs: The client's buttons[0] is 'dash', but the host's is 'fire'.",
    "game_differs: The client's buttons[2] is 'use', but the host's is missing.",
  ]);
});

test('the longest names fit a greeting', async () => {
  const rig = await Rig.create({}, {}, () => ({ buttons: SIXTEEN.map((name) => name.padEnd(32, '_')) }));
  await rig.add();
  rig.run(30);
  rig.finish();
});

test('bad buttons are refused by name', async () => {
  const game = await createArena();
  const declare = (buttons: unknown) => () => create_host({ ...game, buttons: buttons as string[] });
  const press = (buttons: unknown, declared: string[]) => () =>
    create_client({ ...game, buttons: declared }, { send() {} }).set_input({ buttons: buttons as never });
  const calls: [() => unknown, string, RegExp][] = [
    [declare('dash'), 'wrong_type', /array of names/],
    [declare([...SIXTEEN, 'dash']), 'limit_exceeded', /17 names; the limit is 16/],
    [declare([1]), 'wrong_type', /buttons\[0\]/],
    [declare(['dash', 'dash']), 'invalid_value', /'dash' twice/],
    [declare(['__proto__']), 'invalid_value', /starts with a letter/],
    [declare(['a,b']), 'invalid_value', /'a,b'/],
    [declare(['a'.repeat(33)]), 'invalid_value', /up to 32/],
    [press({ dahs: true }, ['dash']), 'unknown_option', /'dahs'/],
    [press({ dash: true }, []), 'unknown_option', /declares no buttons/],
    [press({ dash: 1 }, ['dash']), 'wrong_type', /buttons.dash/],
    [press(['dash'], ['dash']), 'wrong_type', /an object/],
  ];
  for (const [call, code, message] of calls)
    expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
  expect(press({ dash: undefined }, ['constructor', 'dash'])).not.toThrow();
});

test("one of the game's buttons beside jump is pointed to its place", async () => {
  const player = create_host({ ...(await createArena()), buttons: ['dash'] }).join({ local: true });
  expect(() => player.set_input({ dash: true } as never)).toThrow("no option 'dash'. Put it under 'buttons'");
});
