import type { Triple } from './piece.js';
import type { Policies } from './policies.js';
import { PLANET_RADIUS } from './sky.js';

interface Station {
  name: string;
  /** Where a visitor's soles go: in the space of `frame`, if there is one. The station lies ahead, towards -Z. */
  spot: Triple;
  frame?: 'ship' | 'planet';
  /** Its part of the panel. */
  group?: keyof Policies;
  /** What to try there. */
  hint: string;
}

/** The first ten have their index as their key. */
export const STATIONS: readonly Station[] = [
  { name: 'Start', spot: [0, 0, 10], hint: 'Walk to a station, or pick one from the list. Each has its own settings.' },
  {
    name: 'Turntable',
    spot: [-8, 0, 7.5],
    group: 'turntable',
    hint: 'Stand on it, and see no drift. Jump off the rim with transfer at 1, and then at 0.',
  },
  {
    name: 'Loose ice',
    spot: [8.5, 0, 7],
    group: 'ice',
    hint: 'Stand on the slab. It slides under you, and carry is the share of its motion that you get.',
  },
  { name: 'Conveyor', spot: [-18.5, 0, 10], group: 'conveyor', hint: 'Walk against the belt, or jump off its end.' },
  {
    name: 'Lift',
    spot: [20, 0, 3.5],
    group: 'lift',
    hint: 'Step on to start it, and try exit: launch. Jump up through the ledges on the right, and drop back down.',
  },
  {
    name: 'Presses',
    spot: [0, 0, -9],
    group: 'presses',
    hint: 'Stand under each press. Those that do harm warn you first: step out in time.',
  },
  {
    name: 'Ship',
    spot: [0, 0, -1],
    frame: 'ship',
    group: 'ship',
    hint: 'Walk and jump while it tumbles. Then turn local_gravity off. The way back is at the bow.',
  },
  {
    name: 'Planet',
    spot: [0, PLANET_RADIUS, 0],
    frame: 'planet',
    group: 'planet',
    hint: 'Walk all the way round. The way back is on the far side.',
  },
  { name: 'Steps', spot: [20, 0, 23.5], hint: 'Take the stairs and both slopes. Crouch to get through the tunnel.' },
  {
    name: 'Hits',
    spot: [-39, 0, 21],
    group: 'hits',
    hint: 'Run into the wall, or let the ram run into you. A contact as fast as hit_speed is reported.',
  },
  {
    name: 'Knocks',
    spot: [-52, 0, 21],
    group: 'knocks',
    hint: 'Jump over the bar, or let it throw you. With share and upward at 0, it only pushes.',
  },
  {
    name: 'Bounces',
    spot: [-66, 0, 22],
    group: 'bounces',
    hint: 'The green spring and the red bumper throw you at speed. The trampoline gives back a share of your fall.',
  },
  { name: 'Rink', spot: [-39, 0, -1], group: 'rink', hint: 'Run onto the ice, and try to stop or turn.' },
  {
    name: 'Pushing',
    spot: [-49, 0, -1],
    group: 'pushing',
    hint: 'Walk into the others. The thin ones weigh 70 kg, and the stout one 280.',
  },
  {
    name: 'Towers',
    spot: [-58, 0, -1],
    hint: 'From the top of the steps, get onto the head of the porter, and let it carry you.',
  },
  {
    name: 'Air jumps',
    spot: [-68, 0, 0],
    group: 'air jumps',
    hint: 'Each pillar is too high for one jump. Jump again at the top of the first.',
  },
  {
    name: 'Swimming',
    spot: [41, 0, 22],
    group: 'swimming',
    hint: 'Walk in. Crouch dives, and jump rises or leaps out. Swim into the edge, or the raft, to climb out.',
  },
  {
    name: 'Climbing',
    spot: [54, 0, 21],
    group: 'climbing',
    hint: 'Walk into the ladder, or the turning drum, and keep going. Jump leaps off, and drop lets go.',
  },
  {
    name: 'Flying',
    spot: [68, 0, 23],
    group: 'flying',
    hint: 'Fly (F) takes off and lands, here or anywhere. Jump rises and crouch sinks. Go through the hoops.',
  },
  {
    name: 'Seats',
    spot: [41, 0, -2],
    group: 'seats',
    hint: 'Wait at the rail for a glowing seat. Jump to get off, and keep its speed by transfer.',
  },
  {
    name: 'Side view',
    spot: [61, 0, -6],
    hint: 'Walk up to the glowing wall, and lock_axis keeps you in its plane. Leave by either end.',
  },
  {
    name: 'Props',
    spot: [-12, 0, 52],
    group: 'props',
    hint: 'Push the ball into the crates, and stand on them. Pick this station again to put them back.',
  },
  {
    name: 'Joints',
    spot: [8, 0, 52],
    group: 'joints',
    hint: "Cross the see-saw. Push the sled, the door and the ball on the rope, or stand in the way of the paddle's motor.",
  },
];

/** Metres from a station's spot to its middle. */
const AHEAD = 4;

/** The station that a place belongs to, in the world or else in a frame. */
export function nearestStation({ x, z }: { x: number; z: number }, frame?: string): number {
  const distances = STATIONS.map((station) =>
    station.frame === frame ? Math.hypot(x - station.spot[0], z - station.spot[2] + AHEAD) : Infinity,
  );
  return distances.indexOf(Math.min(...distances));
}
