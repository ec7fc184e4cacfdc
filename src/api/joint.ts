import { CommandKind } from '../generated/layout.js';
import { encodeConfigureJoint, JOINT_KINDS, settingNamesOf } from '../host/encoding/joint.js';
import { checkOptions, orDefault } from '../host/encoding/options.js';
import type { Identity } from '../host/identities.js';
import type { Link } from '../host/link.js';
import { Locator } from '../host/locator.js';
import { anchorOf, jointSettingsOf, offsetOf, outlineOf } from '../host/records/props.js';
import type { JointAnchors, JointOptionsFor, JointSettings, JointType } from '../joint-types.js';
import type { Body } from './body.js';

export type JointOptions = JointOptionsFor<Body | number>;

/** It ties a prop to another body, or to the world. Every call throws `stale_handle` once it is gone. */
export class Joint {
  readonly id: number;
  readonly type: JointType;
  /** The ids of its two bodies. `to` is `undefined` for the world. */
  readonly body: number;
  readonly to: number | undefined;
  readonly #locator: Locator;

  /** @internal */
  constructor(link: Link, identity: Identity) {
    this.#locator = new Locator(link, 'joint', identity);
    const [type, body, to] = outlineOf(link, this.#locator.find());
    this.id = identity.id;
    this.type = type;
    this.body = body;
    this.to = to || undefined;
  }

  /** A hinge's angle or a slider's travel since it was added, along its `axis`. For the others, the metres between its anchors. */
  get_offset(): number {
    return offsetOf(this.#locator.link, this.#locator.current());
  }

  /** Where its two ends are now. */
  get_anchors(): JointAnchors {
    const [anchor, to_anchor] = [0, 1].map((end) => anchorOf(this.#locator.link, this.#locator.current(), end));
    return { anchor, to_anchor };
  }

  /** Every setting that its type has, as `configure` takes it. */
  get_settings(): JointSettings {
    return jointSettingsOf(this.#locator.link, this.#locator.current());
  }

  /** Changes the settings given, and keeps the others. */
  configure(options: JointSettings): void {
    const present = Object.entries(this.get_settings());
    const kind = JOINT_KINDS[this.type];
    const given = checkOptions(options, 'configure', settingNamesOf(kind));
    const merged = Object.fromEntries(present.map(([name, value]) => [name, orDefault(given[name], value)]));
    this.#locator.link.submit(encodeConfigureJoint(merged, kind, this.id));
  }

  /** Its bodies go on as they were going. Removing either of them removes it too. */
  remove(): void {
    this.#locator.remove(CommandKind.RemoveJoint);
  }
}
