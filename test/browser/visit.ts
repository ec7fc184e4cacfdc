import type { Browser, Page } from 'playwright-core';

declare global {
  interface Window {
    runFrame(milliseconds: number): void;
  }
}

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
  /** Errors that the page did not catch, and requests that left loopback. */
  readonly faults: string[] = [];

  private constructor(page: Page) {
    this.page = page;
  }

  static async open(browser: Browser, url: string, viewport = { width: 1000, height: 560 }): Promise<Visit> {
    const page = await browser.newPage({ viewport });
    const visit = new Visit(page);
    page.setDefaultTimeout(0);
    page.on('pageerror', (error) => visit.faults.push(error.message));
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
    if (await this.page.isVisible('#message.failed')) throw new Error(await this.message());
    await this.page.evaluate(() => window.runFrame(0));
  }

  async run(ticks: number): Promise<void> {
    for (let left = ticks; left > 0; left -= TICKS_PER_FRAME) {
      await this.page.evaluate((time) => window.runFrame(time), Math.min(left, TICKS_PER_FRAME) * TICK_MILLISECONDS);
    }
  }

  /** Runs frames of `step` ticks until something holds, and fails if `most` ticks are not enough. */
  async runUntil(holds: () => Promise<boolean>, most: number, step = TICKS_PER_FRAME): Promise<void> {
    for (let ticks = 0; !(await holds()); ticks += step) {
      if (ticks >= most)
        throw new Error(`Still not so after ${ticks} ticks: ${holds}\n${await this.page.innerText('#panes')}`);
      await this.run(step);
    }
  }

  async hold(key: string, ticks: number): Promise<void> {
    await this.page.keyboard.down(key);
    await this.run(ticks);
    await this.page.keyboard.up(key);
  }

  async goTo(station: string): Promise<void> {
    await this.page.locator('#stations button', { hasText: station }).click();
    await this.run(2);
  }

  /** Types into a field of the panel's open group. */
  async set(group: string, name: string, value: number): Promise<void> {
    const folder = this.page.locator('.lil-gui .lil-gui', { hasText: group });
    const field = folder.locator('.lil-controller', { hasText: name }).locator('input');
    await field.fill(String(value));
    await field.press('Enter');
  }

  async row(name: string, pane = 0): Promise<string> {
    return (await this.page.locator('.pane').nth(pane).locator(`[data-row="${name}"]`).textContent()) ?? '';
  }

  async vector(name: string, pane = 0): Promise<number[]> {
    return (await this.row(name, pane)).trim().split(/ +/).map(Number);
  }

  async alert(): Promise<string> {
    return (await this.page.textContent('.alert')) ?? '';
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
