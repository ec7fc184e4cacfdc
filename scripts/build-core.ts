// Compiles one core into build/. The build runs this in a process of its own: `release [--names]`, or `debug`.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compile, inlineShortFunctions, type Target } from './compile.js';
import { refuseFloats } from './floats.js';
import { layoutModule, readLayout, withTrailingArrays } from './layout.js';
import { formatTable } from './layout-table.js';
import { pastRulesModule } from './past-rules.js';
import { ROOT } from './root.js';

const target = process.argv[2] as Target;
try {
  const core = await compile('assembly/index.ts', { target, withNames: process.argv.includes('--names') });
  // The optimiser could fold a float away in one build and keep it in another, so both are checked.
  refuseFloats(core, `${target} core`);
  await writeFile(join(ROOT, `build/core-${target}.wasm`), target === 'debug' ? inlineShortFunctions(core) : core);
  if (target === 'debug') {
    const layout = await readLayout();
    await writeFile(join(ROOT, 'src/generated/layout.ts'), layoutModule(layout));
    const table = withTrailingArrays(layout);
    await writeFile(join(ROOT, 'build/layout.json'), formatTable(table));
    await writeFile(join(ROOT, 'src/generated/past-rules.ts'), pastRulesModule(table));
  }
} catch (error) {
  // Left uncaught, it would be printed under a line of the compiler that is megabytes long.
  console.error((error as Error).message);
  process.exitCode = 1;
}
