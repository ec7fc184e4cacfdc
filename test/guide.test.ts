import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GUIDE_FILES, GUIDE_OUTPUT, GUIDE_RUN, makeGuideFolder, runCommands, saveGuideFiles } from './support/guide.js';

test('"Make a game" has four files and under 100 lines', () => {
  expect(Object.keys(GUIDE_FILES)).toEqual(['game.js', 'index.html', 'bot.js', 'score.js']);
  expect(Object.values(GUIDE_FILES).join('').match(/\n/g)?.length).toBeLessThan(100);
});

test('"Make a game" verifies the score of its bot, and its cheat is caught', async () => {
  const folder = makeGuideFolder();
  expect(await runCommands(folder, GUIDE_RUN)).toMatch(GUIDE_OUTPUT);
  const [play, score] = GUIDE_RUN;
  writeFileSync(join(folder, 'game.js'), GUIDE_FILES['game.js'].replace('5 * x', '9 * x'));
  await runCommands(folder, [play]);
  saveGuideFiles(folder);
  expect(await runCommands(folder, [score])).toBe('This run is not honest.\n');
});
