import { SurefootError } from '../error.js';
import { create_client } from '../net/client.js';
import type { Client, GameEvent, Host, InputOptions, LocalPeer, Peer } from '../net/types.js';
import { Fault, quote } from './fault.js';
import type { Machine } from './machine.js';
import { toInput } from './script.js';
import type { ScriptInput, ScriptJoin } from './types.js';
import { Wire } from './wire.js';

/** Seconds: as long as a match allows, since a script's faults are not meant to end it. */
export const PATIENCE = 86_400;
/** Why a client may close with nothing wrong in its game. The last is a refusal by `check_input`. */
const FAIR_ENDS: readonly (string | undefined)[] = [undefined, 'match_closed', 'malformed_packet'];

/** Gives a player's inputs as they come due. */
class InputCursor {
  private readonly waiting: ScriptInput[];

  constructor(inputs: readonly ScriptInput[] = []) {
    this.waiting = inputs.toSorted((a, b) => a.tick - b.tick).reverse();
  }

  /** The latest that is due, if it is new. */
  take(tick: number): InputOptions | undefined {
    let due: ScriptInput | undefined;
    while ((this.waiting.at(-1)?.tick ?? Infinity) <= tick) due = this.waiting.pop();
    return due && toInput(due);
  }
}

/** One of a script's `joins`. Ticks here are the script's. */
export interface Guest {
  readonly plan: ScriptJoin;
  /** Takes its place, and so its id. */
  enter(host: Host<GameEvent>): void;
  /** Called ahead of each of the host's steps, once it has entered. */
  act(tick: number): void;
}

export class LocalGuest implements Guest {
  readonly plan: ScriptJoin;
  private readonly inputs: InputCursor;
  private peer: LocalPeer | undefined;

  constructor(plan: ScriptJoin) {
    this.plan = plan;
    this.inputs = new InputCursor(plan.inputs);
  }

  enter(host: Host<GameEvent>): void {
    this.peer = host.join({ local: true, data: Uint8Array.from(this.plan.data ?? []) });
  }

  act(tick: number): void {
    const { peer, plan } = this;
    if (tick >= (plan.leave ?? Infinity)) peer?.close();
    if (!peer || peer.is_closed) return;
    const input = this.inputs.take(tick);
    try {
      if (input) peer.set_input(input);
    } catch (error) {
      // That is how it says that `check_input` has refused.
      if (!(error instanceof SurefootError && error.code === 'invalid_value')) throw error;
    }
  }
}

/** A client, with its own copy of the game, at the end of a simulated link. */
export class RemoteGuest implements Guest {
  readonly plan: ScriptJoin;
  readonly machine: Machine;
  rolledBack = 0;
  /** The first thing that went wrong on it. It takes no part after that. */
  fault: Fault | undefined;

  private readonly host: Machine;
  private readonly inputs: InputCursor;
  private readonly up: Wire;
  private readonly down: Wire;
  private readonly startTick: number;
  private peer: Peer<number | undefined> | undefined;
  private client: Client<GameEvent> | undefined;
  private seconds = 0;
  private outageEnd: number | undefined;

  constructor(plan: ScriptJoin, machine: Machine, host: Machine, seeds: number[]) {
    const weather = { ...plan.link, latency: plan.link?.latency ?? 0 };
    this.plan = plan;
    this.machine = machine;
    this.host = host;
    this.inputs = new InputCursor(plan.inputs);
    this.up = new Wire(weather, ...seeds, 1);
    this.down = new Wire(weather, ...seeds, 2);
    this.startTick = machine.game.world.tick;
  }

  get isOpen(): boolean {
    return this.client !== undefined && this.client.status !== 'closed' && !this.fault;
  }

  enter(host: Host<GameEvent>): void {
    const { mode, data = [] } = this.plan;
    const send = this.over(this.down);
    this.peer =
      mode === 'spectator' ? host.join({ send, spectator: true }) : host.join({ send, data: Uint8Array.from(data) });
  }

  act(tick: number): void {
    const { join = 0, leave = Infinity, link } = this.plan;
    if (link?.outage && tick >= link.outage.tick) this.outageEnd ??= this.seconds + link.outage.seconds;
    if (tick >= leave) this.client?.close();
    else if (tick >= join && !this.client) this.start();
  }

  /** Hands over the packets that have arrived by now. */
  deliver(seconds: number): void {
    this.seconds = seconds;
    this.up.deliver(seconds, (packet) => this.peer?.receive(packet));
    this.down.deliver(seconds, (packet) => this.client?.receive(packet));
  }

  /** Runs a frame, and holds what it has confirmed to the host. */
  advance(seconds: number): void {
    const { client, machine } = this;
    if (!client || !this.isOpen) return;
    try {
      const advance = client.advance(seconds, (tick) => {
        const input = this.inputs.take(tick - this.startTick);
        if (input) client.set_input(input);
      });
      this.rolledBack += advance.rolled_back;
      this.compare(client.confirmed_tick);
      if (!FAIR_ENDS.includes(client.error?.code))
        throw new Fault('late_join', this.host.game.world.tick, `${machine.name} closed with ${quote(client.error)}`);
    } catch (error) {
      this.fault ??= machine.blame(this.check, error, this.host);
    }
  }

  /** One that has never guessed wrong can only have been given too little when it joined. */
  private get check(): 'rollback' | 'late_join' {
    return this.rolledBack > 0 ? 'rollback' : 'late_join';
  }

  private over(wire: Wire): (packet: Uint8Array) => void {
    return (packet) => {
      if (this.seconds >= (this.outageEnd ?? 0)) wire.send(packet);
    };
  }

  private start(): void {
    const { machine, plan } = this;
    const client = create_client(machine.game, {
      send: this.over(this.up),
      mode: plan.mode === 'lockstep' ? 'lockstep' : 'rollback',
      timeout_seconds: PATIENCE,
      on_error: (error) => (this.fault ??= machine.blame('error', error)),
    });
    // What it had predicted is void.
    machine.onRestore = () => {
      for (const tick of machine.moments.keys()) if (tick > client.confirmed_tick) machine.moments.delete(tick);
    };
    this.client = client;
  }

  private compare(confirmedTick: number): void {
    const { machine } = this;
    for (const [tick, moment] of machine.moments) {
      if (tick > confirmedTick) break;
      machine.compare(this.check, moment, this.host);
      machine.moments.delete(tick);
    }
  }
}
