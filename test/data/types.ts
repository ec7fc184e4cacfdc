// Never run: `npm run typecheck` holds the public types to it.
import {
  type Body,
  type Character,
  create_world,
  type DataOf,
  load_world,
  sync_test,
  type Vector,
  verify_replay,
  type World,
} from 'surefoot';
import { type Level, load_level } from 'surefoot/level';
import { create_host, define_game, type Game } from 'surefoot/net';
import { check_game } from 'surefoot/testing';

const data = {
  world: { round: 'u32', grid: ['bool', 9] },
  body: { home: 'vector' },
  character: { coins: 'u16' },
} as const;
const world = await create_world({ data });
const player = world.add_character({ data: { coins: 1 } });
const body = world.add_body({ shape: { type: 'sphere', radius: 1 }, data: { home: [1, 2, 3] } });

player.data.coins += world.data.round;
world.data.grid[0] = !world.data.grid[1];
body.data.home = player.get_position();
export const home: Vector | undefined = player.get_ground_body()?.data.home;
export const inline: number[] = (await create_world({ data: { world: { a: ['u8', 2] } } })).data.a;
export const loaded: number = (await load_world<DataOf<typeof data>>(world.serialize())).data.round;
export const named: World<DataOf<typeof data>> = world;

export const untyped: [World, Body, Character] = [world, body, player];
sync_test(world, { ticks: 1 });
create_host({ world, spawn: () => world.add_character() });
player.set_reference_frame(body);
world.raycast([0, 0, 0], [1, 0, 0], { ignore: [body, player] });
export let plain = await create_world();
plain = await load_world(plain.serialize());
export const awaited: Awaited<ReturnType<typeof create_world>> = plain;

await check_game(async () => ({ world, buttons: ['dash'] as const, spawn: () => world.add_character() }), {
  inputs: [{ buttons: { dash: true } }],
  invariant: (game, players) => game.world.data.round > 0 && players[0].input.buttons.dash,
});
await check_game(
  async () => define_game({ world, buttons: ['dash'], spawn() {}, steer: (character) => character.data.coins++ }),
  { invariant: (game) => game.world.data.round > 0 },
);
declare function createGame(): Promise<Game<{ type: 'coin'; worth: number }, 'dash'>>;
await check_game(createGame, {
  create_view:
    () =>
    ({ confirmed: [event] }) =>
      event.type === 'coin' && event.worth,
});

const level = await load_level('', { world: { up: 'y', data } });
level.get_character('player').data.coins += level.world.data.round + level.get_body('raft').data.home.x;
export const anyLevel: Level = level;
await verify_replay(new Uint8Array(), { world: level });

// @ts-expect-error A misspelt field of a level's world.
level.world.data.ruond = 1;
// @ts-expect-error A misspelt button.
await check_game(createGame, { inputs: [{ buttons: { dahs: true } }] });
// @ts-expect-error A misspelt field.
player.data.coinz = 1;
// @ts-expect-error Another owner's field.
world.data.coins = 1;
// @ts-expect-error Another type.
player.data.coins = true;
// @ts-expect-error A part of a vector.
body.data.home.x = 1;
// @ts-expect-error A misspelt first value.
world.add_character({ data: { coinz: 1 } });
// @ts-expect-error No such type.
await create_world({ data: { world: { a: 'f32' } } });
