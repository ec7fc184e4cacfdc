import type { Script, ScriptInput, ScriptJoin } from './types.js';

// A script is shrunk as a whole, and not by the arbitraries that drew it. Cutting it at the tick of the failure saves
// most of the tries, and each try is a whole match. Bytes are never altered, since the game may take only certain ones.

/** Matches. Shrinking stops here, so that a test fails before it times out. */
const MOST_TRIES = 300;

type Simpler<Value> = (value: Value) => Iterable<Value>;

function without<Value extends object>(value: Value, key: keyof Value): Value {
  const { [key]: _, ...rest } = value;
  return rest as Value;
}

function* withoutEach<Value extends object>(value: Value, keys: readonly string[]): Generator<Value> {
  for (const key of keys as (keyof Value)[]) if (value[key] !== undefined) yield without(value, key);
}

/** Leaves out all of it, then each half, and so on down to each element. */
function* shorter<Item>(list: readonly Item[] = []): Generator<Item[]> {
  for (let size = list.length; size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let at = 0; at < list.length; at += size) yield list.toSpliced(at, size);
  }
}

function* eachSimpler<Item>(list: readonly Item[] = [], simpler: Simpler<Item>): Generator<Item[]> {
  for (const [index, item] of list.entries()) for (const other of simpler(item)) yield list.with(index, other);
}

function* inJoins(script: Script, simpler: Simpler<ScriptJoin>): Generator<Script> {
  for (const joins of eachSimpler(script.joins, simpler)) yield { ...script, joins };
}

function local({ mode: _, link: __, ...rest }: ScriptJoin): ScriptJoin {
  return { mode: 'local', ...rest };
}

function* plainerJoin(join: ScriptJoin): Generator<ScriptJoin> {
  if (join.mode !== 'local' && join.mode !== 'spectator') yield local(join);
  yield* withoutEach(join, join.mode === 'lockstep' ? ['mode', 'link', 'leave', 'join'] : ['link', 'leave', 'join']);
  const { link = {} } = join;
  for (const plainer of withoutEach(link, Object.keys(link))) yield { ...join, link: plainer };
}

/** A link may have held an input back until the tick of the failure. Without the link, it must be given that late. */
function* unhindered(join: ScriptJoin, ticks: number): Generator<ScriptJoin> {
  const last = join.inputs?.at(-1);
  if (!last || join.mode === 'local') return;
  const delayed = { ...join, inputs: join.inputs?.with(-1, { ...last, tick: ticks - 1 }) };
  yield local(delayed);
  if (join.link) yield without(delayed, 'link');
}

function* plainerInput(input: ScriptInput): Generator<ScriptInput> {
  const { buttons = {} } = input;
  yield* withoutEach(input, Object.keys(without(input, 'tick')));
  const names = Object.keys(buttons);
  if (names.length > 1) for (const fewer of withoutEach(buttons, names)) yield { ...input, buttons: fewer };
}

/** With every tick in it changed, and without what then lies past its end. */
function retimed(script: Script, ticks: number, move: (tick: number) => number = (tick) => tick): Script {
  const moveAll = <Timed extends { tick: number }>(list: readonly Timed[] = []): Timed[] =>
    list.map((item) => ({ ...item, tick: move(item.tick) })).filter(({ tick }) => tick < ticks);
  const joins = script.joins?.map(
    ({ join, leave, link, inputs, ...rest }): ScriptJoin => ({
      ...rest,
      join: (join && Math.min(move(join), ticks)) || undefined,
      leave: leave !== undefined && move(leave) < ticks ? move(leave) : undefined,
      link: link && { ...link, outage: moveAll(link.outage && [link.outage])[0] },
      inputs: moveAll(inputs),
    }),
  );
  return { ticks, joins, commands: moveAll(script.commands) };
}

/** Takes time out ahead of each thing that happens, and ahead of the end. */
function* sooner(script: Script): Generator<Script> {
  const { joins = [], commands = [], ticks } = script;
  const timed = [...commands, ...joins.flatMap(({ inputs = [] }) => inputs)].map(({ tick }) => tick);
  const marks = [...new Set([0, ticks, ...timed, ...joins.flatMap(({ join = 0, leave = 0 }) => [join, leave])])];
  for (const [index, mark] of marks.sort((a, b) => a - b).entries()) {
    for (let cut = mark - (marks[index - 1] ?? 0); cut > 0; cut >>= 1)
      if (cut < ticks)
        yield retimed(script, ticks - cut, (tick) => (tick >= mark ? tick - cut : Math.min(tick, mark - cut)));
  }
}

function passesFor(mayDropData: boolean): Simpler<Script>[] {
  return [
    // Most failures need no client, and without any a match is several times quicker.
    (script) => [{ ...script, joins: script.joins?.filter(({ mode }) => mode !== 'spectator').map(local) }],
    (script) => Array.from(shorter(script.joins), (joins) => ({ ...script, joins })),
    (script) => Array.from(shorter(script.commands), (commands) => ({ ...script, commands })),
    (script) => inJoins(script, plainerJoin),
    (script) => inJoins(script, (join) => Array.from(shorter(join.inputs), (inputs) => ({ ...join, inputs }))),
    (script) => inJoins(script, (join) => unhindered(join, script.ticks)),
    sooner,
    (script) =>
      inJoins(script, (join) => Array.from(eachSimpler(join.inputs, plainerInput), (inputs) => ({ ...join, inputs }))),
    (script) => inJoins(script, (join) => withoutEach(join, mayDropData ? ['data'] : [])),
  ];
}

/** Without empty lists and objects. It is also the same after a trip through JSON. */
function tidy(script: Script): Script {
  const isEmpty = (key: string, value: unknown): boolean =>
    ['joins', 'commands', 'inputs', 'link'].includes(key) && Object.keys(value as object).length === 0;
  return JSON.parse(JSON.stringify(script), (key, value) => (isEmpty(key, value) ? undefined : value));
}

/**
 * A simpler script that fails as `script` does. `fails` gives the ticks that a script takes to do so, or `undefined` if
 * it does not; the last script for which it gave a number is the result.
 */
export async function shrink(
  script: Script,
  ticksToFail: number,
  mayDropData: boolean,
  fails: (script: Script) => Promise<number | undefined>,
): Promise<Script> {
  let best = tidy(script);
  const tried = new Set([JSON.stringify(best)]);
  const attempt = async (untidy: Script): Promise<boolean> => {
    const candidate = tidy(untidy);
    const text = JSON.stringify(candidate);
    if (tried.has(text) || tried.size > MOST_TRIES) return false;
    tried.add(text);
    const ticks = await fails(candidate);
    if (ticks === undefined) return false;
    best = candidate;
    await cutAt(ticks);
    return true;
  };
  const cutAt = async (ticks: number): Promise<void> => {
    if (ticks < best.ticks) await attempt(retimed(best, Math.max(ticks, 1)));
  };

  await cutAt(ticksToFail);
  for (let before: Script | undefined; before !== best; ) {
    before = best;
    for (const pass of passesFor(mayDropData)) {
      // A success changes what there is to try. The pass goes on from the same place in the new list.
      for (let at = 0, list = [...pass(best)]; at < list.length; ) {
        if (await attempt(list[at])) list = [...pass(best)];
        else at++;
      }
    }
  }
  return best;
}
