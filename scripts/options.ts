import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CORE_PAGE, corePage } from './abi/page.js';
import { optionFiles } from './option-files.js';
import { ROOT } from './root.js';

// Writes the committed files that follow from the table of character options, and from that of the core's calls.

try {
  for (const [path, text] of Object.entries({ ...optionFiles(), [CORE_PAGE]: corePage() })) {
    writeFileSync(join(ROOT, path), text);
    console.log(`Wrote ${path}.`);
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
