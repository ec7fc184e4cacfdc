import type { BodySettings } from '../api/body.js';
import type { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import type { Mirror, Traits } from './census.js';
import { copyRotation, copyVector } from './copies.js';
import type { Jolt } from './module.js';
import type { Setup } from './options.js';
import type { Physics } from './physics.js';
import { type Translation, translateShape } from './shapes.js';
import type { MirrorSettings } from './types.js';

const motionOf = ({ isStatic }: Traits): BodySettings['motion'] => ({ type: isStatic ? 'static' : 'driven' });

/** What is not an object goes on as it is, for the world to refuse. */
function crushOf({ crush = {} }: MirrorSettings): BodySettings['crush'] {
  const isObject = typeof crush === 'object' && crush !== null && !Array.isArray(crush);
  return isObject && crush.response === undefined ? { ...crush, response: 'report' } : crush;
}

/** Makes and changes mirrors, for one round of changes: a shape can be edited or freed before the next. */
export class MirrorMaker {
  private readonly world: World;
  private readonly physics: Physics;
  private readonly isYUp: boolean;
  private readonly translations = new Map<number, Translation>();

  constructor(world: World, physics: Physics, isYUp: boolean) {
    this.world = world;
    this.physics = physics;
    this.isYUp = isYUp;
  }

  make(source: Jolt.Body, traits: Traits, setup: Setup): Mirror {
    const { shape, centerOfMass, isEmpty, fingerprint, editableShapes } = this.translate(source, traits);
    const policies = setup.policiesOf(source);
    const body = this.world.add_body({
      trigger: traits.isSensor,
      ...policies,
      crush: crushOf(policies),
      // An empty body can still be a frame or a parent.
      ...(isEmpty && { layers: 0 }),
      shape,
      center_of_mass: centerOfMass,
      position: copyVector(source.GetPosition()),
      rotation: copyRotation(source.GetRotation()),
      motion: motionOf(traits),
    });
    return { body, policies, fingerprint, isEmpty, editableShapes, configuredAt: this.world.tick };
  }

  /** Sets only what differs from `former`, or all of it if there is none, so the game's own `configure` stays. */
  update(mirror: Mirror, source: Jolt.Body, traits: Traits, former: Traits | undefined, isReshaped: boolean): Mirror {
    const changes: BodySettings = {};
    let { fingerprint, isEmpty, editableShapes } = mirror;
    if (traits.isStatic !== former?.isStatic) changes.motion = motionOf(traits);
    if (traits.isSensor !== former?.isSensor) changes.trigger = mirror.policies.trigger ?? traits.isSensor;
    if (isReshaped || traits.shapeAddress !== former?.shapeAddress) {
      const next = this.translate(source, traits);
      if (!former || next.fingerprint !== fingerprint) {
        changes.shape = next.shape;
        changes.center_of_mass = next.centerOfMass;
      }
      if (next.isEmpty || isEmpty) changes.layers = next.isEmpty ? 0 : (mirror.policies.layers ?? 1);
      ({ fingerprint, isEmpty, editableShapes } = next);
    }
    if (Object.keys(changes).length === 0) return { ...mirror, editableShapes };
    mirror.body.configure(changes);
    return { ...mirror, fingerprint, isEmpty, editableShapes, configuredAt: this.world.tick };
  }

  private translate(source: Jolt.Body, { shapeAddress }: Traits): Translation {
    if (source.IsSoftBody()) throw new SurefootError('unsupported_shape', 'it is a soft body.');
    const translation =
      this.translations.get(shapeAddress) ?? translateShape(this.physics, source.GetShape(), this.isYUp);
    this.translations.set(shapeAddress, translation);
    return translation;
  }
}
