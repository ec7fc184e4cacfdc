// The ways to be in a race. They differ in where the ticks come from, and all are drawn alike.
import { Client } from '@colyseus/sdk';
import { join_room, open_room } from 'surefoot/colyseus/client';
import { create_host, type InputOptions, load_match, type MatchEvent } from 'surefoot/net';
import type { PoseSource } from 'surefoot/three';
import courseUrl from '../course.glb?url';
import { addBots } from '../rules/bots.js';
import { type Course, loadCourse } from '../rules/course.js';
import { type Button, createRace, getPhase, type RaceEvent, type Racer } from '../rules/game.js';
import { encodeName } from '../rules/names.js';
import { ask, download } from './api.js';

export interface Session {
  kind: 'bots' | 'trial' | 'online' | 'replay';
  course: Course;
  source: PoseSource;
  /** It runs in a world of its own, so it touches nothing in this one. */
  ghost?: Course['world'];
  /** One who only watches has none. */
  getRacer(): Racer | undefined;
  advance(seconds: number, read: () => InputOptions<Button>): { alpha: number; events: MatchEvent<RaceEvent>[] };
  /** What holds the race up, if anything does. */
  getTrouble?(): string | undefined;
  /** Whether the race is over for certain, and not just by prediction. */
  isOver(): boolean;
  /** The match replay, once it is over. */
  getReplay(): Promise<Uint8Array>;
  close?(): void;
}

export const courseFile: Promise<Uint8Array> = download(courseUrl);
const newCourse = async (): Promise<Course> => loadCourse(await courseFile);

/** With no bots it is a time trial. That has no name in it, since a judge takes nothing but input. */
export async function playSolo(name: string, bots: number, ghostRun?: Uint8Array): Promise<Session> {
  const course = await newCourse();
  const host = create_host(createRace(course));
  const recorder = host.record();
  const me = host.join({ local: true, data: bots > 0 ? encodeName(name) : undefined });
  addBots(host, course, bots);
  // A best run that does not fit this page's game is no reason not to race.
  const ghost =
    ghostRun && (await load_match(ghostRun, async () => createRace(await newCourse())).catch(() => undefined));
  let replay: Uint8Array | undefined;
  return {
    kind: bots > 0 ? 'bots' : 'trial',
    course,
    source: host,
    ghost: ghost?.world,
    getRacer: () => me.character,
    advance(seconds, read) {
      const advanced = host.advance(seconds, () => {
        me.set_input(read());
        ghost?.step();
      });
      if (getPhase(course.world) === 'over') replay ??= recorder.finish();
      return advanced;
    },
    isOver: () => replay !== undefined,
    getReplay: async () => replay ?? new Uint8Array(),
  };
}

export async function playOnline(name: string, party: string, spectator: boolean): Promise<Session> {
  const course = await newCourse();
  const { room } = await (await ask(`parties/${encodeURIComponent(party)}`, { method: 'POST' })).json();
  const seat = await open_room(new Client(location.origin), room, {
    method: 'join_by_id',
    spectator,
    options: { name },
  });
  const client = join_room(seat, createRace(course));
  // The room ends with its race.
  const isOver = (): boolean => client.status === 'closed' && getPhase(course.world) === 'over';
  // A hidden tab gets no frames, and its player may be sending the link to a friend.
  const timer = setInterval(() => document.hidden && client.advance(1), 1000);
  return {
    kind: 'online',
    course,
    source: client,
    getRacer: () => client.character,
    advance(seconds, read) {
      const advanced = client.advance(seconds, () => client.set_input(read()));
      if (client.error && !isOver()) throw client.error;
      return advanced;
    },
    getTrouble: () => client.interruption?.message ?? (client.status === 'joining' ? 'Joining…' : undefined),
    isOver,
    getReplay: () => download(`replays/${room}.match`),
    close() {
      clearInterval(timer);
      client.close();
    },
  };
}

export async function watchReplay(replay: Uint8Array): Promise<Session> {
  const course = await newCourse();
  const playback = await load_match(replay, () => createRace(course));
  while (getPhase(course.world) === 'lobby' && playback.step());
  return {
    kind: 'replay',
    course,
    source: playback,
    getRacer: () => undefined,
    advance: playback.advance,
    isOver: () => playback.position === playback.length,
    getReplay: async () => replay,
  };
}
