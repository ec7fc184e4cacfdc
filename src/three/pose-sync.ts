import type { Object3D } from 'three';
import { Body } from '../api/body.js';
import { Character } from '../api/character.js';
import { findDrawn } from '../api/references.js';
import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { wrongType } from '../host/encoding/values.js';
import { checkAlpha } from '../host/records/render-pose.js';
import { checkObject3D } from './arguments.js';
import { adoptScale, decomposedObjects, newPose, place, undoHalfTurn } from './placement.js';
import { checkPoseSource } from './pose-source.js';
import type { PoseSource, PoseSync } from './types.js';

function checkHandle(target: unknown): Body | Character {
  if (target instanceof Body || target instanceof Character) return target;
  throw wrongType('target', 'a Body or a Character, since only create_pose_sync(world) can look up an id', target);
}

/** Keeps objects of your own at the render poses of bodies and characters, or at a client's smoothed ones. */
export function create_pose_sync(source?: World | PoseSource): PoseSync {
  const poses = source === undefined ? undefined : checkPoseSource(source, 'source');
  const targets = new Map<Object3D, Body | Character>();
  const placed = new Set<Object3D>();
  const pose = newPose();

  function placeWithAncestors(object: Object3D | null, alpha: number): void {
    if (!object || placed.has(object)) return;
    placed.add(object);
    // A parent that moved afterwards would take the object along.
    placeWithAncestors(object.parent, alpha);
    const target = targets.get(object);
    if (!target) return;
    try {
      if (poses) poses.get_render_pose(target, alpha, pose);
      else target.get_render_pose(alpha, pose);
      if (target instanceof Body && decomposedObjects.has(object)) undoHalfTurn(pose.rotation, object.scale);
      place(object, pose);
    } catch (error) {
      // It stays bound, since a restore may bring its target back.
      if (!(error instanceof SurefootError && error.code === 'stale_handle')) throw error;
    }
  }

  return {
    bind(object, target) {
      checkObject3D(object, 'object');
      const found = poses ? findDrawn(poses.world, World.linkOf(poses.world), target, 'target') : checkHandle(target);
      adoptScale(object);
      targets.set(object, found);
    },
    unbind(object) {
      targets.delete(checkObject3D(object, 'object'));
    },
    update(alpha) {
      checkAlpha(alpha);
      placed.clear();
      for (const object of targets.keys()) placeWithAncestors(object, alpha);
    },
  };
}
