import { NeutralToneMapping, WebGLRenderer } from 'three';
import type { Pane } from './pane.js';

/** Denser screens cost more than they show. */
const MAX_PIXEL_RATIO = 2;
const LOW_PIXEL_RATIO = 0.5;

/** Draws each pane where the style sheet has put it. */
export class Screen {
  private readonly renderer: WebGLRenderer;
  private readonly isLow: boolean;
  private size = '';

  /** `isLow` is for machines with no graphics card: half the resolution, and no shadows or smooth edges. */
  constructor(canvas: HTMLCanvasElement, isLow: boolean) {
    const renderer = new WebGLRenderer({ canvas, antialias: !isLow });
    this.renderer = renderer;
    this.isLow = isLow;
    renderer.shadowMap.enabled = !isLow;
    renderer.toneMapping = NeutralToneMapping;
    renderer.localClippingEnabled = true;
    renderer.setScissorTest(true);
  }

  draw(panes: readonly Pane[]): void {
    const { renderer } = this;
    const whole = renderer.domElement.getBoundingClientRect();
    this.resize(whole);
    for (const pane of panes) {
      const { left, bottom, width, height } = pane.getBounds();
      pane.setAspect(width / height);
      renderer.setViewport(left - whole.left, whole.bottom - bottom, width, height);
      renderer.setScissor(left - whole.left, whole.bottom - bottom, width, height);
      renderer.render(pane.scene, pane.camera);
    }
  }

  private resize({ width, height }: DOMRect): void {
    const ratio = this.isLow ? LOW_PIXEL_RATIO : Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const size = `${width} ${height} ${ratio}`;
    if (size !== this.size) this.renderer.setDrawingBufferSize(width, height, ratio);
    this.size = size;
  }
}
