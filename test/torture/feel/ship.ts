// The same scene on a ship that moves steadily gives the same paths in the ship's axes. Rounding differs there, and a
// scene can blow that up, so both are started from one state, again and again, and played for a short leg.
import { type Body, type Character, SurefootError, type World } from 'surefoot';
import { stageOf } from '../../support/carnival.js';
import { moving, PIVOT } from '../../support/fixtures.js';
import { compose, IDENTITY, toLocal, toPose, toWorld } from '../../support/poses.js';
import { Random } from '../../support/random.js';
import { poseOf, positionOf } from '../../support/readings.js';
import { add, distance, length, scale, subtract, toVec, type Vec, Z, ZERO } from '../../support/vectors.js';
import { blockEachOther, type CharacterView, type View } from '../../support/view.js';
import type { Command, Failure } from '../case.js';
import { isInput, obey } from '../commands.js';
import { figure } from './stride.js';

/** Ticks from the start of one leg to the next, and in a leg. */
export const LEG_PERIOD = 150;
export const LEG_TICKS = 12;
/** Metres by which two paths may part: ten times what a tick may end inside a solid, and too little to see. */
const SAME_PATH = 0.01;
/** And this share of the path's length. A mover's push is cut into other parts aboard, and so ends a little elsewhere. */
const SAME_SHARE = 0.05;
/** Where paths part, both are played again from so many starts, each moved by up to so many metres along each axis. */
const NUDGES = 6;
const NUDGE = 2e-4;
/** And the ship is heeled by up to so many radians more. Rounding then chooses anew among faces that lie flush. */
const HEEL_NUDGE = 1e-4;
/** The most m/s of the ship along each axis. */
const SHIP_SPEED = 20;
/** Metres from the scene, and from each other, at which characters wait. No shape or capsule is as large. */
const ASIDE = 50_000;
const BERTH = 100;

/** A state to start from. */
export interface Port {
  snapshot: Uint8Array;
  capsules: View['characters'];
  /** The ids of the driven bodies. */
  driven: number[];
  /** And of those with an up field. */
  fields: number[];
}

interface Leg {
  starts: Map<number, Vec>;
  capsules: View['characters'];
  fields: number[];
  /** Those of each of its ticks. */
  commands: Command[][];
  seed: number;
}

/** Where a character starts, and is after each tick. It ends where the two scenes are not meant to agree. */
interface Path extends Array<Vec> {
  /** The metres that it has walked against a mover, and been pushed back. */
  pushedBack?: number;
}
export type Paths = Map<number, Path>;

function lengthOf(path: Path = []): number {
  return path.slice(1).reduce((sum, point, tick) => sum + distance(point, path[tick]), path.pushedBack ?? 0);
}

function extend(path: Path, place: Vec, world: World, character: Character): void {
  const touchesMover = character.get_contacts().some(({ body, point }) => {
    const velocity =
      body && body !== character.get_ground_body()?.id && world.get_body(body)?.get_point_velocity(point);
    return velocity && length(toVec(velocity)) > 0;
  });
  const asked = touchesMover ? length(toVec(character.get_world_move_velocity())) / world.tick_rate : 0;
  path.pushedBack = (path.pushedBack ?? 0) + Math.max(0, asked - distance(place, path[path.length - 1]));
  path.push(place);
}

function widestGap(first: Vec[] = [], second: Vec[] = []): number {
  return Math.max(0, ...first.slice(0, second.length).map((point, tick) => distance(point, second[tick])));
}

/**
 * `play` gives the paths ashore or aboard, from the start with that number; 0 is not nudged. A path that a nudge
 * changes is on a knife's edge, and is not judged.
 */
export function compareLegs(play: (isAboard: boolean, nudge: number) => Paths) {
  const [ashore, aboard] = [play(false, 0), play(true, 0)];
  const gapOf = (id: number, first: Paths, second: Paths) => widestGap(first.get(id), second.get(id));
  const parted = [...ashore.keys()].filter(
    (id) => gapOf(id, ashore, aboard) > SAME_PATH + SAME_SHARE * lengthOf(ashore.get(id)),
  );
  let sure = parted;
  for (let nudge = 1; nudge <= NUDGES && sure.length > 0; nudge++) {
    const [first, second] = [play(false, nudge), play(true, nudge)];
    sure = sure.filter((id) => Math.max(gapOf(id, ashore, first), gapOf(id, aboard, second)) < SAME_PATH / 4);
  }
  const ids = [...ashore.keys()].filter((id) => sure.includes(id) || !parted.includes(id));
  const judged = ids.reduce(
    (sum, id) => sum + Math.min(ashore.get(id)?.length ?? 1, aboard.get(id)?.length ?? 1) - 1,
    0,
  );
  return { judged, parted: sure.map((id) => ({ id, metres: gapOf(id, ashore, aboard) })) };
}

/** Makes everything a part of a ship, which is then heeled and set going. */
function embark(world: World, origin: Vec, random: Random, nudge: number): Body {
  const roots = world.get_bodies().filter((body) => !body.get_parent());
  const ship = world.add_body({ ...PIVOT, position: origin });
  for (const body of roots) body.configure({ parent: ship });
  for (const character of world.get_characters()) {
    if (!character.get_reference_frame()) character.set_reference_frame(ship, true);
  }
  ship.teleport(origin, compose(nudge > 0 ? new Random(nudge).rotation(HEEL_NUDGE) : IDENTITY, random.rotation()));
  ship.configure({ motion: moving(random.vector(SHIP_SPEED)) });
  return ship;
}

