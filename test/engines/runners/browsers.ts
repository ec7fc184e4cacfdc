// Both browsers are kept off the network: they look up no names, and their own services are off.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Launcher } from './page.js';
import { locate } from './programs.js';

export const chromium: Launcher = async (page, folder) => [
  locate('SUREFOOT_CHROMIUM', 'chromium', 'chromium-browser', 'google-chrome'),
  ...['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync'],
  ...['--disable-background-networking', '--disable-component-update', '--disable-dev-shm-usage'],
  `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${page.hostname}`,
  `--proxy-server=${page.host}`,
  `--user-data-dir=${folder}`,
  // Chromium will not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  page.href,
];

export const firefox: Launcher = async (page, folder) => {
  const preferences = {
    'dom.max_script_run_time': 0,
    'app.update.enabled': false,
    'app.normandy.enabled': false,
    'browser.safebrowsing.malware.enabled': false,
    'browser.safebrowsing.phishing.enabled': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'toolkit.telemetry.enabled': false,
    'services.settings.server': `${page.href}settings`,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'network.dns.disabled': true,
    'network.trr.mode': 5,
    // Whatever it still asks for goes to the page's server, which refuses.
    'network.proxy.type': 1,
    'network.proxy.http': page.hostname,
    'network.proxy.http_port': Number(page.port),
    'network.proxy.ssl': page.hostname,
    'network.proxy.ssl_port': Number(page.port),
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  await writeFile(join(folder, 'user.js'), lines);
  const program = locate('SUREFOOT_FIREFOX', 'firefox-esr', 'firefox');
  return [program, '--headless', '--no-remote', '--profile', folder, page.href];
};
