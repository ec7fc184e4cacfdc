// Random edits, saves and restores in two worlds, held to a model that knows nothing of levels.
import {
  type Body,
  type BodyOptions,
  create_world,
  load_world,
  SurefootError,
  verify_replay,
  type World,
} from 'surefoot';
import { expect, test } from 'vitest';
import { giveSupplies, levelKeysOf, suppliesHeldFor, takeSupplies } from '../../src/storage/supplies.js';
import { blockShape, range } from '../support/fixtures.js';
import { Random } from '../support/random.js';
import { add, subtract, type Vec } from '../support/vectors.js';
import { sized } from '../tiers/size.js';
import { hashOfSnapshot } from './files.js';
import { linkOf, MOST_INSIDE } from './town.js';

const SEEDS = Number(process.env.MODEL_SEEDS ?? sized(3, 24));
const ROUNDS = 70;
/** Positions are whole metres and nothing turns, so the model's arithmetic is exact. */
const SPREAD = 40;

interface Thing {
  /** In its parent's space. */
  position: Vec;
  parent?: number;
  /** Zero for a box, and else which hull. */
  shape: number;
  layers: number;
  isDriven: boolean;
}

interface Model {
  things: Map<number, Thing>;
  highestId: number;
  tick: number;
}

const shapeOf = (shape: number) => blockShape(shape ? 'hull' : 'box', [0.25, 0.25, 0.125 * (1 + shape)]);

function optionsOf({ parent, shape, layers, isDriven }: Thing) {
  return {
    parent: parent ?? null,
    shape: shapeOf(shape),
    layers,
    motion: { type: isDriven ? 'driven' : 'static' },
  } as const;
}

function lineOf({ things }: Model, id: number | undefined): number[] {
  const line = [];
  for (let link = id; link !== undefined; link = things.get(link)?.parent) line.push(link);
  return line;
}

function placeOf(model: Model, id: number | undefined): Vec {
  return lineOf(model, id).reduce<Vec>((sum, link) => add(sum, (model.things.get(link) as Thing).position), [0, 0, 0]);
}

async function build(model: Model): Promise<World> {
  const world = await create_world();
  if (model.highestId) world.add_body({ id: model.highestId, shape: shapeOf(0) }).remove();
  const parentsFirst = [...model.things].sort(([a], [b]) => lineOf(model, a).length - lineOf(model, b).length);
  for (const [id, thing] of parentsFirst)
    world.add_body({ id, position: thing.position, ...optionsOf(thing) } as BodyOptions);
  for (let tick = 0; tick < model.tick; tick++) world.step();
  return world;
}

class Game {
  model: Model = { things: new Map(), highestId: 0, tick: 0 };

  constructor(readonly world: World) {}

  private pick(random: Random): [Body, Thing] {
    const [id, thing] = random.pick([...this.model.things]);
    return [this.world.get_body(id) as Body, thing];
  }

  /** Families stay shallow, and far from the limit on nesting. */
  private pickParent(random: Random, child?: number): number | undefined {
    if (this.model.things.size === 0 || !random.chance(0.3)) return undefined;
    const id = random.pick([...this.model.things.keys()].slice(0, 12));
    const line = lineOf(this.model, id);
    return line.length > 2 || line.includes(child ?? 0) ? undefined : id;
  }

  add(random: Random): void {
    const { model } = this;
    const id = random.chance(0.8) ? model.highestId + 1 : 1 + random.below(random.pick([600, 2 ** 31]));
    if (model.things.has(id)) return;
    const thing: Thing = {
      position: random.vector(SPREAD).map(Math.round) as Vec,
      parent: this.pickParent(random),
      shape: random.chance(0.1) ? random.below(4) : 0,
      layers: random.pick([1, 1, 3]),
      isDriven: random.chance(0.03),
    };
    this.world.add_body({ id, position: thing.position, ...optionsOf(thing) } as BodyOptions);
    model.things.set(id, thing);
    model.highestId = Math.max(model.highestId, id);
  }

  remove(random: Random): void {
    const { model } = this;
    const [body] = this.pick(random);
    for (const [id, thing] of model.things)
      if (thing.parent === body.id) Object.assign(thing, { position: placeOf(model, id), parent: undefined });
    model.things.delete(body.id);
    body.remove();
  }

  teleport(random: Random): void {
    const [body, thing] = this.pick(random);
    // Sometimes away and back, which is no change.
    body.teleport(random.vector(SPREAD));
    if (random.chance(0.8)) thing.position = random.vector(SPREAD).map(Math.round) as Vec;
    body.teleport(thing.position);
  }

