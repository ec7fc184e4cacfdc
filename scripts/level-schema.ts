import * as z from 'zod';
import { LEVEL } from '../src/level/schema.js';

// Prints level.schema.json. Draft 7 is the latest that every editor knows; the last two keywords are VS Code's.

const schema = z.toJSONSchema(LEVEL, { io: 'input', target: 'draft-7' });
console.log(JSON.stringify({ ...schema, allowComments: true, allowTrailingCommas: true }));
