import type { Body } from '../api/body.js';
import type { Character } from '../api/character.js';
import { World } from '../api/world.js';
import type { Listener } from '../host/link.js';
import { commandsIn } from '../storage/commands.js';
import type { VectorLike } from '../types.js';
import type { JsonFile, Path } from './json.js';
import { placingRefusals } from './refusals.js';
import type { Roster } from './roster.js';
import type { BodyInput, CharacterInput } from './schema.js';

type Action = (world: World) => void;

export interface Call {
  action: Action;
  /** What it leaves in a replay. That depends on no state, while nothing is removed. */
  commands: Uint8Array[];
}

type Calls<Input, Handle> = {
  [Name in Exclude<keyof Input, 'tick'>]-?: (handle: Handle, value: NonNullable<Input[Name]>, world: World) => void;
};
/** With each body as an id. */
type ResolvedInput = Omit<CharacterInput, 'set_reference_frame' | 'attach'> & {
  attach?: { body: number; position: VectorLike };
  set_reference_frame?: { body: number; local_gravity?: boolean };
};

// The calls of one input are made in the order of these tables, whatever the order of its fields. It is part of the format.

const BODY_CALLS: Calls<BodyInput, Body> = {
  reset: (body) => body.reset(),
  start: (body) => body.start(),
};

const CHARACTER_CALLS: Calls<ResolvedInput, Character> = {
  revive: (character, position) => character.revive(position),
  teleport: (character, position) => character.teleport(position),
  set_health: (character, health) => character.set_health(health),
  clear_reference_frame: (character) => character.clear_reference_frame(),
  set_reference_frame(character, { body, local_gravity }, world) {
    const frame = world.get_body(body);
    if (frame) character.set_reference_frame(frame, local_gravity);
  },
  detach: (character) => character.detach(),
  set_mode: (character, mode) => character.set_mode(mode),
  attach(character, { body, position }, world) {
    if (world.get_body(body)) character.attach(body, position);
  },
  set_velocity: (character, velocity) => character.set_velocity(velocity),
  add_velocity: (character, velocity) => character.add_velocity(velocity),
  set_facing: (character, yaw) => character.set_facing(yaw),
  set_move: (character, [x, y, yaw]) => character.set_move(x, y, yaw),
  set_rise: (character, amount) => character.set_rise(amount),
  set_crouch: (character, isOn) => character.set_crouch(isOn),
  drop_through: (character) => character.drop_through(),
  jump: (character) => character.jump(),
  release_jump: (character) => character.release_jump(),
};

function commandsOf(action: Action, world: World): Uint8Array[] {
  const link = World.linkOf(world);
  const commands: Uint8Array[] = [];
  const listener: Listener = {
    onCommands: (bytes) => commands.push(...commandsIn(bytes.slice(), 'replay')),
    onStep() {},
    onSave() {},
    onDispose() {},
  };
  link.listeners = [...link.listeners, listener];
  action(world);
  link.flush();
  link.listeners = link.listeners.filter((other) => other !== listener);
  return commands;
}

/** Gathers a level's scripted inputs, by tick. */
export class Script {
  readonly #file: JsonFile;
  readonly #bodies: Roster;
  readonly #entries: { tick: number; path: Path; action: Action }[] = [];

  constructor(file: JsonFile, bodies: Roster) {
    this.#file = file;
    this.#bodies = bodies;
  }

  addBody(id: number, inputs: readonly BodyInput[], path: Path): void {
    for (const [at, input] of inputs.entries())
      this.#add(BODY_CALLS, input, [...path, at], (world) => world.get_body(id));
  }

  addCharacter(id: number, inputs: readonly CharacterInput[], path: Path): void {
    for (const [at, { set_reference_frame: frame, attach: seat, ...others }] of inputs.entries()) {
      const input: ResolvedInput = others;
      if (frame) {
        const body = this.#bodies.resolve(frame.body, [...path, at, 'set_reference_frame', 'body']);
        input.set_reference_frame = { ...frame, body };
      }
      if (seat) input.attach = { ...seat, body: this.#bodies.resolve(seat.body, [...path, at, 'attach', 'body']) };
      this.#add(CHARACTER_CALLS, input, [...path, at], (world) => world.get_character(id));
    }
  }

  /** Makes every call once and takes them all back, so that a bad one is refused now, and not in mid-game. */
  finish(world: World): Map<number, Call[]> {
    const byTick = new Map<number, Call[]>();
    if (this.#entries.length === 0) return byTick;
    const before = world.save();
    for (const { tick, path, action } of this.#entries) {
      const commands = placingRefusals(this.#file, path, () => commandsOf(action, world));
      const calls = byTick.get(tick) ?? [];
      calls.push({ action, commands });
      byTick.set(tick, calls);
    }
    world.restore(before);
    return byTick;
  }

  #add<Input extends { tick: number }, Handle>(
    calls: Calls<Input, Handle>,
    input: Input,
    path: Path,
    find: (world: World) => Handle | undefined,
  ): void {
    for (const name of Object.keys(calls) as Exclude<keyof Input, 'tick'>[]) {
      const value = input[name];
      if (value === undefined || value === null) continue;
      const action: Action = (world) => {
        const handle = find(world);
        if (handle) calls[name](handle, value, world);
      };
      this.#entries.push({ tick: input.tick, path: [...path, name], action });
    }
  }
}