  configure(random: Random): void {
    const [body, thing] = this.pick(random);
    const [place, parent] = [placeOf(this.model, body.id), this.pickParent(random, body.id)];
    const position = subtract(place, placeOf(this.model, parent));
    Object.assign(thing, { position, parent, shape: random.below(3), isDriven: random.chance(0.2) });
    body.configure(optionsOf(thing));
  }

  edit(random: Random): void {
    const kind = random.pick(['add', 'add', 'remove', 'teleport', 'configure'] as const);
    for (let left = random.pick([1, 1, 2, 20, 150]); left > 0; left--) {
      if (kind === 'add' || this.model.things.size > 0) this[kind](random);
      if (random.chance(0.02)) this.expectFound(random);
    }
  }

  step(): void {
    this.world.step();
    this.model.tick++;
  }

  expectFound(random: Random): void {
    const { model, world } = this;
    const center = random.vector(SPREAD).map(Math.round) as Vec;
    const distanceTo = (id: number) => Math.hypot(...subtract(placeOf(model, id), center));
    const found = new Set(world.overlap({ type: 'sphere', radius: 20 }, center).bodies);
    // No shape reaches a metre from its origin.
    for (const id of model.things.keys()) if (distanceTo(id) < 20 && !found.has(id)) expect.fail(`${id} is missed`);
    for (const id of found) if (!model.things.has(id) || distanceTo(id) > 21) expect.fail(`${id} is found`);
  }

  async expectAsModelled(): Promise<void> {
    const { world, model } = this;
    expect(world.get_bodies().map(({ id }) => id)).toEqual([...model.things.keys()].sort((a, b) => a - b));
    expect((await build(model)).hash()).toBe(world.hash());
    expect((await load_world(world.serialize())).hash()).toBe(world.hash());
  }
}

const seen = { levels: 0, whole: 0, supplied: 0, copies: 0 };

function restore(game: Game, author: Game, snapshot: Uint8Array, isCopy: boolean): void {
  const [bytes, hash] = [isCopy ? snapshot.slice() : snapshot, game.world.hash()];
  try {
    game.world.restore(bytes);
    seen.copies += Number(isCopy);
  } catch (error) {
    const isLacking = error instanceof SurefootError && error.code.startsWith('missing_');
    if (!isLacking || game === author) throw error;
    expect(game.world.hash()).toBe(hash);
    const [from, to] = [linkOf(author.world), linkOf(game.world)];
    takeSupplies(to, giveSupplies(from, snapshot, suppliesHeldFor(from, snapshot), levelKeysOf(to)));
    game.world.restore(bytes);
    seen.supplied++;
  }
}

test.each(range(SEEDS))('edits, saves and restores give the state of the model, with seed %i', async (seed) => {
  const random = new Random(seed);
  const games = [new Game(await create_world()), new Game(await create_world())];
  for (const game of games) {
    const same = new Random(seed, 1);
    for (let left = MOST_INSIDE + [150, -40, 30][seed % 3]; left > 0; left--) game.add(same);
  }
  const recorder = games[0].world.record({ keyframe_ticks: 2, rollback_ticks: 1 });
  const saves: { author: Game; snapshot: Uint8Array; hash: string; model: Model }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const game = random.pick(games);
    const { world } = game;
    const action = random.pick(['edit', 'edit', 'edit', 'step', 'save', 'save', 'restore', 'restore']);
    if (action === 'edit') game.edit(random);
    if (action === 'step') game.step();
    if (action === 'save') {
      const snapshot = world.save();
      saves.push({ author: game, snapshot, hash: world.hash(), model: structuredClone(game.model) });
      if (random.chance(0.1)) expect(hashOfSnapshot(snapshot)).toBe(BigInt(`0x${world.hash()}`));
      seen[suppliesHeldFor(linkOf(world), snapshot)[0]?.kind === 'level' ? 'levels' : 'whole']++;
    }
    if (action === 'restore' && saves.length > 0) {
      const { author, snapshot, hash, model } = random.pick(saves);
      restore(game, author, snapshot, random.chance(0.7));
      expect(world.hash()).toBe(hash);
      game.model = structuredClone(model);
    }
    game.expectFound(random);
    if (action === 'step' && random.chance(0.3)) await game.expectAsModelled();
  }
  for (const game of games) {
    game.step();
    await game.expectAsModelled();
  }
  expect(await verify_replay(recorder.finish())).toMatchObject({ ok: true, hash: games[0].world.hash() });
});

test('those runs have met every kind of snapshot', () => {
  expect(Object.entries(seen).filter(([, count]) => count === 0)).toEqual([]);
});
