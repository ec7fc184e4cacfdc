// Counts the core's calls in the benchmark's scenes, and rewrites hot-calls.txt. Counts, unlike times, repeat exactly.
import { writeFileSync } from 'node:fs';
import binaryen from 'assemblyscript/binaryen';
import { init } from 'surefoot';
import { WORKLOADS } from '../../bench/workloads.js';
import { CORE_STAMP } from '../../src/generated/core.js';
import { compile } from '../compile.js';
import { stamp } from '../pack.js';
import { type Caller, callGraphOf, redirect } from './calls.js';
import { chooseHotCalls } from './choose.js';
import { HOT_CALLS_FILE } from './inline.js';

const counterOf = (caller: string, callee: string): string => `${caller} ${callee}`;

let graph = new Map<string, Caller>();

/** Sends each call through a function that counts it in an exported global. */
function countCalls(module: binaryen.Module): void {
  graph = callGraphOf(module);
  for (const [caller, { sites }] of graph) {
    for (const [callee, calls] of sites) {
      const counter = counterOf(caller, callee);
      const { params, results } = binaryen.getFunctionInfo(module.getFunction(callee));
      const operands = binaryen.expandType(params).map((type, index) => module.local.get(index, type));
      const count = module.i32.add(module.global.get(counter, binaryen.i32), module.i32.const(1));
      const body = [module.global.set(counter, count), module.call(callee, operands, results)];
      module.addGlobal(counter, binaryen.i32, true, module.i32.const(0));
      module.addGlobalExport(counter, counter);
      module.addFunction(counter, params, results, [], module.block(null, body, results));
      redirect(calls, counter);
    }
  }
}

const core = await compile('assembly/index.ts', { target: 'release', insteadOfOptimizing: countCalls });
await init({ module: new WebAssembly.Module(stamp(core, CORE_STAMP)) });

// The facade keeps its instances to itself.
let counters: [string, WebAssembly.Global][] = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
    super(module, imports);
    counters = Object.entries(this.exports).filter(([name]) => name.includes(' ')) as typeof counters;
  }
};

const shares = new Map<string, number>();
for (const [name, prepare] of Object.entries(WORKLOADS)) {
  const play = await prepare();
  for (const [, counter] of counters) counter.value = 0;
  play();
  const total = counters.reduce((sum, [, counter]) => sum + (counter.value >>> 0), 0);
  for (const [call, { value }] of counters) shares.set(call, Math.max(shares.get(call) ?? 0, (value >>> 0) / total));
  console.log(`${name}: ${total} calls`);
}
const lines = chooseHotCalls(graph, (caller, callee) => shares.get(counterOf(caller, callee)) ?? 0);
writeFileSync(HOT_CALLS_FILE, `${lines.join('\n')}\n`);
