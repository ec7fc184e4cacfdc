import { create_host } from '../net/host.js';
import type { GameEvent, MatchEvent } from '../net/types.js';
import { type Guest, PATIENCE, RemoteGuest } from './guest.js';
import type { Machine } from './machine.js';
import type { Script } from './types.js';

/** Seconds for the last frames to reach every client, over the worst link that a script can have. */
const CLOSING_SECONDS = 20;

interface Played {
  replay: Uint8Array;
  events: MatchEvent<GameEvent>[];
}

/**
 * Plays a script through a host and its guests, in simulated time. What goes wrong on the host is thrown, and what goes
 * wrong on a client is left in its guest.
 */
export function playMatch(machine: Machine, guests: readonly Guest[], script: Script, isReversed = false): Played {
  const { world } = machine.game;
  const [startTick, frame] = [world.tick, 1 / world.tick_rate];
  const remotes = guests.filter((guest) => guest instanceof RemoteGuest);
  const errors: unknown[] = [];
  const events: Played['events'] = [];
  try {
    const host = create_host(machine.game, {
      max_players: Math.max(guests.filter(({ plan }) => plan.mode !== 'spectator').length, 1),
      max_spectators: guests.length,
      timeout_seconds: PATIENCE,
      on_error: (error) => errors.push(error),
    });
    const recorder = host.record();
    machine.moments.set(startTick, machine.capture());
    const entered: Guest[] = [];
    let isOver = false;

    const direct = (worldTick: number): void => {
      const tick = worldTick - startTick;
      isOver = tick === script.ticks;
      if (isOver) {
        host.close();
        return;
      }
      // Ids are given in order, so a player who is due brings in those who are listed before it.
      const isDue = ({ plan }: Guest): boolean => (plan.join ?? 0) <= tick;
      const lastPlayer = guests.findLastIndex((guest) => guest.plan.mode !== 'spectator' && isDue(guest));
      for (const [index, guest] of guests.entries()) {
        if (entered.includes(guest) || !(guest.plan.mode === 'spectator' ? isDue(guest) : index <= lastPlayer))
          continue;
        guest.enter(host);
        entered.push(guest);
      }
      for (const guest of isReversed ? entered.toReversed() : entered) guest.act(tick);
      for (const command of script.commands ?? [])
        if (command.tick === tick) host.command(Uint8Array.from(command.data));
    };

    for (let frames = 1, left = CLOSING_SECONDS; left > 0; frames++) {
      for (const guest of remotes) guest.deliver(frames * frame);
      events.push(...host.advance(frame, direct).events);
      if (errors.length > 0) throw errors[0];
      for (const guest of remotes) {
        guest.deliver(frames * frame);
        guest.advance(frame);
      }
      if (isOver) left = remotes.some(({ isOpen }) => isOpen) ? left - frame : 0;
    }
    return { replay: recorder.finish(), events };
  } catch (error) {
    throw machine.blame('error', error);
  }
}
