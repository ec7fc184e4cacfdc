import { type Camera, MathUtils, Plane, Vector3 } from 'three';

/** Metres from the character's centre. From any nearer, the figure fills the view. */
const LEAST_DISTANCE = 6.5;
/** Metres below the centre. What is lower is never cut, so that the floor stays. */
const KNEE_DEPTH = 0.5;
/** The sine of the angle below level at which a boom stops drawing back, as it would go under the floor. */
const LOWEST_SLOPE = -0.15;
const FAR_AWAY = 1e9;

/** Where a wall leaves the camera too little room, it goes on through, and what is then in the way is not drawn. */
export class Cutaway {
  /** For the materials of bodies, with `clipIntersection`: they lose what is behind the first and above the second. */
  readonly planes = [new Plane(), new Plane()];

  constructor() {
    this.clear();
  }

  clear(): void {
    this.planes[0].constant = FAR_AWAY;
  }

  /** Call once the camera has been put where there is room. `distance` is how far off the player wants it. */
  drawBack(camera: Camera, center: Vector3, up: Vector3, distance: number): void {
    const back = camera.getWorldDirection(new Vector3()).negate();
    const lacking = Math.min(distance, LEAST_DISTANCE) - camera.position.distanceTo(center);
    const metres = lacking * MathUtils.smoothstep(back.dot(up), LOWEST_SLOPE, 0);
    this.clear();
    if (metres <= 0) return;
    const ahead = back.clone().projectOnPlane(up).normalize().negate();
    this.planes[0].setFromNormalAndCoplanarPoint(ahead, camera.position);
    this.planes[1].setFromNormalAndCoplanarPoint(up.clone().negate(), center.clone().addScaledVector(up, -KNEE_DEPTH));
    camera.position.addScaledVector(back, metres);
  }
}
