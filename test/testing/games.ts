import { create_world, type DataOf, type World } from 'surefoot';
import { default_steer, type Game, type Player } from 'surefoot/net';

const DATA = { world: { round: 'u32', pot: 'u32' }, character: { coins: 'u32', team: 'u8', ready_at: 'u32' } } as const;

export type Coin = { type: 'coin'; player: number };
export type Mine = World<DataOf<typeof DATA>>;
export type Miner = Game<Coin, 'dig' | 'dash'> & { world: Mine };

export const isDigging = ({ input, previous }: Player<'dig'>) => input.buttons.dig && !previous.buttons.dig;

/** A correct game with buttons, input data, join data, commands, random numbers and state of its own. */
export async function createMiner(): Promise<Miner> {
  const world = await create_world({ data: DATA, seed: 1 });
  world.add_body({ shape: { type: 'box', half_extents: [100, 100, 1] }, position: [0, 0, -1] });
  const digs = new Uint8Array(1);
  return {
    world,
    buttons: ['dig', 'dash'],
    input_bytes: 1,
    spawn: (id, data) => world.add_character({ id, position: [2 * id, 0, 1.2], data: { team: data[0] ?? 0 } }),
    check_input: ({ data }) => data[0] < 3,
    on_command(bytes) {
      world.data.round += bytes[0];
    },
    steer(character, player) {
      default_steer(character, player);
      const { data } = character;
      if (!player.input.buttons.dash || world.tick < Number(data.ready_at)) return;
      character.add_velocity([player.input.data[0], 1, 0]);
      data.ready_at = world.tick + 30;
    },
    before_step(players, emit) {
      for (const player of players.filter(isDigging)) {
        digs[0]++;
        if (world.random() < 0.25) continue;
        dataOf(world, player.id).coins++;
        emit({ type: 'coin', player: player.id });
      }
    },
    save: () => digs,
    restore: (bytes) => digs.set(bytes),
  };
}

export function dataOf(world: Mine, id: number) {
  return (world.get_character(id) as ReturnType<Mine['add_character']>).data;
}

/** The miner with some hooks replaced. `change` is called once for each copy. */
export const minerWith = (change: (game: Miner) => Partial<Miner>) => async (): Promise<Miner> => {
  const game = await createMiner();
  return { ...game, ...change(game) };
};

/** The miner with another rule for a press of `dig`. */
export const digging = (makeRule: (world: Mine) => (id: number) => unknown) =>
  minerWith(({ world }) => {
    const dig = makeRule(world);
    return { before_step: (players) => players.filter(isDigging).forEach(({ id }) => void dig(id)) };
  });

/** Of those who dig in one tick, the first to have joined gets the coin. */
export const firstComeFirstServed = (isOrderSaved: boolean) =>
  minerWith(({ world, spawn }) => {
    let order: number[] = [];
    return {
      spawn(id, data) {
        order.push(id);
        return spawn(id, data);
      },
      before_step(players) {
        const first = order.find((id) => players.some((player) => player.id === id && isDigging(player)));
        if (first) dataOf(world, first).coins++;
      },
      save: () => Uint8Array.from(isOrderSaved ? order : order.toSorted()),
      restore: (bytes) => (order = [...bytes]),
    };
  });
