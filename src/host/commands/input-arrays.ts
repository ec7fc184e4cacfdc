import { SurefootError } from '../../error.js';
import { CommandKind, CommandLayout, MoveCommandLayout, ValueCommandLayout } from '../../generated/layout.js';
import { checkOptions } from '../encoding/options.js';
import { checkAngle, checkId, checkInteger, checkList, checkNumber } from '../encoding/values.js';
import { isWithin } from '../encoding/vectors.js';
import { toTurns, toUnit } from '../fixed.js';
import type { Link } from '../link.js';
import { tagOf } from '../writer.js';
import { storedRise } from './values.js';

// Every element is checked before any is queued. Its name is only put together once it is suspect.

type Numbers = ArrayLike<number>;

const INPUTS = ['ids', 'moves', 'yaws', 'rises', 'jumps'];
const REQUIRED = ['ids'];
/** Radians. Far inside the limit of an angle, so a smaller one needs no closer look. */
const PLAIN_ANGLE = 1_000_000;
/** They fit the smallest inbox. */
const MOVES_PER_BATCH = 256;
const MOVE_WORDS = MoveCommandLayout.BYTES / 4;
const TAG = MoveCommandLayout.tag / 4;
const ID = MoveCommandLayout.id / 4;
const MOVE_X = MoveCommandLayout.x / 4;
const MOVE_Y = MoveCommandLayout.y / 4;
const YAW = MoveCommandLayout.yaw / 4;
const UNUSED = MoveCommandLayout.unused / 4;

function checkColumn(value: unknown, name: string, count: number, width: number): Numbers | undefined {
  if (value === undefined) return undefined;
  const list = checkList(value, name, 'an array of numbers');
  if (list.length === count * width) return list as Numbers;
  throw new SurefootError(
    'invalid_value',
    `${name} has ${list.length} numbers, but ${count} ids need ${count * width}.`,
  );
}

function badId(id: unknown, name: string): SurefootError {
  return new SurefootError('stale_handle', `${name} is ${checkId(id, name)}, but there is no such character.`);
}

function checkEach(list: Numbers, name: string, plain: number, check: (value: unknown, name: string) => number): void {
  for (let index = 0; index < list.length; index++) {
    if (!isWithin(list[index], plain)) check(list[index], `${name}[${index}]`);
  }
}

function checkJumps(jumps: Numbers): void {
  for (let index = 0; index < jumps.length; index++) {
    if (jumps[index] !== 0 && jumps[index] !== 1) checkInteger(jumps[index], `jumps[${index}]`, 0, 1);
  }
}

/** Writes the same bytes as `Character.set_move` queues, for the elements from `first` up to `end`. */
function queueMoves(
  link: Link,
  ids: Numbers,
  moves: Numbers,
  yaws: Numbers | undefined,
  first: number,
  end: number,
): void {
  const tag = tagOf(CommandKind.SetMove, MoveCommandLayout.BYTES);
  // Room for all of them is taken as if for one long command, whose header is then written over.
  let command = link.queue(CommandKind.SetMove, (end - first) * MoveCommandLayout.BYTES, 0);
  const { words } = link;
  for (let index = first; index < end; index++, command += MOVE_WORDS) {
    const x = moves[2 * index];
    const y = moves[2 * index + 1];
    const larger = Math.abs(x) <= 1 && Math.abs(y) <= 1 ? 1 : Math.max(Math.abs(x), Math.abs(y));
    words[command + TAG] = tag;
    words[command + ID] = ids[index];
    words[command + MOVE_X] = toUnit(larger === 1 ? x : x / larger);
    words[command + MOVE_Y] = toUnit(larger === 1 ? y : y / larger);
    words[command + YAW] = yaws ? toTurns(yaws[index]) : 0;
    words[command + UNUSED] = 0;
  }
}

function queueRises(link: Link, ids: Numbers, rises: Numbers): void {
  for (let index = 0; index < ids.length; index++) {
    const command = link.queue(CommandKind.SetRise, ValueCommandLayout.BYTES, ids[index]);
    link.words[command + ValueCommandLayout.value / 4] = storedRise(rises[index]);
    link.words[command + ValueCommandLayout.isOn / 4] = 0;
  }
}

function queueJumps(link: Link, ids: Numbers, jumps: Numbers): void {
  for (let index = 0; index < ids.length; index++) {
    if (jumps[index] === 1) link.queue(CommandKind.Jump, CommandLayout.BYTES, ids[index]);
  }
}

/** Queues one world's input from arrays. */
export class InputQueue {
  private readonly link: Link;
  /** The ids of the last call. They still exist while the epoch lasts, so a steady crowd is not looked up again. */
  private known = new Uint32Array();
  private knownCount = 0;
  private epoch = -1;

  constructor(link: Link) {
    this.link = link;
  }

  queue(inputs: unknown): void {
    const { link } = this;
    link.flush();
    const given = checkOptions(inputs, 'set_inputs', INPUTS, REQUIRED);
    const ids = checkList(given.ids, 'ids', 'an array of numbers') as Numbers;
    const count = ids.length;
    const moves = checkColumn(given.moves, 'moves', count, 2);
    const yaws = checkColumn(given.yaws, 'yaws', count, 1);
    const rises = checkColumn(given.rises, 'rises', count, 1);
    const jumps = checkColumn(given.jumps, 'jumps', count, 1);
    if (yaws && !moves) throw new SurefootError('missing_option', `set_inputs needs 'moves' for its 'yaws' to turn.`);
    this.checkIds(ids);
    if (moves) checkEach(moves, 'moves', Number.MAX_VALUE, checkNumber);
    if (yaws) checkEach(yaws, 'yaws', PLAIN_ANGLE, checkAngle);
    if (rises) checkEach(rises, 'rises', Number.MAX_VALUE, checkNumber);
    if (jumps) checkJumps(jumps);

    for (let first = 0; moves && first < count; first += MOVES_PER_BATCH)
      queueMoves(link, ids, moves, yaws, first, Math.min(first + MOVES_PER_BATCH, count));
    if (rises) queueRises(link, ids, rises);
    if (jumps) queueJumps(link, ids, jumps);
  }

  private checkIds(ids: Numbers): void {
    const { core, epoch } = this.link;
    const count = ids.length;
    if (count > this.known.length) [this.known, this.knownCount] = [new Uint32Array(2 * count), 0];
    if (epoch !== this.epoch) [this.epoch, this.knownCount] = [epoch, 0];
    const { known, knownCount } = this;
    for (let index = 0; index < count; index++) {
      const id = ids[index];
      if (index < knownCount && id === known[index]) continue;
      if (typeof id !== 'number' || id >>> 0 !== id || core.findCharacter(id) === 0) throw badId(id, `ids[${index}]`);
      known[index] = id;
    }
    this.knownCount = Math.max(knownCount, count);
  }
}
