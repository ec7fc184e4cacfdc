// The call graph of a module that still has its functions' names.
import binaryen from 'assemblyscript/binaryen';

/** The fields in which the optimiser lists an expression's children. */
const CHILD_FIELDS = 'children operands condition ifTrue ifFalse body value ptr left right dest source size vec shift';

/** Those that have no description, or whose `value` is a number. */
const LEAVES = [binaryen.NopId, binaryen.UnreachableId, binaryen.ConstId];

const { Call } = binaryen as unknown as { Call: { setTarget(call: binaryen.ExpressionRef, target: string): void } };

export interface Caller {
  /** In operations. */
  size: number;
  /** The places where it calls each other function. */
  sites: Map<string, binaryen.ExpressionRef[]>;
}

function survey(caller: Caller, expression: binaryen.ExpressionRef): void {
  caller.size++;
  if (LEAVES.includes(binaryen.getExpressionId(expression))) return;
  const info = binaryen.getExpressionInfo(expression) as unknown as Record<string, number | number[]>;
  if (info.id === binaryen.CallId) {
    const target = String(info.target);
    caller.sites.set(target, [...(caller.sites.get(target) ?? []), expression]);
  }
  for (const child of CHILD_FIELDS.split(' ').flatMap((field) => info[field] ?? [])) if (child) survey(caller, child);
}

export function callGraphOf(module: binaryen.Module): Map<string, Caller> {
  const graph = new Map<string, Caller>();
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const { name, body } = binaryen.getFunctionInfo(module.getFunctionByIndex(index));
    const caller: Caller = { size: 0, sites: new Map() };
    if (body) survey(caller, body);
    graph.set(name, caller);
  }
  return graph;
}

export function redirect(sites: readonly binaryen.ExpressionRef[], target: string): void {
  for (const site of sites) Call.setTarget(site, target);
}

/** A function's name without its file, so that a list of names outlasts a move. */
export function shortName(name: string): string {
  return name.replace(/[~\w-]+\//g, '');
}
