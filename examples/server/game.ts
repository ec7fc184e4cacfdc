// The game that `npm run server` hosts: stand on the hill to score. It uses nothing of Node's, so a page can import it.
import { type Character, create_world, type World } from 'surefoot';
import type { Game, Player } from 'surefoot/net';

export const ROOM_NAME = 'hill';

export interface Scored {
  type: 'scored';
  player: number;
  points: number;
}

export interface HillGame extends Game<Scored> {
  /** By player. */
  readonly points: ReadonlyMap<number, number>;
}

const TICKS_PER_POINT = 60;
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

class KingOfTheHill implements HillGame {
  readonly version = 'hill 1';
  readonly world: World;
  points = new Map<number, number>();
  private readonly hill: number;

  constructor(world: World) {
    this.world = world;
    this.hill = buildLevel(world);
  }

  spawn(player: number): Character {
    return this.world.add_character({ position: spawnPoint(player) });
  }

  despawn({ id, character }: Player): void {
    this.points.delete(id);
    this.world.get_character(character)?.remove();
  }

  after_step(_events: unknown, players: readonly Player[], emit: (event: Scored) => void): void {
    if (this.world.tick % TICKS_PER_POINT !== 0) return;
    for (const { id, character } of players) {
      const walker = this.world.get_character(character);
      if (walker && walker.get_position().z < LOWEST_HEIGHT) walker.teleport(spawnPoint(id));
      if (walker?.get_ground_body()?.id !== this.hill) continue;
      const points = (this.points.get(id) ?? 0) + 1;
      this.points.set(id, points);
      emit({ type: 'scored', player: id, points });
    }
  }

  save(): Uint8Array {
    const bytes = new Uint8Array(8 * this.points.size);
    let at = 0;
    for (const pair of this.points)
      for (const word of pair) for (let shift = 0; shift < 32; shift += 8) bytes[at++] = word >>> shift;
    return bytes;
  }

  restore(bytes: Uint8Array): void {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.points = new Map();
    for (let at = 0; at < bytes.length; at += 8)
      this.points.set(view.getUint32(at, true), view.getUint32(at + 4, true));
  }
}

export async function createGame(): Promise<HillGame> {
  return new KingOfTheHill(await create_world());
}
