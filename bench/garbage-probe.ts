// The process that garbage.ts starts for one game loop. Its argument is a `Loop` as JSON, and it prints a `Garbage`.
import type { Loop } from './garbage.js';
import { SteadyGame } from './steady-game.js';

const { chores, imports = [] }: Loop = JSON.parse(process.argv[2]);
for (const entry of imports) await import(entry);
const game = await SteadyGame.create();
console.log(JSON.stringify(game.measure(chores.map((chore) => game[chore]))));
