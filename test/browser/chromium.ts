import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const ARGUMENTS = [
  // WebGL with no graphics card.
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  // Chromium calls home unless it is told not to.
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

function findChromium(): string {
  const { CHROMIUM, PATH = '' } = process.env;
  const candidates = CHROMIUM ? [CHROMIUM] : PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const found = candidates.find((path) => existsSync(path));
  if (found) return found;
  const place = CHROMIUM ? `at ${CHROMIUM}` : 'on PATH';
  throw new Error(`There is no Chromium ${place}. Run .ci/browser to install it, or set CHROMIUM to its path.`);
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: ARGUMENTS, timeout: 0 });
}
