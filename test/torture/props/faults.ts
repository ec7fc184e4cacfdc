// Faults of props, one for each rule.
import type { Fault } from '../plant.js';

export const PROP_FAULTS: Record<string, Fault> = {
  hollow_meshes: {
    file: 'dynamics/joint.ts',
    sound: 'other === prop.body ||',
    broken: 'other === prop.body || other.shape.kind === 5 ||',
    rule: 'escape',
    family: 'bullets',
  },
  sunken_props: {
    file: 'dynamics/refresh.ts',
    sound: 'found.gap + closed',
    broken: 'found.gap + closed + METRE / 10',
    rule: 'penetration',
    family: 'unstirred',
  },
  deep_sleep: {
    file: 'step/prop-edits.ts',
    sound: '(isFelt && region.overlaps(prop.body.bounds))',
    broken: '(isFelt && prop.body === body)',
    rule: 'floating',
    family: 'cargo',
  },
  light_sleep: {
    file: 'dynamics/sleep.ts',
    sound: 'const REST_DISTANCE: i64 = METRE / 200;',
    broken: 'const REST_DISTANCE: i64 = -1;',
    rule: 'restless',
    family: 'resting',
  },
  slack_joints: {
    file: 'dynamics/step.ts',
    sound: 'const JOINT_FREQUENCY: i64 = 60 * METRE;',
    broken: 'const JOINT_FREQUENCY: i64 = 3 * METRE;',
    rule: 'joint',
    family: 'linkages',
  },
  lively_props: {
    file: 'dynamics/solver.ts',
    sound: 'scale(approach, restitution)',
    broken: 'scale(approach, restitution + (restitution >> 1))',
    rule: 'energy',
    family: 'unstirred',
  },
};
