import { Color, DataTexture, LinearFilter, MathUtils, SRGBColorSpace, Vector3 } from 'three';

const WIDTH = 768;
const HEIGHT = 384;
/** From the sea up, each with the height at which it begins. */
const LANDS: [number, number][] = [
  [-0.75, 0x4aa8f0],
  [-0.55, 0xf2dc9b],
  [-0.36, 0x7bd486],
  [0.6, 0x57bd74],
];
const DEEP_SEA = 0x2f8be0;
/** Heights over which one colour blends into the next: about a pixel's worth. */
const SHORE = 0.025;

/** A map of seas and land, for a `SphereGeometry`. */
export function paintLand(): DataTexture {
  const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
  const lands = LANDS.map(([start, hex]) => ({ start, color: new Color(hex).convertLinearToSRGB() }));
  const sea = new Color(DEEP_SEA).convertLinearToSRGB();
  const [point, color] = [new Vector3(), new Color()];
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    const [down, around] = [Math.floor(pixel / WIDTH) / HEIGHT, (pixel % WIDTH) / WIDTH];
    const { x, y, z } = point.setFromSphericalCoords(1, Math.PI * down, 2 * Math.PI * around);
    const height = Math.sin(4 * x + 2 * y) * Math.cos(3 * z - y) + 0.5 * Math.sin(7 * y + 3 * z);
    color.copy(sea);
    for (const land of lands) color.lerp(land.color, MathUtils.smoothstep(height, land.start, land.start + SHORE));
    pixels.set([255 * color.r, 255 * color.g, 255 * color.b, 255], 4 * pixel);
  }
  const settings = { colorSpace: SRGBColorSpace, magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true };
  return Object.assign(new DataTexture(pixels, WIDTH, HEIGHT), settings);
}
