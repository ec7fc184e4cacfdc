import { contacts, sideScroller } from './contacts.js';
import { course } from './course.js';
import { crowd } from './crowd.js';
import { extremes } from './extremes.js';
import { frames } from './frames.js';
import { gameData } from './game-data.js';
import { gltf } from './gltf.js';
import { history } from './history.js';
import { level } from './level.js';
import { lifts } from './lifts.js';
import { baths, modes } from './modes.js';
import { platforms } from './platforms.js';
import { presses } from './presses.js';
import { joints, props } from './props.js';
import type { Scene } from './scene.js';
import { scrum } from './scrum.js';
import { spin } from './spin.js';
import { terrain } from './terrain.js';
import { trigonometry } from './trigonometry.js';

export const CORPUS: readonly Scene[] = [
  course,
  platforms(60),
  platforms(360),
  lifts,
  presses,
  frames,
  crowd,
  terrain('terrain', { up: 'z' }),
  terrain('terrain with Y up', { up: 'y', tick_rate: 30 }),
  extremes,
  history,
  trigonometry,
  spin,
  level,
  gltf,
  gameData,
  modes,
  contacts,
  sideScroller,
  baths,
  scrum,
  props,
  joints,
];
