// Most of this is judged by the type checker, which `npm run typecheck` runs.
import { type Character, create_world, type World } from 'surefoot';
import { define_room, join_room } from 'surefoot/colyseus';
import {
  type Client,
  create_client,
  create_host,
  default_steer,
  define_game,
  type Game,
  type Host,
  type JoinOptions,
  load_match,
  type Peer,
  type Player,
  verify_match,
} from 'surefoot/net';
import { expect, expectTypeOf, test } from 'vitest';

const send = (): void => {};

async function create_game() {
  const world = await create_world({ data: { world: { round: 'u8' }, character: { coins: 'u16', tired: 'bool' } } });
  return define_game({
    world,
    buttons: ['dash', 'use'],
    spawn: () => world.add_character(),
    steer(character, player) {
      default_steer(character, player);
      character.data.tired = player.input.buttons.dash;
      expectTypeOf(player.previous.buttons).toEqualTypeOf<{ readonly dash: boolean; readonly use: boolean }>();
    },
    after_step(_, players, emit: (event: { type: 'paid'; coins: number }) => void) {
      for (const { character } of players)
        emit({ type: 'paid', coins: world.get_character(character)?.data.coins ?? 0 });
    },
  });
}

test("a game's buttons, data and events keep their types on a host, a client and in a replay", async () => {
  const host = create_host(await create_game());
  const recorder = host.record();
  const player = host.join({ local: true });
  player.set_input({ buttons: { dash: true } });
  // @ts-expect-error: the game has no such button.
  expect(() => player.set_input({ buttons: { roll: true } })).toThrow(/'roll'/);
  host.advance(1 / 60);
  expect(player.character?.data.tired).toBe(true);
  expectTypeOf(player.character?.data.coins).toEqualTypeOf<number | undefined>();
  expectTypeOf(host.world.data.round).toEqualTypeOf<number>();
  const client = create_client(await create_game(), { send });
  expectTypeOf(client.world.data.round).toEqualTypeOf<number>();
  expectTypeOf(client.character?.data.tired).toEqualTypeOf<boolean | undefined>();
  const replay = recorder.finish();
  expectTypeOf((await verify_match(replay, create_game)).events[0].coins).toEqualTypeOf<number>();
  expectTypeOf((await load_match(replay, create_game)).world.data.round).toEqualTypeOf<number>();
  define_room({ create_game, on_start: ({ host }) => expectTypeOf(host.world.data.round).toEqualTypeOf<number>() });
  void (async () =>
    expectTypeOf(join_room(null as never, await create_game()).world.data.round).toEqualTypeOf<number>());

  // Each still fits the plain type, for code that serves any game.
  expectTypeOf(host).toExtend<Host<{ type: 'paid'; coins: number }>>();
  expectTypeOf(client).toExtend<Client<{ type: 'paid'; coins: number }>>();
  expectTypeOf(host.players[0]).toExtend<Player>();
});

test('a world that declares fields for only some of its objects makes a game too', async () => {
  const world = await create_world({ data: { character: { coins: 'u16' } } });
  expectTypeOf(world).toExtend<World>();
  const { character } = create_host({ world, spawn: () => world.add_character() }).join({ local: true });
  expectTypeOf(character?.data.coins).toEqualTypeOf<number | undefined>();
  expect(character).toBeUndefined();
});

test('define_game lets any event be emitted, and refuses a misspelt hook at once', async () => {
  const world = await create_world();
  const game = define_game({ world, spawn() {}, before_step: (_, emit) => emit({ type: 'tock', loud: true }) });
  expect(create_host(game).advance(1 / 60).events).toEqual([{ type: 'tock', loud: true, tick: 1 }]);
  // @ts-expect-error: there is no such hook.
  expect(() => define_game({ world, spawn() {}, beforeStep: send })).toThrow(/'before_step'/);
});

test('a game that names no buttons or data has the types that it always had', async () => {
  const world = await create_world();
  const game: Game = {
    world,
    spawn: (): Character => world.add_character(),
    despawn: ({ character }: Player) => world.get_character(character)?.remove(),
  };
  const host: Host = create_host(game);
  const options: JoinOptions = { send };
  expectTypeOf(host.join(options)).toEqualTypeOf<Peer>();
  expectTypeOf(host.join({ send }).player).toEqualTypeOf<number>();
  expectTypeOf<Player['character']>().toEqualTypeOf<number>();
  expectTypeOf(host.world).toEqualTypeOf<World>();
  expect(host.join({ send, spectator: true }).player).toBeUndefined();
});
