// A bot only reads the world and gives input, as a person does. So none of this is part of the rules.
import type { Body, Vector } from 'surefoot';
import type { Host, InputOptions, LocalPeer } from 'surefoot/net';
import type { Course, RaceData } from './course.js';
import type { Button, RaceEvent, Racer } from './game.js';
import { encodeName } from './names.js';

const NAMES = ['Bolt', 'Cog', 'Dynamo', 'Gizmo', 'Rivet', 'Sprocket', 'Widget', 'Zinc'];
/** Metres before a waypoint at which a bot turns to the next, or waits. */
const REACH = 1;
/** Each bot runs this share slower than the one before, so that a newcomer has somebody to beat. */
const PACE_STEP = 0.07;
const FEELER = { type: 'sphere', radius: 0.3 } as const;

/** A press is safe while it rises, and the ship while it is upright and not setting off on a roll. */
function letsBy(obstacle: Body, isPress: boolean): boolean {
  if (isPress) return obstacle.get_velocity().y > 1;
  return Math.abs(obstacle.get_rotation().w) > 0.998;
}

function shouldJump({ world }: Course, racer: Racer, x: number, z: number): boolean {
  const [from, up] = [racer.get_position(), racer.get_up()];
  const isSolid = (ahead: number, above: number): boolean => {
    const point = [
      from.x + ahead * x + above * up.x,
      from.y + above * up.y,
      from.z + ahead * z + above * up.z,
    ] as const;
    return world.overlap(FEELER, point).bodies.length > 0;
  };
  const isGapAhead = !isSolid(0.7, -1);
  return isGapAhead || isSolid(0.9, -0.3) || isSolid(1.6, -0.3);
}

/** What to hold down now. `pace` is from 0 to 1. */
export function chooseInput(course: Course, racer: Racer, pace = 1): InputOptions<Button> {
  const from = racer.get_position();
  const isAhead = ({ position, obstacle }: Course['waypoints'][number]): boolean => {
    const body = course.world.get_body(obstacle ?? 0);
    return from.z - position.z > (body && !letsBy(body, course.presses.includes(body.id)) ? -REACH : REACH);
  };
  const target = course.waypoints.find(isAhead)?.position;
  if (!target) return { jump: racer.is_grounded(), buttons: { ready: true } };

  // On the ship, a move is along the ship's axes.
  const local = (point: Vector): Vector => racer.get_reference_frame()?.get_local_point(point) ?? point;
  const side = 0.8 * ((racer.data.lane % 3) - 1);
  const [x, z] = [local(target).x + side - local(from).x, local(target).z - local(from).z];
  const distance = Math.hypot(x, z);
  if (from.z - target.z <= REACH) return { y: Math.min(0, -z) };
  // A jump is held to its top, and then let go, so that the next is a new press.
  const [velocity, up] = [racer.get_relative_velocity(), racer.get_up()];
  const isRising = !racer.is_grounded() && racer.get_mode() === 'walk' && velocity.x * up.x + velocity.y * up.y > 0;
  // The button comes up now and then, in case a press was spent on nothing.
  const isFree = racer.is_grounded() && course.world.tick % 8 !== 0;
  const speed = (racer.is_grounded() ? pace : 1) / distance;
  return {
    x: x * speed,
    y: -z * speed,
    jump: isRising || (isFree && shouldJump(course, racer, x / distance, z / distance)),
    buttons: { ready: true },
  };
}

export function addBots(host: Host<RaceEvent, Button, RaceData>, course: Course, count: number): void {
  for (const [index, name] of NAMES.slice(0, count).entries()) {
    const think = (_tick: number, { character, set_input }: LocalPeer<Button, RaceData>): void => {
      if (character) set_input(chooseInput(course, character, 1 - PACE_STEP * index));
    };
    host.join({ local: true, data: encodeName(name), before_input: think });
  }
}
