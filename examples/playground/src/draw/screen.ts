import { NeutralToneMapping, WebGLRenderer } from 'three';
import type { Pane } from './pane.js';

/** Denser screens cost more than they show. */
const MAX_PIXEL_RATIO = 2;
const LOW_PIXEL_RATIO = 0.5;

/** Draws panes side by side. */
export class Screen {
  private readonly renderer: WebGLRenderer;

  /** `isLow` is for machines with no graphics card: half the resolution, and no shadows or smooth edges. */
  constructor(canvas: HTMLCanvasElement, isLow: boolean) {
    const renderer = new WebGLRenderer({ canvas, antialias: !isLow });
    this.renderer = renderer;
    renderer.shadowMap.enabled = !isLow;
    renderer.toneMapping = NeutralToneMapping;
    renderer.setScissorTest(true);
    const resize = (): void => {
      renderer.setPixelRatio(isLow ? LOW_PIXEL_RATIO : Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
      renderer.setSize(innerWidth, innerHeight, false);
    };
    addEventListener('resize', resize);
    resize();
  }

  draw(panes: readonly Pane[]): void {
    const { renderer } = this;
    const width = innerWidth / panes.length;
    for (const [index, pane] of panes.entries()) {
      pane.setAspect(width / innerHeight);
      renderer.setViewport(index * width, 0, width, innerHeight);
      renderer.setScissor(index * width, 0, width, innerHeight);
      renderer.render(pane.scene, pane.camera);
    }
  }
}
