import { CapsuleGeometry, Group, Mesh, MeshStandardMaterial, SphereGeometry, Vector3 } from 'three';
import { CSS2DObject } from 'three/addons/renderers/CSS2DRenderer.js';
import type { Racer } from '../rules/game.js';

/** For each lane. */
export const COLOURS = ['#ff7a1a', '#4fa0ff', '#ffd21f', '#ff4fa3', '#35d07f', '#b98aff', '#22d3e0', '#ff5555'];
const SKINS = COLOURS.map((color) => new MeshStandardMaterial({ color, roughness: 0.5 }));
const GHOST = new MeshStandardMaterial({ transparent: true, opacity: 0.45 });
const EYES = new MeshStandardMaterial({ color: '#101426' });
const TRUNK = new CapsuleGeometry(0.4, 0.5, 5, 12).translate(0, 0.15, 0);
const LIMB = new CapsuleGeometry(0.12, 0.3, 3, 6).translate(0, -0.2, 0);
const EYE = new SphereGeometry(0.08, 8, 6);
/** Radians of a stride's cycle for each metre. */
const STRIDE = 2.2;

/** A racer as it is drawn. Its origin is the capsule's centre, and `body` turns inside it to face the way it runs. */
export class Figure extends Group {
  private readonly body = new Group();
  private readonly arms: Mesh[];
  private readonly legs: Mesh[];
  private cycle = 0;

  /** A ghost has no lane. */
  constructor(name: string, lane?: number) {
    super();
    const skin = lane === undefined ? GHOST : SKINS[lane];
    const part = (mesh: Mesh, x: number, y: number, z: number): Mesh => {
      mesh.position.set(x, y, z);
      mesh.castShadow = skin !== GHOST;
      this.body.add(mesh);
      return mesh;
    };
    part(new Mesh(TRUNK, skin), 0, 0, 0);
    for (const side of [-1, 1]) part(new Mesh(EYE, EYES), 0.34, 0.45, 0.14 * side);
    this.arms = [-1, 1].map((side) => part(new Mesh(LIMB, skin), 0, 0.2, 0.46 * side));
    this.legs = [-1, 1].map((side) => part(new Mesh(LIMB, skin), 0, -0.33, 0.18 * side));
    this.body.rotation.set(0, Math.PI / 2, 0, 'YZX');
    const label = new CSS2DObject(
      Object.assign(document.createElement('div'), { className: 'name', textContent: name }),
    );
    label.position.y = 1.15;
    this.add(this.body, label);
  }

  animate(racer: Racer, seconds: number): void {
    const velocity = new Vector3()
      .copy(racer.get_relative_velocity())
      .applyQuaternion(this.quaternion.clone().invert());
    const mode = racer.get_mode();
    const speed = mode === 'climb' ? velocity.length() : Math.hypot(velocity.x, velocity.z);
    const [{ rotation }, ease] = [this.body, 1 - Math.exp(-14 * seconds)];
    const turn = Math.atan2(-velocity.z, velocity.x) - rotation.y;
    if (speed > 0.5 && mode !== 'climb') rotation.y += ease * Math.atan2(Math.sin(turn), Math.cos(turn));
    rotation.z += ease * ((mode === 'swim' ? -1 : -0.03 * Math.min(speed, 12)) - rotation.z);
    this.cycle += STRIDE * speed * seconds;
    const swing = Math.sin(this.cycle) * Math.min(speed / 5, 1);
    const areArmsUp = !racer.is_grounded() || racer.data.time > 0;
    for (const [index, side] of [-1, 1].entries()) {
      this.legs[index].rotation.z = side * swing;
      this.arms[index].rotation.set(areArmsUp ? -2.4 * side : -0.2 * side, 0, -side * swing);
    }
  }
}
