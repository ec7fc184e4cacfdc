import { element } from '../../assembly/base/storage';
import { METRE, ONE } from '../../assembly/math/fixed';
import { Quaternion } from '../../assembly/math/quaternion';
import { UP, Vector } from '../../assembly/math/vector';

/** Too many for a branch predictor to learn, few enough to stay in the second-level cache. A power of two. */
const INPUT_COUNT = 4096;
/** Points lie in a cube that reaches this far, around shapes that reach about a metre. */
const SPREAD: i64 = 2 * METRE;
/** Half of 3°, in turns: rotations stay within a tick's turning of each other. */
const MAX_HALF_ANGLE: i64 = 0x111_1111;

const points = heap.alloc(INPUT_COUNT * offsetof<Vector>());
const axes = heap.alloc(INPUT_COUNT * offsetof<Vector>());
const rotations = heap.alloc(INPUT_COUNT * offsetof<Quaternion>());

export function pointAt(index: i32): Vector {
  return element<Vector>(points, index & (INPUT_COUNT - 1));
}

/** Half are upright, as on a level body, and half lean by up to 35°. */
export function axisAt(index: i32): Vector {
  return element<Vector>(axes, index & (INPUT_COUNT - 1));
}

export function rotationAt(index: i32): Quaternion {
  return element<Quaternion>(rotations, index & (INPUT_COUNT - 1));
}

let seed: u64 = 1;

/** From `-reach` to `reach`. */
function draw(reach: i64): i64 {
  seed = seed * 6364136223846793005 + 1442695040888963407;
  return (<i64>(seed >> 24) % (2 * reach + 1)) - reach;
}

function fillInputs(): void {
  for (let index = 0; index < INPUT_COUNT; index++) {
    pointAt(index).set(draw(SPREAD), draw(SPREAD), draw(SPREAD));
    const axis = axisAt(index);
    axis.set(draw(ONE / 2), draw(ONE / 2), ONE);
    axis.setDirection(axis);
    rotationAt(index).setAbout(axis, <u32>draw(MAX_HALF_ANGLE));
    if (draw(ONE) < 0) axis.copy(UP);
  }
}
fillInputs();
