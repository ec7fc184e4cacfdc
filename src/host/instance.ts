import { instantiate } from '@assemblyscript/loader';
import { PACKED_CORE } from '../generated/core.js';
import { unpack } from './packed.js';

/** The exports of `assembly/index.ts`. Addresses are byte offsets into `memory`. */
export interface CoreExports {
  memory: WebAssembly.Memory;
  start(tickRate: number, isYUp: number): number;
  resizeInbox(bytes: number): number;
  apply(bytes: number): number;
  step(bytes: number): number;
  save(): number;
  snapshotAddress(): number;
  eventsAddress(): number;
  answerAddress(): number;
  findBody(id: number): number;
  findCharacter(id: number): number;
  bodyAt(index: number): number;
  characterAt(index: number): number;
  geometryAt(index: number): number;
  read(character: number, reading: number): void;
  pointVelocity(body: number): void;
  bodyRenderPose(body: number, alpha: number): void;
  characterRenderPose(character: number, alpha: number): void;
  poseIn(body: number, space: number): void;
  countContacts(character: number): number;
  contact(character: number, index: number, isPoint: number): number;
  queryAddress(): number;
  cast(): number;
  overlap(): number;
  posesAddress(): number;
  poses(ofCharacters: number, first: number, alpha: number, withRotations: number): number;
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** A new core with a memory of its own. The code is compiled once and shared. */
export async function instantiateCore(): Promise<CoreExports> {
  compiled ??= WebAssembly.compile(unpack(PACKED_CORE));
  const { instance } = await instantiate(await compiled, {});
  return instance.exports as unknown as CoreExports;
}
