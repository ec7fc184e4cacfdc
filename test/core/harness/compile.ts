// Compiles the harness into the file that is named.
import { writeFile } from 'node:fs/promises';
import { compile } from '../../../scripts/compile.js';

await writeFile(process.argv[2], await compile('test/core/harness/assembly/index.ts', { target: 'release' }));
