import * as z from 'zod';
import type { Matrix } from '../../math/matrix.js';
import type { Blame } from '../blame.js';
import { type JsonFile, type Path, toJsonFile, valueAt } from '../json.js';
import { turnUp } from '../mesh.js';
import { type JointEntry, LEVEL, LEVEL_PARTS, type VectorEntry } from '../schema.js';
import { validate } from '../validate.js';
import { adapt } from './adapt.js';
import type { GltfData } from './data.js';
import { type Entry, gatherExtras, isFields, ownEntries } from './extras.js';
import type { SceneNode } from './scene.js';

// The custom properties of nodes and of the scene. They are the fields of a JSON level, but for those that the model gives.

/** Checking a letter of a property takes about as long as unpacking this many numbers. */
const LETTER_COST = 10;

const shape = z.enum(['mesh', 'hull', 'box', 'sphere', 'capsule', 'cylinder', 'none']).optional();
const animation = z
  .strictObject({ name: z.string().optional(), repeat: z.enum(['once', 'loop', 'ping_pong']).optional() })
  .optional();

/** It is at its node, and `axis` is in the node's own axes. */
const joint = z.discriminatedUnion(
  'type',
  LEVEL_PARTS.joint.options.map(({ shape: { id: _, name: __, anchor: ___, body, ...others } }) =>
    z.strictObject({ ...others, body: body.optional(), ...('axis' in others && { axis: others.axis.optional() }) }),
  ) as unknown as [z.ZodObject],
);

const BODY = LEVEL_PARTS.body
  .omit({ id: true, name: true, position: true, rotation: true, parent: true })
  .extend({ shape, animation, joint: joint.optional(), character: z.undefined().optional() });
const CHARACTER = LEVEL_PARTS.character.omit({ id: true, name: true, position: true });
const SCENE = z.strictObject(LEVEL.shape).omit({ $schema: true, version: true, bodies: true }).extend({ shape });

type BodyProperties = Omit<z.output<typeof BODY>, 'shape' | 'animation' | 'joint' | 'character'>;
type CharacterProperties = z.output<typeof CHARACTER>;
export type SceneProperties = z.output<typeof SCENE>;

export interface NodeProperties extends Pick<z.output<typeof BODY>, 'shape' | 'animation'> {
  /** There if they make it a body of its own. */
  body?: BodyProperties;
  character?: CharacterProperties;
  /** Its `joint`. */
  link?: Partial<Omit<JointEntry, 'anchor'>> & { axis?: VectorEntry };
}

/** Puts a fault at a node, under the name that its tool shows. */
export function blameNode(file: JsonFile, { label, index }: SceneNode): Blame {
  return (code, reason) => file.error(code, `${label}: ${reason}`, ['nodes', index]);
}

export class PropertyReader {
  /** The axis that is up in the properties' vectors. */
  readonly up: 'y' | 'z';
  readonly blameScene: Blame;
  readonly #data: GltfData;
  readonly #scene: unknown;
  readonly #meshEntries: Entry[][];

  constructor(data: GltfData) {
    const { file, gltf } = data;
    const path = ['scenes', gltf.scene ?? 0];
    this.#data = data;
    this.#meshEntries = gltf.meshes.map((_, mesh) => this.#entriesAt(['meshes', mesh]));
    this.blameScene = (code, reason) => file.error(code, `The scene: ${reason}`, path);
    this.#scene = gatherExtras([...this.#entriesAt(path), ...this.#entriesAt([])], this.blameScene);
    this.up = valueAt(this.#scene, ['world', 'up']) === 'y' ? 'y' : 'z';
  }

  /** With vectors in the axes of a world that has this up. */
  readScene(worldUp: 'y' | 'z'): SceneProperties | undefined {
    return this.#scene === undefined
      ? undefined
      : this.#check(SCENE, this.#scene, turnUp(this.up, worldUp), this.blameScene);
  }

  readNode(node: SceneNode, worldUp: 'y' | 'z'): NodeProperties {
    const { mesh } = node.fields;
    const blame = blameNode(this.#data.file, node);
    // Blender has a panel of custom properties for the object, and one like it for its mesh.
    const shared = mesh === undefined ? [] : this.#meshEntries[mesh];
    // Any number of nodes may share those.
    if (shared.length > 0) this.#data.spend(LETTER_COST * JSON.stringify(shared).length, ['nodes', node.index]);
    const value = gatherExtras([...this.#entriesAt(['nodes', node.index]), ...shared], blame);
    if (value === undefined) return {};
    const turn = turnUp(this.up, worldUp);
    if (isFields(value) && isFields(value.character)) {
      const { character, ...others } = value;
      return { character: this.#check(CHARACTER, { ...others, ...character }, turn, blame) };
    }
    const { shape, animation, joint, ...body } = this.#check(BODY, value, turn, blame);
    const isBody = Object.keys(body).length > 0 || !(shape || animation || joint);
    return { shape, animation, link: joint, body: isBody ? body : undefined };
  }

  #entriesAt(path: Path): Entry[] {
    return ownEntries(valueAt(this.#data.file.value, [...path, 'extras']));
  }

  #check<Schema extends z.ZodObject>(schema: Schema, value: unknown, turn: Matrix, blame: Blame): z.output<Schema> {
    const adapted = { surefoot: adapt(schema, value, turn) };
    const file = toJsonFile(this.#data.file.source, adapted, blame);
    return (validate(file, z.object({ surefoot: schema })) as { surefoot: z.output<Schema> }).surefoot;
  }
}
