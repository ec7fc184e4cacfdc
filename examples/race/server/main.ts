// `npm run race`
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { serve } from './serve.js';

const { port, host, data } = new Command('npm run race --')
  .option('--port <number>', 'where to listen; 0 takes a free port', '2570')
  .option('--host <address>', 'the interface to listen on', '127.0.0.1')
  .option('--data <folder>', 'where the leaderboard and the replays are kept', 'race-data')
  .parse()
  .opts<Record<'port' | 'host' | 'data', string>>();

try {
  const site = fileURLToPath(new URL('../dist', import.meta.url));
  const courseFile = readFileSync(new URL('../course.glb', import.meta.url));
  const server = await serve({ port: Number(port), host, data, site, courseFile });
  console.log(`Open http://${host}:${server.port} to play. Ctrl-C stops.`);
} catch (error) {
  console.error(`The server did not start: ${error}`);
  process.exit(2);
}
