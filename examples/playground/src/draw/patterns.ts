import {
  BufferAttribute,
  type BufferGeometry,
  CanvasTexture,
  RepeatWrapping,
  SRGBColorSpace,
  Triangle,
  Vector3,
} from 'three';

const PIXELS = 512;
const ANISOTROPY = 8;

/** Paints the unit square. */
type Painter = (pen: CanvasRenderingContext2D) => void;

function fill(pen: CanvasRenderingContext2D, color: string, ...corners: [number, number][]): void {
  pen.fillStyle = color;
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.fill();
}

/** Each has the metres across one copy of it. The material's colour tints it. */
const PATTERNS = {
  grid: [
    4,
    (pen) => {
      pen.fillStyle = '#f1f1f3';
      pen.fillRect(0, 0, 0.5, 0.5);
      pen.fillRect(0.5, 0.5, 0.5, 0.5);
      pen.fillStyle = '#d4d7de';
      for (const at of [0, 0.5, 1]) {
        pen.fillRect(at - 0.004, 0, 0.008, 1);
        pen.fillRect(0, at - 0.004, 1, 0.008);
      }
    },
  ],
  stripes: [
    1.2,
    (pen) => {
      for (const x of [-1, 0]) fill(pen, '#4a5270', [x, 0], [x + 0.5, 0], [x + 1.5, 1], [x + 1, 1]);
    },
  ],
  rungs: [0.5, (pen) => fill(pen, '#4a5270', [0, 0], [1, 0], [1, 0.6], [0, 0.6])],
  arrows: [
    3,
    (pen) => {
      pen.fillStyle = '#ffc845';
      pen.fillRect(0, 0, 1, 1);
      pen.fillStyle = '#46557a';
      pen.fillRect(0.04, 0, 0.92, 1);
      for (const y of [0.08, 0.58])
        fill(
          pen,
          '#ffc845',
          [0.5, y],
          [0.8, y + 0.2],
          [0.8, y + 0.32],
          [0.5, y + 0.12],
          [0.2, y + 0.32],
          [0.2, y + 0.2],
        );
    },
  ],
  dial: [
    9,
    (pen) => {
      pen.fillStyle = '#c9b9b4';
      for (let wedge = 0; wedge < 12; wedge += 2) {
        pen.beginPath();
        pen.moveTo(0.5, 0.5);
        pen.arc(0.5, 0.5, 0.47, (wedge * Math.PI) / 6, ((wedge + 1) * Math.PI) / 6);
        pen.fill();
      }
    },
  ],
  ice: [
    4,
    (pen) => {
      pen.fillStyle = '#dcedf8';
      pen.fillRect(0, 0, 1, 1);
      for (const [x, y, width] of [
        [0.1, 0.45, 0.08],
        [0.24, 0.45, 0.025],
        [0.55, 0.95, 0.05],
        [0.65, 0.95, 0.015],
      ])
        fill(pen, '#fff', [x, y], [x + width, y], [x + width + 0.25, y - 0.35], [x + 0.25, y - 0.35]);
    },
  ],
} satisfies Record<string, [number, Painter]>;

export type Pattern = keyof typeof PATTERNS;

/** Its middle is at a body's origin, for coordinates in metres. */
export function paintPattern(pattern: Pattern): CanvasTexture {
  const [metres, paint] = PATTERNS[pattern];
  const canvas = Object.assign(document.createElement('canvas'), { width: PIXELS, height: PIXELS });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.scale(PIXELS, PIXELS);
  fill(pen, '#fff', [0, 0], [1, 0], [1, 1], [0, 1]);
  paint(pen);
  const texture = new CanvasTexture(canvas);
  Object.assign(texture, {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    colorSpace: SRGBColorSpace,
    anisotropy: ANISOTROPY,
  });
  texture.repeat.setScalar(1 / metres);
  texture.offset.setScalar(0.5);
  return texture;
}

/** Gives each triangle texture coordinates in metres, along the axis that it faces most, or else from above. */
export function projectTexture(geometry: BufferGeometry, isFromAbove: boolean): void {
  if (geometry.hasAttribute('uv')) return;
  const positions = geometry.getAttribute('position');
  const coordinates = new BufferAttribute(new Float32Array(2 * positions.count), 2);
  const [triangle, normal] = [new Triangle(), new Vector3()];
  for (let first = 0; first < positions.count; first += 3) {
    triangle.setFromAttributeAndIndices(positions, first, first + 1, first + 2).getNormal(normal);
    const [x, y, z] = normal.toArray().map(Math.abs);
    for (const [corner, point] of [triangle.a, triangle.b, triangle.c].entries()) {
      if (isFromAbove || (y >= x && y >= z)) coordinates.setXY(first + corner, point.x, -point.z);
      else coordinates.setXY(first + corner, x > z ? point.z : point.x, point.y);
    }
  }
  geometry.setAttribute('uv', coordinates);
}
