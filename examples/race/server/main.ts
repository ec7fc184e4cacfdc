// `npm run race`
import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { serve } from './serve.js';

const { port, host, data } = new Command('npm run race --')
  .option('--port <number>', 'where to listen; 0 takes a free port', '2570')
  .option('--host <address>', 'the interface to listen on', '127.0.0.1')
  .option('--data <folder>', 'where the leaderboard and the replays are kept', 'race-data')
  .parse()
  .opts<Record<'port' | 'host' | 'data', string>>();

/** The link that players share is the page's own address, so it should be one that the others can reach. */
function listAddresses(): string[] {
  if (host !== '0.0.0.0') return [host.includes(':') ? `[${host}]` : host];
  const all = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  return all.filter(({ family }) => family === 'IPv4').map(({ address }) => address);
}

try {
  const site = fileURLToPath(new URL('../dist', import.meta.url));
  const courseFile = readFileSync(new URL('../course.glb', import.meta.url));
  const server = await serve({ port: Number(port), host, data, site, courseFile });
  const links = listAddresses().map((address) => `http://${address}:${server.port}`);
  console.log(`Open ${links.join(' or ')} to play. Ctrl-C stops.`);
} catch (error) {
  console.error(`The server did not start: ${error}`);
  process.exit(2);
}
