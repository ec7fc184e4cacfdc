import { Quaternion, Vector3 } from 'three';
import type { Deck } from '../scene.js';

/** A deck's change of pose in the present tick, for a game that carries its riders itself. */
export class MovingDeck {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  private readonly lastPosition = new Vector3();
  private readonly turn = new Quaternion();

  constructor(deck: Deck) {
    const pose = deck.poseAt(0);
    this.position.fromArray(pose);
    this.rotation.fromArray(pose, 3);
  }

  move(poses: Float64Array, at: number): void {
    this.lastPosition.copy(this.position);
    this.turn.copy(this.rotation).conjugate();
    this.position.fromArray(poses, at);
    this.rotation.fromArray(poses, at + 3);
    this.turn.premultiply(this.rotation);
  }

  /** How far this tick takes a point that is fixed to the deck. */
  shiftAt(point: Vector3, out: Vector3): Vector3 {
    return out.subVectors(point, this.lastPosition).applyQuaternion(this.turn).add(this.position).sub(point);
  }
}
