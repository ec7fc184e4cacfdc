import {
  AttachCommandLayout,
  CommandKind,
  HealthCommandLayout,
  ImpulseCommandLayout,
  JumpCommandLayout,
  JumpOption,
  METRE,
  ValueCommandLayout,
  VelocityCommandLayout,
} from '../../generated/layout.js';
import type { Vector } from '../../types.js';
import { SPIN_UNIT } from '../encoding/motion.js';
import { toUnit, writeLong, writeVector } from '../fixed.js';
import type { Locator } from '../locator.js';

// The small commands of one object. Their arguments have been checked, and are in the core's axes.

export function queueValue(locator: Locator, kind: number, value: number, isOn: boolean): void {
  const command = locator.queue(kind, ValueCommandLayout.BYTES);
  const { words } = locator.link;
  words[command + ValueCommandLayout.value / 4] = value;
  words[command + ValueCommandLayout.isOn / 4] = Number(isOn);
}

/** As a move is, a rise is capped at 1. */
export function storedRise(amount: number): number {
  return toUnit(Math.max(-1, Math.min(amount, 1)));
}

export function queueRise(character: Locator, amount: number): void {
  queueValue(character, CommandKind.SetRise, storedRise(amount), false);
}

export function queueAttach(character: Locator, bodyId: number, position: Vector): void {
  const command = character.queueVector(CommandKind.Attach, position, AttachCommandLayout.BYTES);
  character.link.words[command + AttachCommandLayout.bodyId / 4] = bodyId;
  character.link.words[command + AttachCommandLayout.unused / 4] = 0;
}

export function queueHealth(character: Locator, health: number): void {
  const command = character.queue(CommandKind.SetHealth, HealthCommandLayout.BYTES);
  // Only a true zero kills.
  writeLong(character.link.words, command + HealthCommandLayout.health / 4, health && Math.max(health * METRE, 1));
}

export function queueJump(character: Locator, velocity: Vector | undefined, isForced: boolean): void {
  const options = (velocity ? JumpOption.Velocity : 0) | (isForced ? JumpOption.Force : 0);
  if (options === 0) {
    character.queue(CommandKind.Jump);
    return;
  }
  queueWithOptions(character, CommandKind.JumpWith, velocity ?? { x: 0, y: 0, z: 0 }, options);
}

export function queueWithOptions(character: Locator, kind: number, velocity: Vector, options: number): void {
  const command = character.queueVector(kind, velocity, JumpCommandLayout.BYTES);
  writeLong(character.link.words, command + JumpCommandLayout.options / 4, options);
}

export function queueBodyVelocity(body: Locator, linear: Vector, angular: Vector): void {
  const command = body.queueVector(CommandKind.SetBodyVelocity, linear, VelocityCommandLayout.BYTES);
  writeVector(body.link.words, command + VelocityCommandLayout.angularX / 4, angular, SPIN_UNIT);
}

export function queueImpulse(body: Locator, impulse: Vector, point: Vector | undefined): void {
  const command = body.queueVector(CommandKind.AddImpulse, impulse, ImpulseCommandLayout.BYTES);
  writeVector(body.link.words, command + ImpulseCommandLayout.pointX / 4, point ?? { x: 0, y: 0, z: 0 }, METRE);
  writeLong(body.link.words, command + ImpulseCommandLayout.hasPoint / 4, Number(point !== undefined));
}
