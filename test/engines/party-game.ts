// A game with all of its state in the world. It uses nothing of Node's, so a page can verify its match.
import { create_world } from 'surefoot';
import { default_steer, define_game } from 'surefoot/net';

export type PartyEvent =
  { type: 'coin'; player: number; worth: number } | { type: 'dash'; player: number } | { type: 'round'; round: number };

const COINS = 6;
/** Metres from the middle, along each axis, within which coins lie. */
const REACH = 7;

/** Coins lie over a turning deck. Each command starts a round, and says what a coin is worth in it. */
export async function createParty(dashSpeed = 5) {
  const world = await create_world({
    seed: 14,
    data: { world: { round: 'u16', worth: 'u8' }, body: { is_coin: 'bool' }, character: { coins: 'u32' } },
  });
  world.add_body({ shape: { type: 'box', half_extents: [500, 500, 1] }, position: [0, 0, -1] });
  world.add_body({
    shape: { type: 'cylinder', radius: 5, half_height: 0.1 },
    position: [0, 0, 0.1],
    motion: { type: 'velocity', angular: [0, 0, 0.7] },
  });
  const somewhere = (): number[] => [REACH * (2 * world.random() - 1), REACH * (2 * world.random() - 1), 1];
  for (let coin = 0; coin < COINS; coin++)
    world.add_body({
      shape: { type: 'sphere', radius: 0.5 },
      position: somewhere(),
      trigger: true,
      data: { is_coin: true },
    });
  const start = (player: number): number[] => [2 * player - 11, -9, 1.5];

  return define_game({
    world,
    version: 'party 1',
    buttons: ['dash'],
    spawn: (player) => world.add_character({ position: start(player) }),
    on_command([worth], emit: (event: PartyEvent) => void, players) {
      world.data.worth = worth;
      for (const { id, character } of players) world.get_character(character)?.teleport(start(id));
      emit({ type: 'round', round: ++world.data.round });
    },
    steer(character, player) {
      default_steer(character, player);
      const { input, previous } = player;
      if (input.buttons.dash && !previous.buttons.dash)
        character.add_velocity([dashSpeed * input.x, dashSpeed * input.y, 0]);
    },
    after_step(events, players, emit) {
      for (const { id, input, previous } of players)
        if (input.buttons.dash && !previous.buttons.dash) emit({ type: 'dash', player: id });
      for (const event of events) {
        if (event.type !== 'trigger_enter') continue;
        const [taker, coin] = [world.get_character(event.character), world.get_body(event.body)];
        const player = players.find(({ character }) => character === event.character);
        if (!taker || !player || !coin?.data.is_coin) continue;
        taker.data.coins += world.data.worth;
        coin.teleport(somewhere());
        emit({ type: 'coin', player: player.id, worth: world.data.worth });
      }
    },
  });
}
