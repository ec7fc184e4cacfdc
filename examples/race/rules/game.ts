// The rules of one race. The page, the room and the leaderboard's judge all run this same code.
import type { Character, World, WorldEvent } from 'surefoot';
import { default_steer, type Game } from 'surefoot/net';
import type { Course, RaceData } from './course.js';
import { NAME_BYTES } from './names.js';

/** Change it with the rules. Each version of the rules and the course has its own leaderboard. */
const RULES = 'race 1';
export const SEATS = 8;
export const TICKS_PER_SECOND = 60;
const COUNTDOWN_TICKS = 3 * TICKS_PER_SECOND;
export const RACE_TICKS = 300 * TICKS_PER_SECOND;
/** How long the others have once the winner is home. */
const GRACE_TICKS = 90 * TICKS_PER_SECOND;
const DASH_TICKS = 20;
const TICKS_PER_DASH = 120;
/** Metres a second. */
const RUN_SPEED = 7;
const DASH_SPEED = 12;
/** Metres. Whatever is below this has fallen off. */
const LOWEST_HEIGHT = -7;
/** Metres from the middle of the course. */
const LANES = [-0.5, 0.5, -1.5, 1.5, -2.5, 2.5, -3.5, 3.5];
const BUILD = {
  half_height: 0.4,
  walk_speed: RUN_SPEED,
  acceleration: 60,
  air_control: 30,
  jump_speed: 8,
  gravity: 22,
  swim_speed: 4.5,
  climb_speed: 4,
  strength: 1200,
  pushes_characters: true,
  turn_with_ground: false,
};

export type Racer = Character<RaceData>;
export type Button = 'ready' | 'dash';
export type RaceEvent =
  | { type: 'checkpoint' | 'fell' | 'squashed'; character: number }
  | { type: 'finished'; character: number; time: number }
  | { type: 'race_over' };
type Race = Game<RaceEvent, Button, RaceData>;
type Emit = (event: RaceEvent) => void;

export function getPhase({ tick, data }: World<RaceData>): 'lobby' | 'countdown' | 'racing' | 'over' {
  if (data.start_tick === 0) return 'lobby';
  if (tick < data.start_tick) return 'countdown';
  return tick < data.end_tick ? 'racing' : 'over';
}

/** Those who have finished, by their times, and then the rest, by how far they are. */
export function getStandings(world: World<RaceData>): Racer[] {
  const time = ({ data }: Racer): number => data.time || RACE_TICKS + 1;
  return world.get_characters().sort((a, b) => time(a) - time(b) || a.get_position().z - b.get_position().z);
}

/** Takes a course that has just been loaded. Each race needs its own. */
export function createRace(course: Course): Race {
  const { world, checkpoints } = course;

  function getPlace(checkpoint: number, lane: number): [number, number, number] {
    const { x, y, z } = checkpoints[checkpoint].position;
    return [x + LANES[lane], y, z];
  }

  function sendBack(racer: Racer): void {
    const place = getPlace(racer.data.checkpoint, racer.data.lane);
    racer.clear_reference_frame();
    if (racer.is_alive()) racer.teleport(place);
    else racer.revive(place);
    racer.set_velocity([0, 0, 0]);
  }

  function passCheckpoint(racer: Racer, emit: Emit): void {
    const character = racer.id;
    if (++racer.data.checkpoint < checkpoints.length - 1) {
      emit({ type: 'checkpoint', character });
      return;
    }
    racer.data.time = world.tick - world.data.start_tick;
    world.data.end_tick = Math.min(world.data.end_tick, world.tick + GRACE_TICKS);
    emit({ type: 'finished', character, time: racer.data.time });
  }

  function meetTrigger(event: WorldEvent, emit: Emit): void {
    if (event.type !== 'trigger_enter' && event.type !== 'trigger_exit') return;
    const racer = world.get_character(event.character);
    if (!racer) return;
    const isEntering = event.type === 'trigger_enter';
    const ship = course.decks.includes(event.body) && world.get_body(event.body)?.get_parent();
    if (ship && isEntering) racer.set_reference_frame(ship, true);
    else if (ship) racer.clear_reference_frame();
    // Only the next one counts, so there is no short cut.
    const isNext = event.body === checkpoints[racer.data.checkpoint + 1]?.trigger;
    if (isEntering && isNext && getPhase(world) === 'racing') passCheckpoint(racer, emit);
  }

  function keepTime(racers: Racer[], emit: Emit): void {
    const phase = getPhase(world);
    if (phase === 'lobby' && racers.length > 0 && racers.every(({ data }) => data.is_ready)) {
      world.data.start_tick = world.tick + COUNTDOWN_TICKS;
      world.data.end_tick = world.data.start_tick + RACE_TICKS;
    }
    if (phase === 'racing' && racers.every(({ data }) => data.time > 0)) world.data.end_tick = world.tick;
    if (world.tick === world.data.end_tick) emit({ type: 'race_over' });
  }

  return {
    world,
    version: `${RULES} on ${world.hash()}`,
    buttons: ['ready', 'dash'],
    spawn(_player, given) {
      // One who comes after the start watches, and is in the rematch.
      if (getPhase(world) !== 'lobby') return;
      const lane = LANES.findIndex((_, index) => world.get_characters().every(({ data }) => data.lane !== index));
      if (lane < 0) return;
      const name = Array.from({ length: NAME_BYTES }, (_, index) => given[index] ?? 0);
      return world.add_character({ ...BUILD, position: getPlace(0, lane), data: { name, lane } });
    },
    despawn({ character }) {
      const racer = world.get_character(character);
      // One who has finished stays in the results.
      if (racer?.data.time === 0) racer.remove();
    },
    steer(racer, player) {
      const { data } = racer;
      const { ready, dash } = player.input.buttons;
      default_steer(racer, player);
      if (ready && !data.is_ready) data.is_ready = true;
      if (['lobby', 'countdown'].includes(getPhase(world))) return racer.set_move(0, 0);
      if (dash && world.tick >= data.next_dash_tick) {
        data.next_dash_tick = world.tick + TICKS_PER_DASH;
        racer.configure({ walk_speed: DASH_SPEED });
      }
      if (world.tick === data.next_dash_tick - TICKS_PER_DASH + DASH_TICKS) racer.configure({ walk_speed: RUN_SPEED });
    },
    after_step(events, _players, emit) {
      for (const event of events) meetTrigger(event, emit);
      const racers = world.get_characters();
      for (const racer of racers) {
        if (racer.is_alive() && racer.get_position().y > LOWEST_HEIGHT) continue;
        emit({ type: racer.is_alive() ? 'fell' : 'squashed', character: racer.id });
        sendBack(racer);
      }
      for (const id of course.props) {
        const prop = world.get_body(id);
        if (prop && prop.get_position().y < LOWEST_HEIGHT) prop.remove();
      }
      keepTime(racers, emit);
    },
  };
}
