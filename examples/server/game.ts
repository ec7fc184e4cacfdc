// The game that `npm run server` hosts: stand on the hill to score. It uses nothing of Node's, so a page can import it.
import { create_world, type DataOf, type World } from 'surefoot';
import { default_steer, type Game, type LocalPeer } from 'surefoot/net';

export const ROOM_NAME = 'hill';

export interface Scored {
  type: 'scored';
  player: number;
  points: number;
}

const DATA = { character: { points: 'u32', next_dash_tick: 'u32' } } as const;
type HillData = DataOf<typeof DATA>;
type Button = 'dash' | 'respawn';
type HillGame = Game<Scored, Button, HillData>;

/** The host's only command: everyone goes back to the start, with no points. */
export const RESTART: Uint8Array = Uint8Array.of(1);

const TICKS_PER_POINT = 60;
const TICKS_PER_DASH = 120;
/** Metres a second, straight up. */
const DASH_SPEED = 7;
/** Metres. Below this, a character has fallen off. */
const LOWEST_HEIGHT = -20;
const SPAWN_PLACES = 8;

function spawnPoint(player: number): [number, number, number] {
  return [2 * ((player - 1) % SPAWN_PLACES) - 7, -10, 1.2];
}

/** Returns the id of the hill, which is a turning deck. */
function buildLevel(world: World): number {
  world.add_body({ shape: { type: 'box', half_extents: [16, 16, 0.5] }, position: [0, 0, -0.5] });
  world.add_body({
    shape: { type: 'box', half_extents: [2, 2, 0.15] },
    position: [10, 0, 0.15],
    motion: { type: 'oscillate', offset: [0, 8, 0], period: 8 },
  });
  world.add_body({
    shape: { type: 'box', half_extents: [2, 2, 0.15] },
    position: [-10, 0, 2.15],
    motion: { type: 'oscillate', offset: [0, 0, 2], period: 6 },
  });
  return world.add_body({
    shape: { type: 'cylinder', radius: 4, half_height: 0.15 },
    position: [0, 0, 0.15],
    motion: { type: 'velocity', angular: [0, 0, 0.7] },
  }).id;
}

export async function createGame(): Promise<HillGame> {
  const world = await create_world({ data: DATA });
  const hill = buildLevel(world);
  return {
    world,
    version: 'hill 3',
    buttons: ['dash', 'respawn'],
    spawn: (player) => world.add_character({ position: spawnPoint(player) }),
    on_command(_bytes, _emit, players) {
      for (const { id, character } of players) {
        const walker = world.get_character(character);
        if (!walker) continue;
        walker.teleport(spawnPoint(id));
        walker.data.points = 0;
      }
    },
    steer(walker, player) {
      default_steer(walker, player);
      const isPressed = (button: Button): boolean => player.input.buttons[button] && !player.previous.buttons[button];
      if (isPressed('respawn')) walker.teleport(spawnPoint(player.id));
      if (!isPressed('dash') || world.tick < walker.data.next_dash_tick) return;
      walker.add_velocity([0, 0, DASH_SPEED]);
      walker.data.next_dash_tick = world.tick + TICKS_PER_DASH;
    },
    after_step(_events, players, emit) {
      if (world.tick % TICKS_PER_POINT !== 0) return;
      for (const { id, character } of players) {
        const walker = world.get_character(character);
        if (walker && walker.get_position().z < LOWEST_HEIGHT) walker.teleport(spawnPoint(id));
        if (walker?.get_ground_body()?.id === hill) emit({ type: 'scored', player: id, points: ++walker.data.points });
      }
    },
  };
}

/** A bot: it walks to the middle of the hill, and stays there. */
export function climbHill(_tick: number, { character, set_input }: LocalPeer<Button, HillData>): void {
  const { x, y } = character?.get_position() ?? { x: 0, y: 0 };
  // Input that holds still costs no traffic, and clients predict it right.
  const towardsMiddle = (offset: number): number => (Math.abs(offset) > 2 ? -Math.sign(offset) : 0);
  set_input({ x: towardsMiddle(x), y: towardsMiddle(y) });
}
