import { SurefootError } from '../../error.js';
import { tooLarge } from '../replay-file.js';
import { type Controls, Flag } from './controls.js';
import type { MatchFile } from './file.js';
import { malformed } from './terms.js';
import type { Change } from './ticks.js';
import type { HostCommand, MatchPlayer } from './types.js';

/** Seconds. A host calls a player silent after twice this with no input, so until then its move stands. */
const LEAST_QUIET_SECONDS = 0.25;

interface SurveyLimits {
  maxPlayers: number;
  maxCommands: number;
}

/** What is known of a player while it is in the match. */
interface Presence {
  readonly player: MatchPlayer;
  controls: Pick<Controls, 'x' | 'y' | 'yaw' | 'rise' | 'flags'>;
  /** The tick on which it joined, or last changed its move, its yaw, its rise or its silence. */
  stirred: number;
}

const isSilent = ({ flags }: Presence['controls']): boolean => (flags & Flag.Silent) !== 0;

/** All that a match replay says, short of running it. Making one checks every tick of the file. */
export class Survey {
  /** In order of id. */
  readonly players: MatchPlayer[] = [];
  readonly commands: HostCommand[] = [];
  inputChanges = 0;
  /** The first thing in it that no player could have brought about. */
  hostsWord: string | undefined;
  private readonly limits: SurveyLimits;
  private readonly leastQuiet: number;
  private readonly everyone = new Map<number, Presence>();

  constructor(file: MatchFile, limits: SurveyLimits) {
    const { startTick, tickRate } = file.terms;
    this.limits = limits;
    this.leastQuiet = Math.floor(LEAST_QUIET_SECONDS * tickRate);
    const cursor = file.cursor();
    let tick = startTick;
    const take = (change: Change): void => this.take(change, tick);
    while (++tick <= startTick + file.length) cursor.next(take);
    for (const presence of this.everyone.values()) if (presence.player.left === undefined) this.stir(presence, tick);
    this.players.sort((first, second) => first.id - second.id);
  }

  /** Throws unless all that it holds is the players' own doing. */
  refuseHostsWord(): void {
    if (this.hostsWord === undefined) return;
    const found = `The match replay has ${this.hostsWord}, which is only its host's word`;
    throw new SurefootError('not_an_input', `${found}. If that host was your own, use trust_host.`);
  }

  private take(change: Change, tick: number): void {
    if (change.kind === 'command') this.addCommand(change.data, tick);
    else if (change.kind === 'join') this.addPlayer(change.player, change.data, tick);
    else {
      const presence = this.everyone.get(change.player) as Presence;
      if (change.kind === 'input') this.addInput(presence, change.controls, tick);
      else {
        this.stir(presence, tick);
        presence.player.left = tick;
      }
    }
  }

  private addCommand(data: Uint8Array, tick: number): void {
    const { maxCommands } = this.limits;
    if (this.commands.push({ tick, data }) > maxCommands)
      throw tooLarge(`has ${this.commands.length} host commands or more`, 'max_commands', maxCommands);
    this.hostsWord ??= `a host command at tick ${tick}`;
  }

  private addPlayer(id: number, data: Uint8Array, tick: number): void {
    const { maxPlayers } = this.limits;
    if (this.everyone.has(id)) throw malformed(`player ${id} joins it twice`);
    // An id is skipped when someone takes a seat and never arrives. That counts, or a solo player could choose its start.
    if (id > maxPlayers) throw tooLarge(`has player ${id}`, 'max_players', maxPlayers);
    const player = { id, joined: tick, data, silent_ticks: 0 };
    this.players.push(player);
    this.everyone.set(id, { player, controls: { x: 0, y: 0, yaw: 0, rise: 0, flags: 0 }, stirred: tick });
    if (data.length > 0) this.hostsWord ??= `join data for player ${id} at tick ${tick}`;
  }

  private addInput(presence: Presence, next: Controls, tick: number): void {
    const { controls, stirred, player } = presence;
    this.inputChanges++;
    // A game may spare a silent player, which must not be a switch that the player can flick.
    if (isSilent(next) && !isSilent(controls) && tick - stirred < this.leastQuiet)
      this.hostsWord ??= `player ${player.id} fall silent at tick ${tick}, just after it was heard`;
    const isMoved =
      next.x !== controls.x || next.y !== controls.y || next.yaw !== controls.yaw || next.rise !== controls.rise;
    if (isMoved || isSilent(next) !== isSilent(controls)) this.stir(presence, tick);
    presence.controls = next;
  }

  private stir(presence: Presence, tick: number): void {
    if (isSilent(presence.controls)) presence.player.silent_ticks += tick - presence.stirred;
    presence.stirred = tick;
  }
}
