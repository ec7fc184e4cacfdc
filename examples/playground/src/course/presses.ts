import type { CrushResponse } from 'surefoot';
import { at, box, compound, cylinder, PALETTE, type Piece } from './piece.js';

interface Press {
  response: CrushResponse;
  x: number;
  color: number;
  text: string;
}

export const PRESS_Z = -15;
export const PRESSES: readonly Press[] = [
  { response: 'stop', x: -14, color: PALETTE.green, text: 'waits for you' },
  { response: 'yield', x: -7, color: PALETTE.blue, text: 'backs away' },
  { response: 'damage', x: 0, color: PALETTE.orange, text: 'warns, then hurts' },
  { response: 'kill', x: 7, color: PALETTE.red, text: 'warns, then kills' },
  { response: 'report', x: 14, color: PALETTE.violet, text: 'goes on, and tells' },
];

/** Metres: the centre of a head at either end of its stroke. */
const RAISED = 3.6;
const LOWERED = 0.8;

export const PRESS_PIECES: readonly Piece[] = PRESSES.flatMap(({ response, x, color }): Piece[] => [
  {
    name: `${response} press`,
    shape: compound(at([0, 0, 0], box(1.6, 0.5, 1.6)), at([0, 2.2, 0], cylinder(0.3, 1.8))),
    position: [x, RAISED, PRESS_Z],
    motion: {
      type: 'path',
      ease: 'smooth',
      repeat: 'loop',
      points: [
        { position: [x, LOWERED, PRESS_Z], seconds: 1.6, wait: 0.5 },
        { position: [x, RAISED, PRESS_Z], seconds: 1.2, wait: 1.5 },
      ],
    },
    skin: { color },
    live: ({ presses }) => ({ crush: { response, ...presses } }),
  },
  {
    name: `${response} frame`,
    shape: compound(
      at([0, 4.6, 0], box(2.4, 0.3, 0.6)),
      ...[-2.15, 2.15].map((side) => at([side, 2.15, 0], box(0.25, 2.15, 0.6))),
    ),
    position: [x, 0, PRESS_Z],
    skin: { color: PALETTE.slate },
  },
  {
    name: `${response} anvil`,
    shape: box(1.8, 0.02, 1.8),
    position: [x, 0.02, PRESS_Z],
    skin: { color: PALETTE.yellow, pattern: 'stripes' },
  },
]);
