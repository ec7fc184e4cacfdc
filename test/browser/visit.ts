import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';

declare global {
  interface Window {
    runFrame(milliseconds: number): void;
  }
}

const DESKTOP = { viewport: { width: 1000, height: 560 } };
const TICK_MILLISECONDS = 1000 / 60;
/** The most that the page takes in one frame. Frames are what costs time here. */
const TICKS_PER_FRAME = 15;

/** Runs in the page. Frames then come only when a test asks, so a slow machine sees the same ticks as a fast one. */
function takeOverFrames(): void {
  let waiting: FrameRequestCallback[] = [];
  let now = 0;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.runFrame = (milliseconds) => {
    now += milliseconds;
    const due = waiting;
    waiting = [];
    for (const callback of due) callback(now);
  };
}

/** The playground in one tab, seen only through what it shows. */
export class Visit {
  readonly page: Page;
  /** Errors that the page did not catch, three.js's complaints, and requests that left loopback. */
  readonly faults: string[] = [];

  private constructor(page: Page) {
    this.page = page;
  }

  static async open(browser: Browser, url: string, device: BrowserContextOptions = DESKTOP): Promise<Visit> {
    const page = await browser.newPage(device);
    const visit = new Visit(page);
    page.setDefaultTimeout(0);
    page.on('pageerror', (error) => visit.faults.push(error.message));
    page.on('console', (entry) => {
      // three.js only logs a shader that does not compile, or a call that it no longer supports.
      if (entry.text().startsWith('THREE.') && entry.type() !== 'log') visit.faults.push(entry.text());
    });
    page.on('request', (request) => {
      if (!/^(data:|(blob:)?http:\/\/127\.0\.0\.1:)/.test(request.url())) visit.faults.push(request.url());
    });
    await page.addInitScript(takeOverFrames);
    await page.goto(url);
    await visit.enter('course');
    return visit;
  }

  /** Waits for a mode to have loaded, and draws it. A refusal ends the wait too. */
  async enter(mode: string): Promise<void> {
    await this.page.waitForSelector(`body[data-mode="${mode}"], #message.failed`, { state: 'attached' });
    if (await this.hasFailed()) throw new Error(await this.message());
    await this.page.evaluate(() => window.runFrame(0));
  }

  async run(ticks: number): Promise<void> {
    for (let left = ticks; left > 0; left -= TICKS_PER_FRAME) {
      await this.page.evaluate((time) => window.runFrame(time), Math.min(left, TICKS_PER_FRAME) * TICK_MILLISECONDS);
    }
  }

  /** Runs frames until something holds, and fails if `most` ticks are not enough. */
  async runUntil(holds: () => Promise<boolean>, most: number): Promise<void> {
    for (let ticks = 0; !(await holds()); ticks += TICKS_PER_FRAME) {
      if (ticks >= most)
        throw new Error(`Still not so after ${ticks} ticks: ${holds}\n${await this.page.innerText('#panes')}`);
      await this.run(TICKS_PER_FRAME);
    }
  }

  /** As `runUntil`, for a server, which keeps real time. It has no bound, but fails if the page reports a failure. */
  async keepPaceUntil(holds: () => Promise<boolean>): Promise<void> {
    for (let last = performance.now(); !(await holds()); ) {
      if (await this.hasFailed()) throw new Error(await this.message());
      const elapsed = performance.now() - last;
      last += elapsed;
      await this.page.evaluate((time) => window.runFrame(time), elapsed);
    }
  }

  async hold(key: string, ticks: number): Promise<void> {
    await this.page.keyboard.down(key);
    await this.run(ticks);
    await this.page.keyboard.up(key);
  }

  async isOn(ground: string): Promise<boolean> {
    return (await this.row('ground')) === ground;
  }

  /** Walks ahead until the character stands on something, and lets it come to rest. */
  async walkOnto(ground: string): Promise<void> {
    await this.page.keyboard.down('w');
    await this.runUntil(() => this.isOn(ground), 300);
    await this.hold('w', 8);
    await this.run(10);
  }

  async join(address: string): Promise<void> {
    await this.page.click('#online');
    await this.page.fill('#address', address);
    await this.page.press('#address', 'Enter');
  }

  async goTo(station: string): Promise<void> {
    await this.page.locator('#stations button', { hasText: station }).click();
    await this.run(2);
  }

  /** A number box of the panel. */
  field(group: string, name: string): Locator {
    const folder = this.page.locator('.lil-gui .lil-gui:visible', { hasText: group });
    return folder.locator('.lil-controller', { hasText: name }).locator('input');
  }

  async set(group: string, name: string, value: number): Promise<void> {
    const field = this.field(group, name);
    await field.fill(String(value));
    await field.press('Enter');
  }

  async row(name: string, pane = 0): Promise<string> {
    return (await this.page.locator('.pane').nth(pane).locator(`[data-row="${name}"]`).textContent()) ?? '';
  }

  async vector(name: string, pane = 0): Promise<number[]> {
    return (await this.row(name, pane)).trim().split(/ +/).map(Number);
  }

  /** The colours of the scene, on a coarse grid. No time passes. */
  picture(): Promise<number[]> {
    return this.page.evaluate(() => {
      // The picture can only be read in the task that drew it.
      window.runFrame(0);
      const [width, height] = [250, 140];
      const pen = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
      pen.drawImage(document.querySelector('canvas') as HTMLCanvasElement, 0, 0, width, height);
      return [...new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer)];
    });
  }

  /** The cards and touch controls that lie over each other, or off the screen. */
  findClashes(): Promise<string[]> {
    return this.page.evaluate(() => {
      const parts = '.card:not([popover]), #panel > *, .touch-stick, .touch-buttons button';
      const shown = [...document.querySelectorAll(`${parts}, header button`)].filter((part) => part.checkVisibility());
      return shown.flatMap((part, index) => {
        const { left, right, top, bottom } = part.getBoundingClientRect();
        const covered = shown.slice(index + 1).filter((other) => {
          const box = other.getBoundingClientRect();
          return !part.contains(other) && left < box.right && box.left < right && top < box.bottom && box.top < bottom;
        });
        const isOff = left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
        const [name, ...others] = [part, ...covered].map(({ id, textContent }) => id || textContent.slice(0, 12));
        return [...others, ...(isOff ? ['the edge'] : [])].map((other) => `${name} and ${other}`);
      });
    });
  }

  async alert(): Promise<string> {
    return (await this.page.textContent('.alert')) ?? '';
  }

  hasFailed(): Promise<boolean> {
    return this.page.isVisible('#message.failed');
  }

  async message(): Promise<string> {
    return (await this.page.textContent('#message')) ?? '';
  }

  /** Drops files on the page, and waits until it has taken or refused them. */
  async drop(files: Record<string, Uint8Array | string>): Promise<void> {
    const entries = Object.entries(files).map(([name, contents]) => ({ name, bytes: [...Buffer.from(contents)] }));
    await this.page.evaluate((dropped) => {
      const dataTransfer = new DataTransfer();
      for (const { name, bytes } of dropped) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, entries);
    await this.page.waitForSelector('#message:not(:text("Loading…"))');
    await this.page.evaluate(() => window.runFrame(0));
  }
}
