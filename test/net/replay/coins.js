// A solo game. It is plain JavaScript, so that the command can load it too.
import { create_world } from 'surefoot';
import { create_host, default_steer } from 'surefoot/net';

export const RUN_TICKS = 240;
/** Each is a place along Y and a height. One jump does not reach the last. */
const COINS = [
  [3, 1],
  [6, 1],
  [11.5, 4.2],
];

/** Only a cheat gives any of `changes`. */
export async function create_game(changes = {}) {
  const world = await create_world();
  world.add_body({ shape: { type: 'box', half_extents: [50, 50, 1] }, position: [0, 0, -1] });
  const coins = new Set();
  for (const [y, z] of [...COINS, ...(changes.coins ?? [])])
    coins.add(world.add_body({ shape: { type: 'sphere', radius: 0.3 }, position: [0, y, z], trigger: true }).id);
  const guard = world.add_character({ position: [5, 8, 1.2] });
  const state = { score: 0, hasJumped: 0 };
  return {
    world,
    version: 'coins 1',
    buttons: ['double_jump'],
    spawn: (player) => world.add_character({ position: [2 * player - 2, 0, 1.2], ...changes.character }),
    steer(character, player) {
      default_steer(character, player);
      if (character.is_grounded()) state.hasJumped = 0;
      if (!player.input.buttons.double_jump || player.previous.buttons.double_jump || state.hasJumped) return;
      state.hasJumped = 1;
      character.add_velocity([0, 0, 7]);
    },
    before_step(players) {
      guard.set_move(0, world.tick % 120 < 60 ? 0.5 : -0.5);
      changes.before_step?.({ world, guard, state, player: players[0] && world.get_character(players[0].character) });
    },
    after_step(events, _, emit) {
      for (const { type, body } of events) {
        if (type !== 'trigger_enter' || !coins.has(body) || !world.get_body(body)) continue;
        world.get_body(body).remove();
        emit({ type: 'coin', score: ++state.score });
      }
    },
    save: () => Uint8Array.of(state.score, state.hasJumped),
    restore(bytes) {
      [state.score, state.hasJumped] = bytes;
    },
    ...changes.hooks,
  };
}

/** Runs straight ahead at 4 m/s, and jumps twice under the high coin. */
export const inputAt = (tick) => ({ y: 1, jump: tick >= 135, buttons: { double_jump: tick === 155 } });

export async function play(changes = {}, input = inputAt, ticks = RUN_TICKS) {
  const host = create_host(await create_game(changes));
  const recorder = host.record();
  const player = host.join({ local: true });
  const events = [];
  const hashes = [host.world.hash()];
  for (let tick = 0; tick < ticks; tick++) {
    player.set_input(input(tick));
    events.push(...host.advance(1 / 60).events);
    hashes.push(host.world.hash());
  }
  return { replay: recorder.finish(), events, hashes };
}