/** Where the living are, one tick on. */
function findStarts(world: World): Map<number, Vec> {
  world.step();
  const living = world.get_characters().filter((character) => character.is_alive());
  return new Map(living.map((character) => [character.id, positionOf(character)]));
}

/** The ids of those who may have touched another as they went from some places to others. */
function findJostled(capsules: View['characters'], from: Map<number, Vec>, to: Map<number, Vec>): number[] {
  const balls = [...to].map(([id, centre]) => {
    const capsule = capsules.get(id) as CharacterView;
    const size = distance(...capsule.axis) / 2 + capsule.radius + distance(centre, from.get(id) as Vec);
    return { id, capsule, centre, size };
  });
  type Ball = (typeof balls)[number];
  const meet = (one: Ball, other: Ball) =>
    one !== other &&
    blockEachOther(one.capsule, other.capsule) &&
    distance(one.centre, other.centre) < one.size + other.size;
  return balls.filter((one) => balls.some((other) => meet(one, other))).map(({ id }) => id);
}

function playLeg(
  world: World,
  { starts, capsules, fields, commands, seed }: Leg,
  isAboard: boolean,
  nudge: number,
): Paths {
  const characters = world.get_characters().filter(({ id }) => starts.has(id));
  const [origin] = starts.values();
  const paths: Paths = new Map(characters.map(({ id }) => [id, [subtract(starts.get(id) as Vec, origin)]]));
  const ship = isAboard ? embark(world, origin, new Random(seed, world.tick), nudge) : undefined;
  const pose = () => (ship ? poseOf(ship) : toPose(origin));
  // The ship gets under way with nobody near, or a floor that can drop away would feel the jolt.
  for (const [index, character] of world.get_characters().entries()) {
    character.teleport(toWorld(pose(), scale(Z, ASIDE + BERTH * index)));
  }
  world.step();
  for (const character of characters) {
    if (character.get_reference_frame()) character.set_reference_frame_gravity(true);
    const shift = nudge > 0 ? new Random(nudge, character.id).vector(NUDGE) : ZERO;
    character.teleport(toWorld(pose(), add(subtract(starts.get(character.id) as Vec, origin), shift)));
  }
  // In an up field, its heading follows from the way that it was brought here.
  const isTurned = (character: Character) => fields.includes(character.get_reference_frame()?.id ?? 0);
  const ended = new Set(characters.filter(isTurned).map(({ id }) => id));
  let places = new Map([...starts].map(([id, start]) => [id, subtract(start, origin)]));
  for (const calls of commands) {
    for (const call of calls) if (call[1] === 'character' && isInput(call)) obey(stageOf(world), call);
    const events = world.step();
    // A launch is in the world's axes, and so is the edge of the world.
    if (events.some(({ type }) => type === 'lift_arrived' || type === 'limit_reached')) break;
    // There may be several ways out of a body that are as short as each other.
    for (const { type, character } of events) if (type === 'overlap') ended.add(character);
    // A body may hold for one who has rightly gone another way, and all feel that.
    if (events.some(({ type, character }) => type === 'crush' && ended.has(character))) break;
    const now = pose();
    const next = new Map(characters.map((character) => [character.id, toLocal(now, positionOf(character))]));
    // A crowd makes centimetres of a rounding, and in much the same way after any nudge.
    for (const id of findJostled(capsules, places, next)) ended.add(id);
    for (const character of characters.filter(({ id }) => !ended.has(id)))
      extend(paths.get(character.id) as Path, next.get(character.id) as Vec, world, character);
    // A pinch that closes by less than a squeeze in a tick is a crush or not by a rounding.
    for (const { type, character } of events) if (type === 'crush') ended.add(character);
    places = next;
  }
  return paths;
}

/** Plays a leg from the tick after a snapshot, in a world that has all the geometry. */
export function sail(world: World, { capsules, fields, ...port }: Port, commands: Command[][], seed: number) {
  world.restore(port.snapshot);
  // One that is behind its targets would go on catching up ashore, but not once it has a new parent.
  for (const id of port.driven) world.get_body(id)?.configure({ motion: { type: 'static' } });
  const snapshot = world.save();
  const [leg, tick] = [{ starts: findStarts(world), capsules, fields, commands, seed }, world.tick + commands.length];
  if (leg.starts.size === 0) return { judged: 0, failures: [] };
  try {
    const { judged, parted } = compareLegs((isAboard, nudge) => {
      world.restore(snapshot);
      return playLeg(world, leg, isAboard, nudge);
    });
    const failures = parted.map(
      ({ id, metres }): Failure => ({
        rule: 'ship',
        tick,
        character: id,
        detail: `${figure(metres)} m from its path ashore`,
      }),
    );
    return { judged, failures };
  } catch (error) {
    // A scene may be too wide, too deeply nested or too near the edge of the world to go aboard.
    if (error instanceof SurefootError) return { judged: 0, failures: [] };
    throw error;
  }
}
