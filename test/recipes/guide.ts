// Loads the very code of the guide, whose blocks are modules.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Character, DataFields, World } from 'surefoot';
import { ROOT } from '../../scripts/root.js';

export type Move = (world: World, character: Character, isPressed: boolean) => boolean;

export const NAMES = ['dash', 'wall_jump', 'ledge_grab', 'grapple', 'roll'] as const;
export type Name = (typeof NAMES)[number];

const FOLDER = join(ROOT, 'build', 'recipes');
const page = readFileSync(join(ROOT, 'docs', 'recipes.md'), 'utf8');
export const BLOCKS = [...page.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);

mkdirSync(FOLDER, { recursive: true });
const modules = BLOCKS.map((code, index) => {
  const file = join(FOLDER, `${index}.js`);
  writeFileSync(file, code);
  return import(file);
});
export const guide = Object.assign({}, ...(await Promise.all(modules)));
export const FIELDS: DataFields = Object.assign({}, ...NAMES.map((name) => guide[`${name}_fields`]));
