// A case is plain data, so it can be sent to a worker, cut down, and kept in a file.
import type { WorldOptions } from 'surefoot';
import type { Level } from '../support/fairground.js';
import type { Violation } from '../support/view.js';
import type { FeelRule } from './feel/stride.js';

/** A call made before the step that ends `tick`. `call` is a method's name; `add` is `add_body` or `add_character`. `head_for` is a `set_move` towards the first of some places that is still ahead. `write` sets fields of `data`, and `roll` sets one to `world.random()`. */
export type Command = [
  tick: number,
  noun: 'body' | 'character' | 'world',
  id: number,
  call: string,
  ...values: unknown[],
];

export type Rerun = 'rollback' | 'reordering' | 'replay';

export interface Case extends Level {
  /** Only in an `ordinary` case is it a fault to reach a bound. */
  family: string;
  seed: number;
  world: WorldOptions;
  ticks: number;
  /** The ways in which it is played again, and must give the same hashes. */
  reruns: Rerun[];
  /** In order of tick. */
  commands: Command[];
}

export type Rule =
  | Violation['kind']
  | Rerun
  | FeelRule
  | 'needless_crush'
  | 'speed'
  | 'hit'
  | 'hit_count'
  | 'plane'
  | 'leap'
  | 'flight'
  | 'mode'
  | 'mode_speed'
  | 'drift'
  | 'stuck'
  | 'escape'
  | 'penetration'
  | 'floating'
  | 'restless'
  | 'joint'
  | 'energy'
  | 'limit'
  | 'release_core'
  | 'trap'
  | 'hang';

export interface Failure {
  rule: Rule;
  tick: number;
  character?: number;
  body?: number;
  detail?: string;
}

/** JSON has no Infinity, but reads this as it. */
const INFINITY = '1e999';

function toJson(value: unknown): string {
  return JSON.stringify(value, (_, part) => (part === Infinity ? INFINITY : part)).replaceAll(
    `"${INFINITY}"`,
    INFINITY,
  );
}

/** JSON, with a line for each object and command. */
export function formatCase(given: Case): string {
  const fields = Object.entries(given).map(([name, value]) => {
    const isList = Array.isArray(value) && typeof value[0] === 'object';
    return `  "${name}": ${isList ? `[\n    ${value.map(toJson).join(',\n    ')}\n  ]` : toJson(value)}`;
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}

export function describeFailure({ rule, tick, character, body, detail }: Failure): string {
  const parts = [`${rule} at tick ${tick}`, character && `character ${character}`, body && `body ${body}`, detail];
  return parts.filter(Boolean).join(', ');
}

/** Indexed by tick. */
export function commandsByTick({ ticks, commands }: Case): Command[][] {
  const groups = Array.from({ length: ticks + 1 }, (): Command[] => []);
  for (const command of commands) groups[command[0]]?.push(command);
  return groups;
}
