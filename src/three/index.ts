export { collider_from_object } from './collider.js';
export { create_debug_view } from './debug-view.js';
export { create_follow_camera } from './follow-camera.js';
export { create_pose_sync } from './pose-sync.js';
export type {
  BodyLook,
  CharacterLook,
  Collider,
  ColliderOptions,
  DebugView,
  FollowCamera,
  FollowCameraOptions,
  PoseSource,
  PoseSync,
  WorldView,
  WorldViewOptions,
} from './types.js';
export { create_world_view } from './world-view.js';
