import { METRE, StoredPoseLayout } from '../../generated/layout.js';
import type { RenderPose } from '../../types.js';
import { checkNumber, isList, wrongType } from '../encoding/values.js';
import { giveRotation, giveVector } from '../encoding/vectors.js';
import { toUnit } from '../fixed.js';
import type { Link } from '../link.js';

/** As the core's unit value. */
export function checkAlpha(value: unknown): number {
  return toUnit(checkNumber(value, 'alpha', 0, 1));
}

function isFillable(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !isList(value);
}

/** Fills a user's `out`, or a new pose, from the core's answer. */
export function givePose<Out extends RenderPose>(out: Out | undefined, link: Link, isYUp: boolean): Out {
  if (out !== undefined && !(isFillable(out) && isFillable(out.position) && isFillable(out.rotation)))
    throw wrongType('out', 'an object with a position and a rotation to fill', out);
  const position = giveVector(out?.position, link.words, link.answer, METRE, isYUp);
  const rotation = giveRotation(out?.rotation, link.words, link.answer + StoredPoseLayout.rotationX / 4, isYUp);
  return out ?? ({ position, rotation } as Out);
}
