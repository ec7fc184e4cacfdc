import { PALETTE, type Triple } from './piece.js';
import { PRESS_Z, PRESSES } from './presses.js';
import { PLANET_POSITION, PLANET_RADIUS, SHIP_POSITION } from './sky.js';

export interface Sign {
  title: string;
  text: string;
  color: number;
  position: Triple;
  /** The body in whose space it is. It shows only to one who has that reference frame. */
  frame?: 'ship' | 'planet';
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
  { title: 'One-way', text: 'jump up, drop down', color: PALETTE.teal, position: [25.6, 7, -5], scale: 0.8 },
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
  {
    title: 'Exit',
    text: 'back to the start',
    color: PALETTE.orange,
    position: [0, 3, -8.5],
    frame: 'ship',
    scale: 0.6,
  },
  {
    title: 'Exit',
    text: 'back to the start',
    color: PALETTE.orange,
    position: [0, -PLANET_RADIUS - 3, 0],
    frame: 'planet',
    scale: 0.6,
  },
  { title: 'Hits', text: 'hit_speed', color: PALETTE.red, position: [-39, 4, 10] },
  { title: 'Knocks', text: 'knock', color: PALETTE.yellow, position: [-52, 3.5, 8] },
  { title: 'Bounces', text: 'bounce', color: PALETTE.green, position: [-70.5, 3.5, 9] },
  { title: 'Rink', text: 'traction', color: PALETTE.ice, position: [-39, 3, -18] },
  { title: 'Pushing', text: 'pushes_characters', color: PALETTE.orange, position: [-48.5, 4, -13] },
  { title: 'Towers', text: 'standable', color: PALETTE.teal, position: [-57, 6, -14] },
  { title: 'Air jumps', text: 'air_jumps', color: PALETTE.violet, position: [-64, 5.5, -11], scale: 0.8 },
  { title: 'Swimming', text: 'water', color: PALETTE.blue, position: [44, 2.2, 5] },
  { title: 'Climbing', text: 'climbable', color: PALETTE.yellow, position: [49, 4.5, 12] },
  { title: 'Flying', text: "set_mode('fly')", color: PALETTE.green, position: [72.5, 3.5, 12] },
  { title: 'Seats', text: 'attach', color: PALETTE.orange, position: [34.5, 3, -11] },
  { title: 'Side view', text: 'lock_axis', color: PALETTE.teal, position: [57, 4.8, -12], scale: 0.8 },
  { title: 'Props', text: 'dynamic bodies', color: PALETTE.yellow, position: [-7, 3, 39] },
  { title: 'Joints', text: 'hinge, slider, rope', color: PALETTE.green, position: [7, 3.5, 38] },
  ...PRESSES.map(
    ({ response, text, color, x }): Sign => ({
      title: `Crush: ${response}`,
      text,
      color,
      position: [x, 5.6, PRESS_Z + 1.2],
    }),
  ),
];
