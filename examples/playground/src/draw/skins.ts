import type { BodyLook } from 'surefoot/three';
import {
  type BufferGeometry,
  DoubleSide,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  type Plane,
  SphereGeometry,
  type Texture,
} from 'three';
import { pieceWithId } from '../course/bodies.js';
import { PALETTE, type Skin } from '../course/piece.js';
import { PLANET_RADIUS } from '../course/sky.js';
import { paintLand } from './land.js';
import { type Pattern, paintPattern, projectTexture } from './patterns.js';

/** Flashes a second: under the three that can bring on a seizure. */
const FLASH_RATE = 2.5;
/** It must stand out from the orange and red presses. */
const FLASH_COLOR = 0xfff1c0;
/** Several, so that what rides a ship stands out from it. */
const MOVER_COLORS = [PALETTE.yellow, PALETTE.ice, PALETTE.blue, PALETTE.green, PALETTE.red];

function plainSkin(look: BodyLook): Skin {
  if (look.is_water) return { color: PALETTE.blue, pattern: 'glow' };
  if (look.is_trigger) return { color: PALETTE.violet, pattern: 'glow' };
  return { color: look.is_static ? PALETTE.deck : MOVER_COLORS[look.body.id % MOVER_COLORS.length], pattern: 'grid' };
}

function glowing(geometry: BufferGeometry, color: number): Mesh<BufferGeometry, Material> {
  const options = { color, transparent: true, opacity: 0.4, depthWrite: false, side: DoubleSide, toneMapped: false };
  return new Mesh(geometry, new MeshBasicMaterial(options));
}

/** Slow to paint, so every pane shares it. */
let planet: { geometry: BufferGeometry; map: Texture } | undefined;

/** Dresses bodies: those of the course as it says, and any others by what they do. */
export class Skins {
  private readonly isCourse: boolean;
  private readonly cutaway: Plane[];
  private readonly textures = new Map<Pattern, Texture>();
  private readonly materials = new Map<number, Material>();
  private flashing: MeshStandardMaterial | undefined;

  constructor(isCourse: boolean, cutaway: Plane[]) {
    this.cutaway = cutaway;
    this.isCourse = isCourse;
  }

  dress(look: BodyLook): Mesh {
    const { color, pattern } = (this.isCourse && pieceWithId(look.body.id)?.skin) || plainSkin(look);
    if (pattern === 'glow') return this.keep(look, glowing(look.geometry, color));
    const material = new MeshStandardMaterial({ color, roughness: pattern === 'ice' ? 0.25 : 0.75 });
    Object.assign(material, { clippingPlanes: this.cutaway, clipIntersection: true });
    // A level's meshes are two-sided, and the course has only solids.
    if (!this.isCourse) material.side = DoubleSide;
    const mesh = Object.assign(new Mesh(look.geometry, material), { castShadow: true, receiveShadow: true });
    if (pattern === 'land') {
      planet ??= { geometry: new SphereGeometry(PLANET_RADIUS, 96, 48), map: paintLand() };
      [mesh.geometry, material.map] = [planet.geometry, planet.map];
    } else if (pattern) {
      projectTexture(look.geometry, pattern !== 'grid' && pattern !== 'rungs');
      material.map = this.texture(pattern);
    }
    return this.keep(look, mesh);
  }

  /** Puts the conveyors' arrows this many metres along. */
  placeBelts(metres: number): void {
    const arrows = this.textures.get('arrows');
    if (arrows) arrows.offset.y = (-metres * arrows.repeat.y) % 1;
  }

  /** Makes one body flash, or none. */
  flash(body: number | undefined, seconds: number): void {
    this.flashing?.emissive.set(0);
    const material = body === undefined ? undefined : this.materials.get(body);
    this.flashing = material instanceof MeshStandardMaterial ? material : undefined;
    this.flashing?.emissive.set(FLASH_COLOR).multiplyScalar(0.4 + 0.4 * Math.sin(2 * Math.PI * FLASH_RATE * seconds));
  }

  dispose(): void {
    for (const each of [...this.textures.values(), ...this.materials.values()]) each.dispose();
  }

  private keep(look: BodyLook, mesh: Mesh<BufferGeometry, Material>): Mesh {
    this.materials.get(look.body.id)?.dispose();
    this.materials.set(look.body.id, mesh.material);
    return mesh;
  }

  private texture(pattern: Pattern): Texture {
    const texture = this.textures.get(pattern) ?? paintPattern(pattern);
    this.textures.set(pattern, texture);
    return texture;
  }
}
