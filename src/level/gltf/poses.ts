import { compose, IDENTITY, type Matrix, multiply } from '../../math/matrix.js';
import type { Clip } from './clips.js';
import { isSimilarity, poseOf, relativeTo, type Space } from './frames.js';
import type { Key } from './path.js';
import type { Described } from './plan.js';
import type { SceneNode } from './scene.js';

/** The share by which a parent's scales may differ before a turning child visibly changes shape. */
const SCALE_ROUNDING = 1e-3;

/** Without its own scale, which is part of its shape. */
function ownMatrix({ fields: { matrix, translation, rotation } }: SceneNode): Matrix {
  return matrix ? matrix.filter((_, at) => at % 4 !== 3) : compose(translation, rotation);
}

/** Where the nodes are in the world: at rest, as their shapes are modelled, and as their animations put them. */
export class Poses {
  readonly #space: Space;
  readonly #clips = new Map<SceneNode, Clip | undefined>();
  /** To the file's space, at tick 0. */
  readonly #starts = new Map<SceneNode | undefined, Matrix>([[undefined, IDENTITY]]);

  constructor(nodes: readonly Described[], space: Space) {
    this.#space = space;
    for (const { node, clip } of nodes) {
      this.#clips.set(node, clip);
      const scale = compose(undefined, undefined, node.fields.matrix ? undefined : node.fields.scale);
      this.#starts.set(node, multiply(this.#matrixAt(node, 0), scale));
    }
  }

  restFrame(node: SceneNode): Matrix {
    return this.#space.frameOf(multiply(node.parent?.matrix ?? IDENTITY, ownMatrix(node)));
  }

  /** At this time of its own animation, while all above it stay at their start. */
  frameAt(node: SceneNode | undefined, time = 0): Matrix {
    return node ? this.#space.frameOf(this.#matrixAt(node, time)) : IDENTITY;
  }

  /** From the node's own space to the world's at the start, with its scale. */
  toWorld(node: SceneNode): Matrix {
    return multiply(this.#space.toWorld, this.#starts.get(node) as Matrix);
  }

  /** Whether the node keeps its shape as it turns. */
  turnsRigidly({ parent }: SceneNode): boolean {
    return isSimilarity(parent ? this.toWorld(parent) : this.#space.toWorld, SCALE_ROUNDING);
  }

  /** The poses of a node's animation in a frame. `spend` is told of each before it is worked out. */
  sample(node: SceneNode, { tracks, duration }: Clip, frame: Matrix, spend: () => void): Key[] {
    const times = new Set([0, duration]);
    for (const track of tracks)
      for (const time of track.cornerTimes()) {
        if (!times.has(time)) spend();
        times.add(Math.min(Math.max(time, 0), duration));
      }
    return [...times]
      .sort((a, b) => a - b)
      .map((time) => ({ time, ...poseOf(relativeTo(frame, this.frameAt(node, time))) }));
  }

  #matrixAt(node: SceneNode, time: number): Matrix {
    return multiply(this.#starts.get(node.parent) as Matrix, this.#clips.get(node)?.matrixAt(time) ?? ownMatrix(node));
  }
}
