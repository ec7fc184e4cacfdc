import { type Body, type Character, create_world, type Motion, type Shape, type World } from 'surefoot';
import { coreBytes, liveHeapBytes } from './memory.js';
import type { Triple } from './scene.js';
import { CENTER_HEIGHT, hills } from './scenes.js';
import { spread } from './sequence.js';

const CHARACTERS = 8;
const BODIES = 16;
/** Ticks between replacements. The two have no common factor, so that they meet in every order. */
const CHARACTER_PERIOD_TICKS = 5;
const BODY_PERIOD_TICKS = 7;
/** The weak table of handles grows to hold all that await a full collection. Regular ones keep that out of readings. */
const COLLECTION_PERIOD_TICKS = 5000;
/** Metres: the side of the square in which things appear, small enough for characters to land on bodies. */
const YARD_SIZE = 24;
/** Metres above the floor, which clears every body. */
const DROP_HEIGHT = 1.5;

interface MemoryReading {
  tick: number;
  coreBytes: number;
  heapBytes: number;
}

function placeOf(serial: number, height: number): Triple {
  return [(spread(serial, 0) - 0.5) * YARD_SIZE, (spread(serial, 1) - 0.5) * YARD_SIZE, height];
}

/** Of many sizes and never the same twice, so that the core can neither share geometry nor reuse a block as it is. */
function shapeOf(serial: number): Shape {
  const size = 1 + spread(serial, 2);
  const detail = 2 + Math.floor(5 * spread(serial, 3));
  const box: Shape = { type: 'box', half_extents: [size, size, 0.2] };
  const points = Array.from({ length: 2 * detail + 2 }, (_, corner): Triple => {
    const angle = (Math.PI * corner) / (detail + 1);
    return [size * Math.cos(angle), size * Math.sin(angle), corner % 2 === 0 ? -0.2 : 0.2];
  });
  const { vertices, indices } = hills(detail);
  const heights = Array.from({ length: detail * detail }, (_, sample) => 0.2 * spread(serial + sample, 4));
  const shapes: Shape[] = [
    box,
    { type: 'hull', points },
    { type: 'mesh', vertices: vertices.map((value) => (value * size) / detail), indices },
    { type: 'heightfield', heights, columns: detail, spacing: size / 2 },
    { type: 'compound', children: [{ shape: box }, { shape: { type: 'hull', points }, position: [size, 0, 0] }] },
  ];
  return shapes[serial % shapes.length];
}

/** There are four kinds to the five of shapes, so that each meets each. */
function motionOf(serial: number, [x, y, z]: Triple): Motion {
  const points = Array.from({ length: 2 + Math.floor(8 * spread(serial, 5)) }, (_, stop) => ({
    position: [x + Math.sin(stop + 1), y + Math.cos(stop + 1), z],
    seconds: 1,
  }));
  const motions: Motion[] = [
    { type: 'static' },
    { type: 'path', points, repeat: 'loop' },
    { type: 'oscillate', offset: [1, 0, 0], period: 3 },
    { type: 'velocity', angular: [0, 0, 0.5] },
  ];
  return motions[serial % motions.length];
}

/** A small match in which characters and bodies are replaced all the time, in no order, with ids that never return. */
export class ChurningWorld {
  readonly world: World;
  /** Characters and bodies so far. */
  added = 0;
  private readonly characters: Character[] = [];
  private readonly bodies: Body[] = [];

  private constructor(world: World) {
    this.world = world;
    world.add_body({ shape: { type: 'box', half_extents: [YARD_SIZE, YARD_SIZE, 1] }, position: [0, 0, -1] });
    for (let serial = 0; serial < CHARACTERS; serial++) this.characters.push(this.addCharacter(serial));
    for (let serial = 0; serial < BODIES; serial++) this.bodies.push(this.addBody(serial));
  }

  static async create(): Promise<ChurningWorld> {
    return new ChurningWorld(await create_world());
  }

  /** Plays up to that tick, and reads the memory there. */
  async runTo(lastTick: number): Promise<MemoryReading> {
    for (let { tick } = this.world; tick < lastTick; tick++) {
      this.step(tick);
      if (tick % COLLECTION_PERIOD_TICKS === 0) await liveHeapBytes();
    }
    return { tick: lastTick, coreBytes: coreBytes(this.world), heapBytes: await liveHeapBytes() };
  }

  private step(tick: number): void {
    if (tick % CHARACTER_PERIOD_TICKS === 0) {
      const slot = Math.floor(spread(tick, 3) * CHARACTERS);
      this.characters[slot].remove();
      this.characters[slot] = this.addCharacter(tick / CHARACTER_PERIOD_TICKS + CHARACTERS);
    }
    if (tick % BODY_PERIOD_TICKS === 0) {
      const slot = Math.floor(spread(tick, 4) * BODIES);
      this.bodies[slot].remove();
      this.bodies[slot] = this.addBody(tick / BODY_PERIOD_TICKS + BODIES);
    }
    this.world.step();
  }

  private addCharacter(serial: number): Character {
    this.added++;
    const character = this.world.add_character({ position: placeOf(serial, CENTER_HEIGHT + DROP_HEIGHT) });
    character.set_move(1, 0, 2 * Math.PI * spread(serial, 2));
    return character;
  }

  private addBody(serial: number): Body {
    this.added++;
    const position = placeOf(serial, 0.2);
    return this.world.add_body({ shape: shapeOf(serial), position, motion: motionOf(serial, position) });
  }
}
