// Inlining makes a tick quick, and the core large. The optimiser decides by the callee alone, so code that seldom runs is
// made to call a wrapper that may not be inlined.
import binaryen from 'assemblyscript/binaryen';

/** Under `assembly/`: the files that an ordinary tick, save or restore spends its time in. */
const HOT = [
  'base/',
  'math/',
  'collision/(bounds|closest|clusters|excess|gathering|memo|nearest|solids|tree|tree-split|triangle)/',
  'body/(body|broadphase|clock|delta|motion|path|record)/',
  'character/(collide/(contact|find|plane|depenetration)|move/(?!ledge))',
  'character/state/(axes|character|gravity|ground|position)/',
  'character/carry/(carry|relative-motion|sweep)/',
  'character/modes/(fall|modes|steering|walk)/',
  'crowd/(?!towers|riding|pushing)',
  'step/(tick|turn|move-characters)/',
  'snapshot/(snapshot|restore|validate)/',
  'abi/commands/',
  'world/(poses|render)/',
];
const IS_HOT = new RegExp(`^assembly/(${HOT.join('|')})`);

const WRAPPER_PREFIX = 'cold:';

/** The fields in which the optimiser lists an expression's children. */
const CHILD_FIELDS = 'children operands condition ifTrue ifFalse body value ptr left right dest source size vec shift';

/** Those that have no description, or whose `value` is a number. */
const LEAVES = [binaryen.NopId, binaryen.UnreachableId, binaryen.ConstId];

function* callsIn(expression: binaryen.ExpressionRef): Generator<binaryen.ExpressionRef> {
  if (LEAVES.includes(binaryen.getExpressionId(expression))) return;
  const info = binaryen.getExpressionInfo(expression) as unknown as Record<string, number | number[]>;
  if (info.id === binaryen.CallId) yield expression;
  for (const child of CHILD_FIELDS.split(' ').flatMap((field) => info[field] ?? [])) if (child) yield* callsIn(child);
}

function addWrapper(module: binaryen.Module, target: string): void {
  const { params, results } = binaryen.getFunctionInfo(module.getFunction(target));
  const operands = binaryen.expandType(params).map((type, index) => module.local.get(index, type));
  module.addFunction(WRAPPER_PREFIX + target, params, results, [], module.call(target, operands, results));
}

/** The module must still have its functions' names. */
export function keepColdCalls(module: binaryen.Module): void {
  const { Call } = binaryen as unknown as {
    Call: { getTarget(call: number): string; setTarget(call: number, to: string): void };
  };
  const functions = Array.from({ length: module.getNumFunctions() }, (_, index) => module.getFunctionByIndex(index));
  for (const { name, body } of functions.map(binaryen.getFunctionInfo)) {
    if (!body || IS_HOT.test(name)) continue;
    for (const call of callsIn(body)) {
      const target = Call.getTarget(call);
      if (!module.getFunction(WRAPPER_PREFIX + target)) addWrapper(module, target);
      Call.setTarget(call, WRAPPER_PREFIX + target);
    }
  }
  binaryen.setPassArgument('no-inline', `${WRAPPER_PREFIX}*`);
  module.runPasses(['no-inline']);
}

interface Declaration {
  decorators?: { name: { text?: string } }[] | null;
  members?: Declaration[];
  body?: { range: { toString(): string } } | null;
}

/** Leaves it to the optimiser to inline what is marked `@inline`, unless each call must reserve memory of its own. */
export function dropInlineMarks({ sources }: { sources: { internalPath: string; statements: unknown[] }[] }): void {
  for (const { internalPath, statements } of sources) {
    if (!internalPath.startsWith('assembly/')) continue;
    for (const declaration of (statements as Declaration[]).flatMap((statement) => statement.members ?? statement)) {
      if (!declaration.decorators || /memory\.data|reserve|scratch|create/.test(String(declaration.body?.range)))
        continue;
      declaration.decorators = declaration.decorators.filter(({ name }) => name.text !== 'inline');
    }
  }
}
