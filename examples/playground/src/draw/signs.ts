import type { RenderPose } from 'surefoot';
import { CanvasTexture, Color, Group, MathUtils, Sprite, SpriteMaterial, SRGBColorSpace, type Vector3 } from 'three';
import { SIGNS, type Sign } from '../course/signs.js';

const WIDTH = 512;
const HEIGHT = 168;
/** Metres across. */
const SIZE = 4.4;
/** In widths of a sign: it fades between these distances from the camera, so as not to fill the view. */
const FADE = [1.8, 2.1] as const;

function paintSign({ title, text, color }: Sign): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.fillStyle = '#1d2840';
  pen.roundRect(2, 2, WIDTH - 4, HEIGHT - 4, 32);
  pen.fill();
  pen.textAlign = 'center';
  pen.fillStyle = new Color(color).lerp(new Color('white'), 0.1).getStyle();
  pen.font = '700 62px system-ui, sans-serif';
  pen.fillText(title, WIDTH / 2, 76, WIDTH - 48);
  pen.fillStyle = '#eef3fb';
  pen.font = '44px system-ui, sans-serif';
  pen.fillText(text, WIDTH / 2, 136, WIDTH - 48);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

/** The labels of the course's stations. */
export class Signs extends Group {
  private readonly sprites = SIGNS.map((sign) => {
    const sprite = new Sprite(
      new SpriteMaterial({ map: paintSign(sign), fog: false, toneMapped: false, depthWrite: false }),
    );
    sprite.scale.set(1, HEIGHT / WIDTH, 1).multiplyScalar(SIZE * (sign.scale ?? 1));
    this.add(sprite);
    return sprite;
  });

  /** Shows those of one frame, or else those of the deck. Others would sweep through the view. */
  update(eye: Vector3, frame?: { name: string | undefined; pose: RenderPose }): void {
    for (const [index, sprite] of this.sprites.entries()) {
      const { material, position, scale } = sprite;
      sprite.visible = SIGNS[index].frame === frame?.name;
      position.fromArray(SIGNS[index].position);
      if (frame) position.applyQuaternion(frame.pose.rotation).add(frame.pose.position);
      material.opacity = MathUtils.smoothstep(position.distanceTo(eye) / scale.x, ...FADE);
    }
  }

  release(): void {
    for (const { material } of this.sprites) for (const each of [material.map, material]) each?.dispose();
  }
}
