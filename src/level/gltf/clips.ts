import { describe } from '../../host/encoding/values.js';
import { compose, type Matrix } from '../../math/matrix.js';
import type { Blame } from '../blame.js';
import type { GltfData } from './data.js';
import type { SceneNode } from './scene.js';
import { type Track, TrackReader } from './tracks.js';

/** Metres, or parts of a quaternion or a scale. Exporters bake channels that differ by no more than their rounding. */
const STILL = 2e-6;
/** What `KHR_animation_pointer` calls the same properties. */
const POINTER = /^\/nodes\/(\d+)\/(translation|rotation|scale|weights)$/;
const PROPERTIES = ['translation', 'rotation', 'scale', 'weights'];

/** The channel for each animated property. */
type Channels = Map<string, number>;

/** By node, and then by animation. */
export function indexChannels({ gltf, file }: GltfData): Map<number, Map<number, Channels>> {
  const index = new Map<number, Map<number, Channels>>();
  for (const [animation, { channels }] of gltf.animations.entries()) {
    for (const [channel, { target }] of channels.entries()) {
      const pointer = target.extensions?.KHR_animation_pointer?.pointer ?? '';
      if (/physics|shapes/.test(pointer)) file.source.note('Animations of physics settings are passed over');
      const [, node = target.node, property = target.path] = POINTER.exec(pointer) ?? [];
      if (node === undefined) continue;
      const animations = index.get(Number(node)) ?? new Map<number, Channels>();
      animations.set(animation, (animations.get(animation) ?? new Map()).set(property, channel));
      index.set(Number(node), animations);
    }
  }
  return index;
}

/** What one animation does to the pose of one node. */
export interface Clip {
  animation: number;
  /** In ticks. */
  duration: number;
  /** Those that change. With none, it only holds the node somewhere else than at rest. */
  tracks: Track[];
  isTurning: boolean;
  /** To the parent's space, without the node's own scale. */
  matrixAt(time: number): Matrix;
}

export class ClipReader {
  readonly tracks: TrackReader;
  readonly #data: GltfData;
  readonly #channels: ReturnType<typeof indexChannels>;

  constructor(data: GltfData, tickRate: number) {
    this.#data = data;
    this.#channels = indexChannels(data);
    this.tracks = new TrackReader(data, tickRate);
  }

  /** Of the animation called `name`, or else of the first that moves the node. */
  async read(node: SceneNode, name: string | undefined, blame: Blame): Promise<Clip | undefined> {
    const { gltf, file } = this.#data;
    const all = [...(this.#channels.get(node.index) ?? [])];
    const nameOf = ([animation]: [number, Channels]): string | undefined => gltf.animations[animation].name;
    const chosen = all.filter((each) => name === undefined || nameOf(each)?.normalize() === name.normalize());
    if (name !== undefined && chosen.length === 0) {
      const names = all.slice(0, 12).map((each) => describe(nameOf(each) ?? ''));
      throw blame('invalid_value', `It has no animation ${describe(name)}. It has ${names.join(', ') || 'none'}.`);
    }
    const clips: Clip[] = [];
    for (const [animation, channels] of chosen) {
      const clip = await this.#readClip(node, animation, channels);
      if (clip) clips.push(clip);
    }
    const moving = clips.filter(({ tracks }) => tracks.length > 0);
    if (moving.length > 1)
      file.source.note('Only the first of their animations plays; surefoot.animation can name another', node.label);
    // Where only some of the animations hold it elsewhere, those are poses for a game to choose from.
    return moving[0] ?? (clips.length === chosen.length ? clips[0] : undefined);
  }

  async #readClip({ fields, label }: SceneNode, animation: number, channels: Channels): Promise<Clip | undefined> {
    const { note } = this.#data.file.source;
    for (const property of channels.keys())
      if (!PROPERTIES.includes(property))
        note('Animations of unknown properties are passed over', `${describe(property)} of ${label}`);
    const read = async (property: string, width: 3 | 4): Promise<Track | undefined> => {
      const channel = channels.get(property);
      return channel === undefined ? undefined : this.tracks.readTrack(animation, channel, width);
    };
    const { translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = fields;
    const [shift, turn, stretch] = [await read('translation', 3), await read('rotation', 4), await read('scale', 3)];
    if (channels.has('weights') || stretch?.leaves(scale, STILL * Math.max(...scale.map(Math.abs))))
      note('Animations of scale and of morph targets are passed over', label);
    if (!shift?.leaves(translation, STILL) && !turn?.leaves(rotation, STILL)) return undefined;
    const tracks = [shift, turn].flatMap((track) => (track?.leaves(track.sample(0), STILL) ? [track] : []));
    return {
      animation,
      duration: await this.tracks.readDuration(animation),
      tracks,
      isTurning: tracks.some((track) => track === turn),
      matrixAt: (time) => compose(shift?.sample(time) ?? translation, turn?.sample(time) ?? rotation),
    };
  }
}
