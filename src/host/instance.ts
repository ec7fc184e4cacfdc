import { instantiateSync } from '@assemblyscript/loader';
import { SurefootError } from '../error.js';
import { CORE_STAMP, PACKED_CORE } from '../generated/core.js';
import { stampOf, unpack } from './packed.js';
import { cannotCompile, cannotInstantiate } from './unavailable.js';

/** The exports of `assembly/abi/exports.ts`. Addresses are byte offsets into `memory`. */
export interface CoreExports {
  memory: WebAssembly.Memory;
  start(tickRate: number, isYUp: number): number;
  resizeInbox(bytes: number): number;
  apply(bytes: number): number;
  step(bytes: number): number;
  save(scope: number): number;
  snapshotAddress(): number;
  staticsAddress(): number;
  freezeLevel(): void;
  switchLevel(leavingCount: number, bytes: number): void;
  turnover(index: number): number;
  digestInbox(bytes: number): void;
  eventsAddress(): number;
  answerAddress(): number;
  findBody(id: number): number;
  findCharacter(id: number): number;
  bodyAt(index: number): number;
  characterAt(index: number): number;
  findJoint(id: number): number;
  jointAt(index: number): number;
  dynamicsAddress(): number;
  readJoint(joint: number, end: number): void;
  propContactAfter(contact: number): number;
  propContact(contact: number, index: number): void;
  bodyVelocity(body: number, isAngular: number): void;
  geometryAt(index: number): number;
  dataFieldAt(index: number): number;
  readData(field: number, id: number, index: number): void;
  readRandom(): void;
  readRefusedMass(): void;
  read(character: number, reading: number): void;
  pointVelocity(body: number): void;
  convertPoint(body: number, isToWorld: number): void;
  bodyRenderPose(body: number, alpha: number): void;
  characterRenderPose(character: number, alpha: number): void;
  poseIn(body: number, space: number): void;
  countContacts(character: number): number;
  countTouched(character: number): number;
  touch(character: number, index: number, isPoint: number): number;
  contact(character: number, index: number, isPoint: number): number;
  queryAddress(): number;
  cast(shapeBytes: number): number;
  overlap(shapeBytes: number): number;
  occupants(trigger: number): number;
  posesAddress(): number;
  poses(ofCharacters: number, first: number, alpha: number, withRotations: number): number;
}

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(packed: string): Promise<WebAssembly.Module> {
  const bytes = await unpack(packed);
  try {
    return await WebAssembly.compile(bytes);
  } catch (error) {
    throw cannotCompile(error);
  }
}

/**
 * Synchronous, because Node 20 can wait for ever on an asynchronous instantiation when many follow each other.
 * Chromium allows it on a page's main thread for modules of up to 8 MB.
 */
export function instantiate(module: WebAssembly.Module): CoreExports {
  try {
    // The loader would take a module from another realm, such as a sandbox's host, for bytes.
    const isOwn = module instanceof WebAssembly.Module;
    const { exports } = isOwn ? instantiateSync(module, {}).instance : new WebAssembly.Instance(module);
    return exports as unknown as CoreExports;
  } catch (error) {
    throw cannotInstantiate(error);
  }
}

/** The code of this release's core, which is compiled once and shared. */
export function coreModule(): Promise<WebAssembly.Module> {
  compiled ??= compile(PACKED_CORE);
  return compiled;
}

/** Makes later worlds from a module that the host has compiled. */
export function useCoreModule(module: WebAssembly.Module): void {
  const stamp = stampOf(module);
  if (stamp !== CORE_STAMP) {
    const found = /^[0-9a-f]+$/.test(stamp) ? `Surefoot's core ${stamp}` : 'some other WebAssembly';
    const cure = "compile the 'surefoot/core.wasm' of the package that you import";
    throw new SurefootError('wrong_core', `module is ${found}, not this release's core ${CORE_STAMP}; ${cure}.`);
  }
  compiled = Promise.resolve(module);
}

/** A new core with a memory of its own. */
export async function instantiateCore(): Promise<CoreExports> {
  return instantiate(await coreModule());
}
