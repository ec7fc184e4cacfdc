import { PALETTE, type Triple } from './piece.js';
import { PRESS_Z, PRESSES } from './presses.js';
import { PLANET_POSITION, PLANET_RADIUS, SHIP_POSITION } from './sky.js';

export interface Station {
  name: string;
  /** Where a visitor's soles go: in the space of `frame`, if there is one. */
  spot: Triple;
  frame?: 'ship' | 'planet';
}

/** A station's number is its index, and its key. */
export const STATIONS: readonly Station[] = [
  { name: 'Start', spot: [0, 0, 10] },
  { name: 'Turntable', spot: [-8, 0, 7.5] },
  { name: 'Ice', spot: [8.5, 0, 7] },
  { name: 'Conveyor', spot: [-18.5, 0, 10] },
  { name: 'Lift', spot: [20, 0, 3.5] },
  { name: 'Presses', spot: [0, 0, -9] },
  { name: 'Ship', spot: [0, 0, -1], frame: 'ship' },
  { name: 'Planet', spot: [0, PLANET_RADIUS, 0], frame: 'planet' },
  { name: 'Steps', spot: [20, 0, 23.5] },
];

export interface Sign {
  title: string;
  text: string;
  color: number;
  position: Triple;
  /** Larger, for one that is read from afar. */
  scale?: number;
}

function beside([x, y, z]: Triple, right: number, up: number): Triple {
  return [x + right, y + up, z + PLANET_RADIUS];
}

export const SIGNS: readonly Sign[] = [
  { title: 'Turntable', text: 'rides without drift', color: PALETTE.orange, position: [-11.5, 1.7, -4.2] },
  { title: 'Loose ice', text: 'carries a share', color: PALETTE.ice, position: [11, 1.7, -4.2] },
  { title: 'Conveyor', text: 'surface_velocity', color: PALETTE.yellow, position: [-20.2, 1.9, -6.8] },
  { title: 'One-shot lift', text: 'starts when boarded', color: PALETTE.violet, position: [19.5, 8.2, -5] },
  { title: 'One-way', text: 'jump up, Q to drop', color: PALETTE.teal, position: [25.6, 7, -5], scale: 0.8 },
  { title: 'Steps', text: 'slopes, and a crouch', color: PALETTE.teal, position: [24, 3.6, 16] },
  { title: 'To the ship', text: 'step in', color: PALETTE.blue, position: [-22, 3.6, -15], scale: 0.8 },
  { title: 'To the planet', text: 'step in', color: PALETTE.green, position: [22, 3.6, -15], scale: 0.8 },
  {
    title: 'Tumbling ship',
    text: 'a reference frame',
    color: PALETTE.blue,
    position: beside(SHIP_POSITION, 11.5, 4),
    scale: 1.8,
  },
  {
    title: 'Planet',
    text: 'a radial up_field',
    color: PALETTE.green,
    position: beside(PLANET_POSITION, -12.5, -1.5),
    scale: 1.8,
  },
  ...PRESSES.map(
    ({ response, text, color, x }): Sign => ({
      title: `Crush: ${response}`,
      text,
      color,
      position: [x, 5.6, PRESS_Z + 1.2],
    }),
  ),
];
